// Package segment stores immutable sections of bytes in a file and maps them
// back. It does not know what the sections mean.
//
// A segment file is, in the machine's byte order:
//
//	magic     8 bytes
//	checksum  uint64, XXH3 of all that follows, seeded by the file's name
//	version   uint64, the caller's format
//	count     uint64
//	lengths   count × uint64
//	sections  each padded to a multiple of 8 bytes
//
// It is written under another name and renamed, but never synced: a segment is
// a cache, and the checksum refuses whatever a power cut leaves.
package segment

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"unsafe"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/unix"
)

const magic = 0x0a_67_65_73_2d_73_74_72 // "rts-seg\n"

// unfinished ends the name of a file that is being written.
const unfinished = ".tmp"

// Positions in the header, in words.
const (
	magicWord = iota
	checksumWord
	versionWord
	countWord
	headerWords
)

// ErrInvalid says that a file is damaged, or was written in another format.
var ErrInvalid = errors.New("segment is damaged or of another version")

// A Segment is a reference-counted set of sections. They stay readable until
// the last reference is released.
type Segment struct {
	Sections [][]byte

	data []byte
	refs atomic.Int32
	file *os.File // nil for a segment kept in memory
	stat unix.Stat_t
}

// Write stores the sections as dir/name and returns them mapped, with one
// reference. If they cannot be stored it returns the cause and, all the same,
// a segment that holds them in memory.
func Write(dir, name string, version uint64, sections ...[]byte) (*Segment, error) {
	pieces := frame(name, version, sections)
	err := store(dir, name, pieces)
	if err == nil {
		var s *Segment
		if s, err = Open(dir, name, version); err == nil {
			return s, nil
		}
	}
	s := &Segment{data: bytes.Join(pieces, nil)}
	s.refs.Store(1)
	return s, errors.Join(err, s.parse(name, version))
}

// frame returns the pieces that make up a segment file.
func frame(name string, version uint64, sections [][]byte) [][]byte {
	header := []uint64{magicWord: magic, versionWord: version, countWord: uint64(len(sections))}
	pieces := [][]byte{nil}
	for _, section := range sections {
		header = append(header, uint64(len(section)))
		pieces = append(pieces, section, make([]byte, -len(section)&7))
	}
	hash := xxh3.NewSeed(xxh3.HashString(name))
	pieces[0] = Bytes(header[versionWord:])
	for _, piece := range pieces {
		_, _ = hash.Write(piece) // a hash cannot fail
	}
	header[checksumWord] = hash.Sum64()
	pieces[0] = Bytes(header)
	return pieces
}

func store(dir, name string, pieces [][]byte) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, "*"+unfinished)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	for _, piece := range pieces {
		if _, err = f.Write(piece); err != nil {
			break
		}
	}
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), filepath.Join(dir, name))
}

// RemoveUnfinished deletes what interrupted Writes have left in dir. None may be
// under way.
func RemoveUnfinished(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == unfinished {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // or else at the next start
		}
	}
}

// Open maps and checks dir/name, and returns it with one reference.
func Open(dir, name string, version uint64) (*Segment, error) {
	f, err := os.OpenFile(filepath.Join(dir, name), os.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	s := &Segment{file: f}
	s.refs.Store(1)
	if err = unix.Fstat(int(f.Fd()), &s.stat); err == nil {
		s.data, err = unix.Mmap(int(f.Fd()), 0, int(s.stat.Size), unix.PROT_READ, unix.MAP_SHARED)
	}
	if err == nil {
		err = s.parse(name, version)
	}
	if err != nil {
		s.Release()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return s, nil
}

func (s *Segment) parse(name string, version uint64) error {
	words := Slice[uint64](s.data)
	if len(words) < headerWords || words[magicWord] != magic || words[versionWord] != version ||
		words[countWord] > uint64(len(words)-headerWords) ||
		words[checksumWord] != xxh3.HashSeed(s.data[8*versionWord:], xxh3.HashString(name)) {
		return ErrInvalid
	}
	lengths := words[headerWords:][:words[countWord]]
	rest := words[headerWords+len(lengths):]
	for _, n := range lengths {
		if n > 8*uint64(len(rest)) {
			return ErrInvalid
		}
		s.Sections = append(s.Sections, Bytes(rest)[:n:n])
		rest = rest[(n+7)/8:]
	}
	return nil
}

// Size returns the segment's length in bytes.
func (s *Segment) Size() int64 { return int64(len(s.data)) }

// Intact reports whether the file behind the mapping is as it was when it was
// checked. One that has only been deleted still is.
func (s *Segment) Intact() bool {
	if s.file == nil {
		return true
	}
	var now unix.Stat_t
	return unix.Fstat(int(s.file.Fd()), &now) == nil &&
		now.Size == s.stat.Size && now.Mtim == s.stat.Mtim && (now.Ctim == s.stat.Ctim || now.Nlink == 0)
}

// Remove deletes the segment's file. Holders of a reference can still read it.
func (s *Segment) Remove() {
	if s.file != nil {
		_ = os.Remove(s.file.Name()) // a file left behind is found useless at the next start
	}
}

// Retain adds a reference. The caller must hold one already.
func (s *Segment) Retain() { s.refs.Add(1) }

// Release drops a reference, and unmaps the segment with the last.
func (s *Segment) Release() {
	if s.refs.Add(-1) > 0 || s.file == nil {
		return
	}
	if s.data != nil {
		_ = unix.Munmap(s.data) // fails only for an address that is not mapped
	}
	s.file.Close()
}

// Bytes views a slice of pointer-free values as a section.
func Bytes[T any](values []T) []byte {
	var zero T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(zero)))
}

// Slice views a section as the pointer-free values that Bytes made it from.
func Slice[T any](section []byte) []T {
	var zero T
	n := len(section) / int(unsafe.Sizeof(zero))
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&section[0])), n)
}
