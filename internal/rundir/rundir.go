// Package rundir decides where a workspace's daemon lives: its root, socket,
// locks, cache and logs. Clients and daemon must agree on these without talking,
// so both ask here. It knows nothing of the protocol or the index, and does not
// import net, which would link the C library into the clients.
package rundir

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// maxSocketPath is the longest path that fits sun_path on Linux and macOS.
const maxSocketPath = 103

// Paths are the places of one workspace's daemon, under this environment.
type Paths struct {
	Root   string // canonical
	Socket string // its directory exists and is private
	Cache  string // holds the lock, the logs and the index; may not exist yet
}

// For returns the paths for a canonical root.
func For(root string) (Paths, error) {
	hash := fnv.New64a()
	hash.Write([]byte(root))
	name := fmt.Sprintf("ws-%016x", hash.Sum64())

	socket, err := socketPath(name + ".sock")
	if err != nil {
		return Paths{}, err
	}
	caches := filepath.Join(filepath.Dir(socket), "cache")
	if user, err := os.UserCacheDir(); err == nil {
		caches = filepath.Join(user, "rts")
	}
	return Paths{Root: root, Socket: socket, Cache: filepath.Join(caches, name)}, nil
}

// Index is the directory for the workspace's index.
func (p Paths) Index() string { return filepath.Join(p.Cache, "index") }

// Log is where a daemon that a client started writes its log.
func (p Paths) Log() string { return filepath.Join(p.Cache, "daemon.log") }

// CrashLog is where the Go runtime reports the crash of such a daemon.
func (p Paths) CrashLog() string { return filepath.Join(p.Cache, "crash.log") }

// AuditLog is the log of requests.
func (p Paths) AuditLog() string { return filepath.Join(p.Cache, "audit.log") }

// socketPath puts name in the first directory that is short enough and can be
// made private.
func socketPath(name string) (string, error) {
	own := "rts-" + strconv.Itoa(os.Geteuid())
	var errs []error
	for _, dir := range []string{
		filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "rts"),
		filepath.Join(os.TempDir(), own),
		filepath.Join("/tmp", own),
	} {
		socket := filepath.Join(dir, name)
		if !filepath.IsAbs(dir) || len(socket) > maxSocketPath {
			continue
		}
		err := makePrivate(dir)
		if err == nil {
			return socket, nil
		}
		errs = append(errs, err)
	}
	return "", fmt.Errorf("no private directory for the socket; point XDG_RUNTIME_DIR at one that you own: %w", errors.Join(errs...))
}

// makePrivate creates dir if need be, and makes sure that it is a real directory
// that only this user can enter.
func makePrivate(dir string) error {
	info, err := os.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, 0o700); err == nil {
			info, err = os.Lstat(dir)
		}
	}
	switch {
	case err != nil:
		return err
	case !info.IsDir() || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid():
		return fmt.Errorf("%s is not a directory of this user", dir)
	case info.Mode().Perm()&0o077 != 0:
		return os.Chmod(dir, 0o700)
	}
	return nil
}
