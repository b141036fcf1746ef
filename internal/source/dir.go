package source

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// A Type tells regular files and directories from everything else.
type Type uint8

// The types of a directory entry. Only List reports Unknown, on file systems
// whose directories do not record types.
const (
	Other Type = iota
	Regular
	Directory
	Unknown
)

// Info is what the file system says about a directory entry.
type Info struct {
	Stat
	Device uint64
	Mode   uint32 // permission bits
	Type   Type
	Linked bool // a regular file with more than one name
}

func newInfo(st *unix.Stat_t) Info {
	info := Info{
		Stat:   Stat{Size: st.Size, Mtime: st.Mtim.Nano(), Ctime: st.Ctim.Nano(), Inode: st.Ino},
		Device: uint64(st.Dev),          //nolint:unconvert // narrower on macOS
		Mode:   uint32(st.Mode & 0o777), //nolint:unconvert // narrower on macOS
	}
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		info.Type, info.Linked = Regular, st.Nlink > 1
	case unix.S_IFDIR:
		info.Type = Directory
	}
	return info
}

func fstat(fd int) (Info, error) {
	var st unix.Stat_t
	err := unix.Fstat(fd, &st)
	return newInfo(&st), err
}

// Lstat describes whatever is at path, inside a root or not.
func Lstat(path string) (Info, error) { return Dir{fd: unix.AT_FDCWD}.Stat(path) }

// OpenOutside opens a regular file that configures the file set, such as git's
// index. It is not confined and follows symbolic links, so what it reads must
// never reach a reply. Like Root.Open, it does not block on a FIFO or device.
func OpenOutside(path string) (File, error) {
	return Dir{fd: unix.AT_FDCWD}.open(path, fileFlags&^unix.O_NOFOLLOW)
}

// StatOutside describes the file that OpenOutside would open.
func StatOutside(path string) (Info, error) {
	var st unix.Stat_t
	err := unix.Stat(path, &st)
	return newInfo(&st), err
}

// Transient reports whether err tells of a shortage, not of the file.
func Transient(err error) bool {
	return errors.Is(err, unix.EMFILE) || errors.Is(err, unix.ENFILE) || errors.Is(err, unix.ENOMEM)
}

// A Dir is an open directory. Its methods take the name of one entry and do not
// follow a symbolic link there. It has no finalizer: close it exactly once.
type Dir struct{ fd int }

// Fd returns the descriptor, which is valid until Close.
func (d Dir) Fd() int { return d.fd }

// Close releases the descriptor.
func (d Dir) Close() error { return unix.Close(d.fd) }

// Info describes the directory itself.
func (d Dir) Info() (Info, error) { return fstat(d.fd) }

// Stat describes an entry.
func (d Dir) Stat(name string) (Info, error) {
	var st unix.Stat_t
	for {
		err := unix.Fstatat(d.fd, name, &st, unix.AT_SYMLINK_NOFOLLOW)
		if err == nil || !errors.Is(err, unix.EINTR) {
			return newInfo(&st), err
		}
	}
}

// Readable reports whether this process may read an entry.
func (d Dir) Readable(name string) bool {
	return unix.Faccessat(d.fd, name, unix.R_OK, 0) == nil
}

// Open opens an entry that is a regular file.
func (d Dir) Open(name string) (File, error) { return d.open(name, fileFlags) }

func (d Dir) open(name string, flags int) (File, error) {
	fd, err := openat(d.fd, name, flags)
	if err != nil {
		return File{fd: -1}, &fs.PathError{Op: "open", Path: name, Err: classify(err)}
	}
	return newFile(fd, false)
}
