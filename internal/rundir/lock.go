package rundir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// ErrRunning means that another daemon serves the workspace.
var ErrRunning = errors.New("another daemon already serves this workspace; `rts stop` ends it")

var errHeld = errors.New("the lock is held")

// A Record is what a daemon writes in its lock files.
type Record struct {
	Build  int64 // see [Build]
	Socket string
	Root   string
}

// Build orders the builds of rtsd by the time that the executable was written.
// It is 0 if that is unknown.
func Build(executable string) int64 {
	info, err := os.Stat(executable)
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

// Each field of a record ends in a NUL, so a half-written one is told apart.
func (r Record) encode() []byte {
	return fmt.Appendf(nil, "%d\x00%s\x00%s\x00", r.Build, r.Socket, r.Root)
}

// readRecord returns the zero Record if there is no whole one.
func readRecord(path string) Record {
	text, _ := os.ReadFile(path)
	fields := strings.Split(string(text), "\x00")
	if len(fields) < 4 {
		return Record{}
	}
	build, _ := strconv.ParseInt(fields[0], 10, 64)
	return Record{Build: build, Socket: fields[1], Root: fields[2]}
}

func (p Paths) socketLock() string { return strings.TrimSuffix(p.Socket, ".sock") + ".lock" }
func (p Paths) cacheLock() string  { return filepath.Join(p.Cache, "lock") }

// A Claim is the right to serve a workspace. It is two kernel locks, because two
// environments may share either place without the other: one beside the socket,
// and one in the cache. A cache that cannot be written is done without.
type Claim struct {
	paths         Paths
	record        Record
	socket, cache *os.File // cache may be nil
}

// Claim takes the workspace for a daemon of the given build. It waits for a
// holder that is starting or stopping, and returns ErrRunning if one listens.
func (p Paths) Claim(build int64) (*Claim, error) {
	const patience = 15 * time.Second
	c := &Claim{paths: p, record: Record{Build: build, Socket: p.Socket, Root: p.Root}}
	start := time.Now()
	for {
		err := c.take()
		if err == nil {
			return c, nil
		}
		if !errors.Is(err, errHeld) {
			return nil, SocketError(p.Socket, err)
		}
		if p.served() {
			return nil, ErrRunning
		}
		waited := time.Since(start)
		if waited > patience {
			return nil, fmt.Errorf("an rtsd holds the lock %s but does not listen; end that process", p.cacheLock())
		}
		time.Sleep(max(waited/8, 200*time.Microsecond))
	}
}

func (c *Claim) take() (err error) {
	if c.socket, err = lock(c.paths.socketLock()); err != nil {
		return err
	}
	if err := c.takeCache(); err != nil {
		c.Release()
		return err
	}
	c.publish(c.socket)
	return nil
}

// takeCache fails only if another daemon has the cache.
func (c *Claim) takeCache() error {
	if makePrivate(filepath.Dir(c.paths.Cache)) != nil || makePrivate(c.paths.Cache) != nil {
		return nil
	}
	file, err := lock(c.paths.cacheLock())
	if errors.Is(err, errHeld) {
		return err
	}
	if err == nil {
		c.cache = file
		c.publish(file)
		// A workspace may contain the cache, as a home directory does. It must not
		// return its own logs, or index its own segments without end.
		_ = os.WriteFile(filepath.Join(c.paths.Cache, ".gitignore"), []byte("*\n"), 0o600)
	}
	return nil
}

// publish is allowed to fail: on a full disk the daemon is only harder to find.
func (c *Claim) publish(file *os.File) {
	if file.Truncate(0) == nil {
		_, _ = file.WriteAt(c.record.encode(), 0)
	}
}

// Renew takes the cache's lock again if the cache was deleted or unusable. It reports
// whether the claim still stands, which it does not once the socket is gone or
// another daemon has either lock.
func (c *Claim) Renew() bool {
	if _, err := os.Lstat(c.paths.Socket); err != nil || !isAt(c.socket, c.paths.socketLock()) {
		return false
	}
	if c.cache != nil {
		if isAt(c.cache, c.paths.cacheLock()) {
			return true
		}
		c.cache.Close()
		c.cache = nil
	}
	return c.takeCache() == nil
}

// RemoveSocket unlinks the socket, unless it has become another daemon's.
func (c *Claim) RemoveSocket() {
	if isAt(c.socket, c.paths.socketLock()) {
		os.Remove(c.paths.Socket)
	}
}

// Release gives up the claim, and notes the time as the cache's last use.
func (c *Claim) Release() {
	if c.cache != nil {
		c.publish(c.cache)
		c.cache.Close()
	}
	if isAt(c.socket, c.paths.socketLock()) {
		os.Remove(c.paths.socketLock())
	}
	c.socket.Close()
}

// lock takes an exclusive lock on path, or returns errHeld.
func lock(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	// A file that its last holder unlinked locks nobody out.
	if errors.Is(err, syscall.EWOULDBLOCK) || err == nil && !isAt(file, path) {
		err = errHeld
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	return file, nil
}

func isAt(file *os.File, path string) bool {
	open, openErr := file.Stat()
	named, err := os.Lstat(path)
	return openErr == nil && err == nil && os.SameFile(open, named)
}
