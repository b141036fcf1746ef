package source

import (
	"errors"
	"io"
	"slices"

	"golang.org/x/sys/unix"
)

const (
	// MaxFileSize is the size of the largest file that is searched.
	MaxFileSize = 64 << 20
	// MaxParseSize is the size of the largest file that is parsed.
	MaxParseSize = 4 << 20
)

// ErrTooLarge is returned by ReadAll for a file over MaxFileSize.
var ErrTooLarge = errors.New("file is larger than 64 MiB")

// A Stat identifies one version of a file, to the grain of the file system's
// clock. Times are in nanoseconds since the Unix epoch.
type Stat struct {
	Size, Mtime, Ctime int64
	Inode              uint64
}

// A File is an open regular file. It has no finalizer: close it exactly once.
type File struct {
	Stat // when it was opened
	fd   int
}

// newFile takes over fd, and closes it on failure.
func newFile(fd int, refuseLinks bool) (File, error) {
	info, err := fstat(fd)
	switch {
	case err != nil:
	case info.Type != Regular:
		err = ErrNotRegular
	case refuseLinks && info.Linked:
		err = ErrHardLink
	default:
		return File{Stat: info.Stat, fd: fd}, nil
	}
	_ = unix.Close(fd)
	return File{fd: -1}, err
}

// ReadAt implements io.ReaderAt on the file's raw bytes.
func (f File) ReadAt(p []byte, off int64) (int, error) {
	done := 0
	for done < len(p) {
		n, err := f.pread(p[done:], off+int64(done))
		if err != nil {
			return done, err
		}
		if n == 0 {
			return done, io.EOF
		}
		done += n
	}
	return done, nil
}

// ReadAll returns the file's raw bytes, in buf's storage if they fit. A file
// that is as long as when it was opened takes one system call.
func (f File) ReadAll(buf []byte) ([]byte, error) {
	buf = buf[:0]
	if f.Size > MaxFileSize {
		return buf, ErrTooLarge
	}
	if need := int(f.Size) + 1; need > cap(buf) {
		buf = make([]byte, 0, max(need, min(2*cap(buf), MaxFileSize))) // fresh pages are costly, so grow seldom
	}
	for {
		n, err := f.pread(buf[len(buf):cap(buf)], int64(len(buf)))
		buf = buf[:len(buf)+n]
		switch {
		case err != nil:
			return buf[:0], err
		case len(buf) > MaxFileSize:
			return buf[:0], ErrTooLarge
		case n == 0 || int64(len(buf)) == f.Size:
			return buf, nil
		}
		buf = slices.Grow(buf, 1)
	}
}

func (f File) pread(p []byte, off int64) (int, error) {
	for {
		n, err := unix.Pread(f.fd, p, off)
		if err == nil || !errors.Is(err, unix.EINTR) {
			return max(n, 0), err
		}
	}
}

// Close releases the descriptor.
func (f File) Close() error { return unix.Close(f.fd) }
