package gitrepo

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
)

// An index file, with all numbers big-endian, is
//
//	"DIRC", version (2 to 4), number of entries
//	entries     40 bytes of stat data with the mode at 24, object id, 16 bits of
//	            flags, 16 more if flagExtended, and the path. Before version 4 the
//	            path is padded with 1 to 8 NULs. In version 4 it is a number of bytes
//	            to drop from the previous path, then bytes to append and a NUL.
//	extensions  4-byte name, 32-bit size, content
//	checksum    as long as an object id
//
// A split index has a "link" extension: the id of a shared index, then a bitmap
// of the entries of that index which are deleted. Its own entries add paths, or
// have an empty path and only replace the stat data of a shared entry.
const (
	statSize      = 40
	modeOffset    = 24
	flagExtended  = 0x4000
	modeSubmodule = 0o16 // in the top 4 of the mode's 16 bits
)

// These bound the time and memory that an index can claim.
const (
	maxIndexSize  = 1 << 30
	maxEntries    = 5_000_000
	maxPathLength = 16 << 10
	maxLinkSize   = 16 << 20
)

// ErrBadIndex is returned for an index that is damaged, of an unknown version or too large.
var ErrBadIndex = errors.New("not a git index of version 2, 3 or 4, within 1 GiB and five million paths")

// An Entry is one path that an index lists.
type Entry struct {
	// Path is valid only while the entry is visited. It may be any bytes at all.
	// In a sparse index, a directory that is not checked out ends in a slash.
	Path      []byte
	Submodule bool
}

// An OpenFunc opens a file that lies beside the index.
type OpenFunc func(name string) (*io.SectionReader, error)

// ReadIndex visits the entries of an index, in constant memory but for a split
// index's bitmap. A path may be visited more than once.
func ReadIndex(index *io.SectionReader, hashSize int, open OpenFunc, visit func(Entry)) error {
	link, err := readIndexFile(index, hashSize, func(_ uint64, entry Entry) {
		if len(entry.Path) > 0 {
			visit(entry)
		}
	})
	if err != nil || len(link) < hashSize || len(bytes.Trim(link[:hashSize], "\x00")) == 0 {
		return err
	}
	shared, err := open("sharedindex." + hex.EncodeToString(link[:hashSize]))
	if err != nil {
		return err
	}
	deleted := newBitmap(link[hashSize:])
	_, err = readIndexFile(shared, hashSize, func(position uint64, entry Entry) {
		if !deleted.has(position) {
			visit(entry)
		}
	})
	return err
}

// readIndexFile visits one file's entries and returns its link extension.
func readIndexFile(file *io.SectionReader, hashSize int, visit func(uint64, Entry)) ([]byte, error) {
	r := &indexReader{in: bufio.NewReaderSize(io.NewSectionReader(file, 0, file.Size()-int64(hashSize)), 64<<10)}
	header := r.take(12)
	version, count := binary.BigEndian.Uint32(header[4:]), binary.BigEndian.Uint32(header[8:])
	if string(header[:4]) != "DIRC" || version < 2 || version > 4 || count > maxEntries || file.Size() > maxIndexSize {
		return nil, ErrBadIndex
	}
	var entry Entry
	for position := uint64(0); position < uint64(count) && r.err == nil; position++ {
		if r.entry(&entry, version, hashSize); r.err == nil {
			visit(position, entry)
		}
	}
	link := r.extension("link")
	if r.err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadIndex, r.err)
	}
	return link, nil
}

// An indexReader keeps its first error, and returns zeros from then on.
type indexReader struct {
	in  *bufio.Reader
	err error
}

// take returns the next few bytes, which are valid until the next read.
func (r *indexReader) take(n int) []byte {
	if r.err == nil {
		var b []byte
		if b, r.err = r.in.Peek(n); r.err == nil {
			_, _ = r.in.Discard(n)
			return b
		}
	}
	return make([]byte, n)
}

// entry overwrites the previous entry with the next.
func (r *indexReader) entry(entry *Entry, version uint32, hashSize int) {
	size := statSize + hashSize + 2
	fixed := r.take(size)
	entry.Submodule = binary.BigEndian.Uint32(fixed[modeOffset:])>>12 == modeSubmodule
	if binary.BigEndian.Uint16(fixed[size-2:])&flagExtended != 0 {
		size += len(r.take(2))
	}
	keep := 0
	if version == 4 {
		// A split index's replacing entries drop all of a path that they never had.
		keep = max(0, len(entry.Path)-r.varint())
	}
	if r.err != nil {
		return
	}
	var tail []byte
	if tail, r.err = r.in.ReadSlice(0); r.err != nil {
		return
	}
	if entry.Path = append(entry.Path[:keep], tail[:len(tail)-1]...); len(entry.Path) > maxPathLength {
		r.err = errors.New("path too long")
	}
	if version < 4 {
		r.take(-(size + len(tail)) & 7)
	}
}

// varint reads git's offset encoding, in which each continuation also adds one.
func (r *indexReader) varint() int {
	value := -1
	for c := byte(0x80); c&0x80 != 0 && value < maxPathLength; {
		c = r.take(1)[0]
		value = (value+1)<<7 | int(c&0x7f)
	}
	return value
}

// extension returns the content of the named extension, or nil.
func (r *indexReader) extension(name string) []byte {
	for r.err == nil {
		if _, err := r.in.Peek(1); errors.Is(err, io.EOF) {
			break
		}
		header := r.take(8)
		size := int64(binary.BigEndian.Uint32(header[4:]))
		if r.err != nil || string(header[:4]) != name {
			if _, err := r.in.Discard(int(size)); err != nil {
				r.err = err
			}
			continue
		}
		var content []byte
		content, r.err = io.ReadAll(io.LimitReader(r.in, min(size, maxLinkSize)))
		return content
	}
	return nil
}

// A bitmap reads an EWAH-compressed bitmap from start to end. After a count of
// bits and a count of words, each marker word holds a bit (1 bit), how many
// words are filled with it (32) and how many literal words follow them (31).
type bitmap struct {
	words    []byte
	literals uint64 // left before the next marker
	current  uint64 // the value of the words before end
	end      uint64
}

func newBitmap(data []byte) *bitmap {
	if len(data) < 8 {
		return &bitmap{}
	}
	size := 8 * uint64(binary.BigEndian.Uint32(data[4:]))
	return &bitmap{words: data[8:][:min(size, uint64(len(data)-8))]}
}

// has reports whether a bit is set. Positions must not decrease.
func (b *bitmap) has(position uint64) bool {
	for position/64 >= b.end {
		if len(b.words) < 8 {
			return false
		}
		word := binary.BigEndian.Uint64(b.words)
		b.words = b.words[8:]
		if b.literals > 0 {
			b.current, b.literals, b.end = word, b.literals-1, b.end+1
		} else {
			b.current, b.literals, b.end = -(word & 1), word>>33, b.end+(word>>1)&(1<<32-1)
		}
	}
	return b.current>>(position%64)&1 != 0
}
