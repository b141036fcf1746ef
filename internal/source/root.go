// Package source is the only way from a path to a workspace's text. It opens
// files beneath a pinned root without following symbolic links, and decodes
// their bytes into the normalised text that every offset, line and column
// refers to.
//
// It does not know which files count (package watch decides that), nor what is
// done with their text.
package source

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// Errors of Open and OpenDir, wrapped in an *fs.PathError. All but ErrHardLink
// also match fs.ErrNotExist: no file of the workspace has that path.
var (
	ErrNotRegular = absent("not a regular file")
	ErrNotBeneath = absent("not a path of real directories beneath the root")
	ErrHardLink   = errors.New("hard links are refused while the deny file has rules")
)

type absent string

func (a absent) Error() string      { return string(a) }
func (absent) Is(target error) bool { return target == fs.ErrNotExist }

// A Root is an open directory that confines reads. It is safe for concurrent
// use, except that Close must come after every other call.
type Root struct {
	path        string
	fd          int
	identity    Info
	openat2     bool // the kernel resolves a whole path under our rules in one call
	refuseLinks atomic.Bool
}

// OpenRoot pins dir, after making it absolute and resolving its symbolic links.
func OpenRoot(dir string) (*Root, error) {
	path, err := filepath.Abs(dir)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return nil, err
	}
	fd, err := openat(unix.AT_FDCWD, path, dirFlags)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	identity, err := fstat(fd)
	if err != nil {
		_ = unix.Close(fd)
		return nil, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return &Root{path: path, fd: fd, identity: identity, openat2: hasOpenat2(fd)}, nil
}

// Path returns the root's canonical absolute path.
func (r *Root) Path() string { return r.path }

// Close releases the root. Files opened from it stay usable.
func (r *Root) Close() error {
	fd := r.fd
	r.fd = -1
	return unix.Close(fd)
}

// Vanished reports whether Path has stopped naming the pinned directory.
func (r *Root) Vanished() bool {
	now, err := Lstat(r.path)
	return err != nil || now.Inode != r.identity.Inode || now.Device != r.identity.Device
}

// RefuseHardLinks sets whether Open refuses a file with more than one name,
// any of which could be a denied one.
func (r *Root) RefuseHardLinks(refuse bool) { r.refuseLinks.Store(refuse) }

// Open opens the regular file at rel, a clean slash-separated path relative to
// the root. No component may be a symbolic link. It never blocks on a FIFO or
// device, and the checks apply to the descriptor that is then read.
func (r *Root) Open(rel string) (File, error) {
	fd, err := r.open(rel, fileFlags)
	var file File
	if err == nil {
		file, err = newFile(fd, r.refuseLinks.Load())
	}
	if err != nil {
		return File{fd: -1}, &fs.PathError{Op: "open", Path: rel, Err: err}
	}
	return file, nil
}

// OpenDir opens the directory at rel under the rules of Open. The root is "".
func (r *Root) OpenDir(rel string) (Dir, error) {
	var fd int
	var err error
	if rel == "" {
		fd, err = openat(r.fd, ".", dirFlags)
	} else {
		fd, err = r.open(rel, dirFlags)
	}
	if err != nil {
		return Dir{fd: -1}, &fs.PathError{Op: "open", Path: rel, Err: err}
	}
	return Dir{fd: fd}, nil
}

const (
	fileFlags = unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NOFOLLOW | unix.O_NONBLOCK | unix.O_NOCTTY
	dirFlags  = fileFlags | unix.O_DIRECTORY
)

func (r *Root) open(rel string, flags int) (fd int, err error) {
	if !ValidPath(rel) {
		return -1, ErrNotBeneath
	}
	switch {
	case len(rel) >= unix.PathMax: // which also bounds the depth of a tree
		return -1, unix.ENAMETOOLONG
	case r.openat2:
		fd, err = openBeneath(r.fd, rel, flags)
	default:
		fd, err = openStepwise(r.fd, rel, flags)
	}
	return fd, classify(err)
}

// classify turns the errors that mean "no such file of the workspace" into ours.
func classify(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, unix.ELOOP), errors.Is(err, unix.ENOTDIR), errors.Is(err, unix.EXDEV):
		return ErrNotBeneath
	case errors.Is(err, unix.ENXIO), errors.Is(err, unix.EOPNOTSUPP): // a socket, or a device without a driver
		return ErrNotRegular
	}
	return err
}

// openStepwise opens rel one component at a time, refusing a link at each.
func openStepwise(root int, rel string, flags int) (int, error) {
	dir := root
	for {
		name, rest, more := strings.Cut(rel, "/")
		step := flags
		if more {
			step = dirFlags
		}
		fd, err := openat(dir, name, step)
		if dir != root {
			_ = unix.Close(dir)
		}
		if err != nil || !more {
			return fd, err
		}
		dir, rel = fd, rest
	}
}

func openat(dir int, name string, flags int) (int, error) {
	for {
		fd, err := unix.Openat(dir, name, flags, 0)
		if !errors.Is(err, unix.EINTR) {
			return fd, err
		}
	}
}

// ValidPath reports whether rel is relative and has no NUL and no empty, "." or
// ".." component. Unlike fs.ValidPath it accepts names that are not UTF-8.
func ValidPath(rel string) bool {
	for name := range strings.SplitSeq(rel, "/") {
		if name == "" || name == "." || name == ".." {
			return false
		}
	}
	return strings.IndexByte(rel, 0) < 0
}
