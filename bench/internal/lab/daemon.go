package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"rts/client"
	"rts/protocol"
)

// A Daemon is the daemon of one corpus. Its first call starts it.
type Daemon struct {
	*client.Client
	Root, Bin string
	cache     string
}

// Daemon returns the daemon for root, with its index in the lab. It points the
// environment there, so that the commands in bin find the same daemon, and so
// only one may be in use at a time.
func (l *Lab) Daemon(bin, root string) (*Daemon, error) {
	root, err := client.Root(root)
	d := &Daemon{Root: root, Bin: bin, cache: l.Path("cache", strings.ReplaceAll(root, "/", "_"))}
	d.Client = client.New(client.Options{Root: root, Daemon: filepath.Join(bin, "rtsd")})
	return d, errors.Join(err, os.Setenv("XDG_CACHE_HOME", d.cache), os.Setenv("XDG_CONFIG_HOME", l.Path("config")))
}

// Stop stops the daemon if it runs.
func (d *Daemon) Stop() error {
	if err := d.Client.Stop(context.Background()); !errors.Is(err, client.ErrNotRunning) {
		return err
	}
	return nil
}

// Forget stops the daemon and deletes its index.
func (d *Daemon) Forget() error { return errors.Join(d.Stop(), os.RemoveAll(d.cache)) }

// Await returns the first status that satisfies done.
func (d *Daemon) Await(done func(protocol.StatusResult) bool) (protocol.StatusResult, error) {
	for {
		status, err := client.Call(context.Background(), d.Client, protocol.Status, protocol.StatusParams{})
		if err != nil || done(status) {
			return status, err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// Ready reports that text and symbols are both indexed.
func Ready(s protocol.StatusResult) bool { return s.State == protocol.StateReady }

// TextReady reports that the text is indexed.
func TextReady(s protocol.StatusResult) bool { return s.TextReady }

// PID returns the daemon's process id.
func (d *Daemon) PID() (int, error) {
	pong, err := client.Call(context.Background(), d.Client, protocol.Ping, protocol.Empty{})
	return pong.PID, err
}

// PrivateMemory returns the bytes of a process's resident anonymous memory, or 0
// if it has gone. It needs Linux.
func PrivateMemory(pid int) int64 {
	var kilobytes int64
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "RssAnon:")
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes << 10
}
