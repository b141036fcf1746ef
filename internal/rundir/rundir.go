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
	"math"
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
	Cache  string // holds the lock, the logs and the index; may not exist yet, but its parent is private
}

// For returns the paths for a canonical root.
func For(root string) (Paths, error) {
	hash := fnv.New64a()
	hash.Write([]byte(root))
	name := fmt.Sprintf("ws-%016x", hash.Sum64())

	own := "rts-" + strconv.Itoa(os.Geteuid())
	temporary := filepath.Join(os.TempDir(), own)
	sockets, err := firstPrivate(maxSocketPath-len("/"+name+".sock"), filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "rts"), temporary, "/tmp/"+own)
	if err != nil {
		return Paths{}, fmt.Errorf("no private directory for the socket; point XDG_RUNTIME_DIR at one that you own: %w", err)
	}
	caches, err := firstPrivate(math.MaxInt, userCaches(), temporary, sockets)
	return Paths{Root: root, Socket: filepath.Join(sockets, name+".sock"), Cache: filepath.Join(caches, name)}, err
}

// userCaches returns the usual place of all workspaces' caches, which the user
// may have moved behind a symbolic link. It is "" for a user without a home.
func userCaches() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	dir = filepath.Join(dir, "rts")
	if info, err := os.Lstat(dir); err == nil && info.Mode()&fs.ModeSymlink != 0 && isOwn(info) {
		dir, _ = filepath.EvalSymlinks(dir)
	}
	return dir
}

// Index is the directory for the workspace's index.
func (p Paths) Index() string { return filepath.Join(p.Cache, "index") }

// Log is where a daemon that a client started writes its log.
func (p Paths) Log() string { return filepath.Join(p.Cache, "daemon.log") }

// CrashLog is where the Go runtime reports the crash of such a daemon.
func (p Paths) CrashLog() string { return filepath.Join(p.Cache, "crash.log") }

// AuditLog is the log of requests.
func (p Paths) AuditLog() string { return filepath.Join(p.Cache, "audit.log") }

// firstPrivate returns the first of dirs that is absolute, is no longer than
// longest and can be made private.
func firstPrivate(longest int, dirs ...string) (string, error) {
	var errs []error
	for _, dir := range dirs {
		if !filepath.IsAbs(dir) || len(dir) > longest {
			continue
		}
		err := makePrivate(dir)
		if err == nil {
			return dir, nil
		}
		errs = append(errs, err)
	}
	return "", errors.Join(errs...)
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
	case !info.IsDir() || !isOwn(info):
		return fmt.Errorf("%s is not a directory of this user", dir)
	case info.Mode().Perm()&0o077 != 0:
		return os.Chmod(dir, 0o700)
	}
	return nil
}

func owner(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Uid) }

func isOwn(info fs.FileInfo) bool { return owner(info) == os.Geteuid() }
