package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"rts/internal/rundir"
	"rts/protocol"
)

// dial connects to the daemon that runs now, and returns its build.
func (c *Client) dial() (*conn, int64, error) {
	if c.options.Socket != "" {
		file, err := rundir.DialSocket(c.options.Socket)
		if err != nil {
			return nil, 0, err
		}
		return newConn(file), 0, nil
	}
	paths, err := rundir.For(c.options.Root)
	if err != nil {
		return nil, 0, err
	}
	file, record, err := paths.Dial()
	if err != nil {
		return nil, 0, err
	}
	return newConn(file), record.Build, nil
}

func (c *Client) mayStart() bool { return !c.options.NoStart && c.options.Socket == "" }

// connect connects to a daemon at least as new as the one it could start. An
// older client uses a newer daemon, so two builds never replace each other in
// turn.
func (c *Client) connect(ctx context.Context) (*conn, error) {
	conn, running, err := c.dial()
	if !c.mayStart() || err != nil && !errors.Is(err, ErrNotRunning) {
		return conn, err
	}
	daemon, build, findErr := c.findDaemon()
	if err == nil {
		if running == 0 || running >= build {
			return conn, nil
		}
		if err := conn.shutdown(ctx); err != nil {
			return nil, fmt.Errorf("replacing an older daemon: %w", err)
		}
	}
	if findErr != nil {
		return nil, findErr
	}
	if _, err := os.Stat(c.options.Root); errors.Is(err, fs.ErrNotExist) {
		return nil, protocol.Errorf(protocol.WorkspaceVanished, "the workspace %s no longer exists; run rts in a directory that does", protocol.Quote(c.options.Root))
	}
	const attempts = 3 // the daemon that won the start may be stopped at once
	for range attempts {
		if err := start(ctx, daemon, build, c.options.Root); err != nil {
			return nil, err
		}
		if conn, _, err = c.dial(); !errors.Is(err, ErrNotRunning) {
			return conn, err
		}
	}
	return nil, fmt.Errorf("the daemon stops as soon as it starts; run `%s --workspace %q` to see why", daemon, c.options.Root)
}

func (c *Client) findDaemon() (path string, build int64, err error) {
	path = c.options.Daemon
	if path == "" {
		self, _ := os.Executable()
		path = filepath.Join(filepath.Dir(self), "rtsd")
	}
	if filepath.IsAbs(path) {
		if build = rundir.Build(path); build != 0 {
			return path, build, nil
		}
	}
	if c.options.Daemon == "" {
		path = "rtsd"
	}
	if path, err = exec.LookPath(path); err != nil {
		return "", 0, errors.New("cannot find rtsd beside this program or on PATH; install it there with `go install ./cmd/...` or from the release archive")
	}
	path, err = filepath.Abs(path)
	return path, rundir.Build(path), err
}

// start runs a detached daemon and returns once it, or one that beat it to the
// workspace, listens. The daemon says so by closing descriptor 3, and writes
// there first if it fails.
func start(ctx context.Context, daemon string, build int64, root string) error {
	report, reporter, err := os.Pipe()
	if err != nil {
		return err
	}
	defer report.Close()

	cmd := exec.Command(daemon, "--workspace", root, "--detached", "--build", strconv.FormatInt(build, 10))
	cmd.Dir = "/"
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return !daemonNeeds(entry) })
	cmd.ExtraFiles = []*os.File{reporter}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	err = cmd.Start()
	reporter.Close()
	if err != nil {
		return fmt.Errorf("starting the daemon: %w", err)
	}
	go cmd.Wait() //nolint:errcheck // only reaps it

	defer context.AfterFunc(ctx, func() { report.Close() })()
	failure, _ := io.ReadAll(report)
	if ctx.Err() == nil && len(failure) > 0 {
		return fmt.Errorf("starting the daemon: %s", failure)
	}
	return ctx.Err()
}

// daemonNeeds picks the environment of a daemon, which outlives the shell that
// it came from and has no use for that shell's tokens.
func daemonNeeds(entry string) bool {
	return slices.ContainsFunc([]string{
		"HOME=", "PATH=", "TMPDIR=", "XDG_", "RTS_",
		"GIT_CONFIG_GLOBAL=", "GIT_CONFIG_SYSTEM=", "GIT_CONFIG_NOSYSTEM=",
	}, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
}
