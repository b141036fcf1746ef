// Package rtstest is the project's test harness. It builds the real commands,
// gives each test a workspace with a private home, cache and runtime directory,
// and talks to a real daemon. Most tests are txtar cases; see [Run]. It imports
// neither the daemon nor the index, so a test of any package may use it.
package rtstest

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rts/client"
	"rts/internal/testenv"
)

// patience bounds every wait, so that a hang fails with a message.
const patience = time.Minute

// Files gives the text of files by their path.
type Files = map[string]string

// A Workspace is a directory to search, and an environment in which nothing else
// is shared. Every daemon started in that environment is stopped with the test.
type Workspace struct {
	Root string // canonical
	Home string // holds .cache and .config
	Run  string // XDG_RUNTIME_DIR

	// Env is the environment of commands. A later entry overrides an earlier one.
	Env []string

	t testing.TB
}

// New makes a workspace that holds files. It starts nothing.
func New(t testing.TB, files Files) *Workspace {
	t.Helper()
	base, err := os.MkdirTemp("/tmp", "rts") //nolint:usetesting // t.TempDir is too long for a socket
	if err == nil {
		base, err = filepath.EvalSymlinks(base)
	}
	if err != nil {
		t.Fatal(err)
	}
	w := &Workspace{Root: base + "/ws", Home: base + "/home", Run: base + "/run", t: t}
	for _, dir := range []string{w.Root, w.Home, w.Run, base + "/tmp"} {
		w.must(os.Mkdir(dir, 0o700))
	}
	w.Env = []string{
		"HOME=" + w.Home, "XDG_RUNTIME_DIR=" + w.Run, "TMPDIR=" + base + "/tmp",
		"PATH=" + filepath.Dir(Bin(t, "rtsd")) + ":" + os.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1", "RTS_IDLE_TIMEOUT=5m",
	}
	t.Cleanup(func() {
		for _, socket := range w.Sockets() {
			if err := stop(socket); err != nil && !errors.Is(err, client.ErrNotRunning) {
				t.Errorf("stopping the daemon: %v", err)
			}
		}
		os.RemoveAll(base)
	})
	for path, text := range files {
		w.Write(path, text)
	}
	return w
}

func stop(socket string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return client.New(client.Options{Socket: socket}).Stop(ctx)
}

// Sockets lists the sockets, live or stale, of this environment's daemons.
func (w *Workspace) Sockets() []string {
	sockets, _ := filepath.Glob(filepath.Dir(w.Home) + "/*/rts*/ws-*.sock")
	return sockets
}

// Setenv puts the test process itself in the workspace's environment, for a test
// that links the client or the daemon. Such a test cannot be parallel.
func (w *Workspace) Setenv() {
	for _, entry := range append([]string{"XDG_CACHE_HOME=", "XDG_CONFIG_HOME="}, w.Env...) {
		name, value, _ := strings.Cut(entry, "=")
		w.t.Setenv(name, value)
	}
}

// Path returns the absolute form of a path, which may lead out of the root.
func (w *Workspace) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(w.Root, path)
}

// Write writes a file, and makes the directories above it.
func (w *Workspace) Write(path, text string) {
	w.t.Helper()
	w.must(os.MkdirAll(filepath.Dir(w.Path(path)), 0o755))
	w.must(os.WriteFile(w.Path(path), []byte(text), 0o644))
}

// Remove removes a file or a directory tree.
func (w *Workspace) Remove(path string) {
	w.t.Helper()
	w.must(os.RemoveAll(w.Path(path)))
}

// Rename renames a file or directory.
func (w *Workspace) Rename(from, to string) {
	w.t.Helper()
	w.must(os.Rename(w.Path(from), w.Path(to)))
}

// Symlink makes path a link to target.
func (w *Workspace) Symlink(target, path string) {
	w.t.Helper()
	w.must(os.Symlink(target, w.Path(path)))
}

// Git runs git in the root and returns its output.
func (w *Workspace) Git(args ...string) string {
	w.t.Helper()
	identity := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"}
	output, err := w.Command(testenv.Tool(w.t, "git"), append(identity, args...)...).CombinedOutput()
	if err != nil {
		w.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

// Command prepares a command to run in the root and the workspace's environment.
// The names rts, rtsd and rts-mcp mean the builds of this source tree.
func (w *Workspace) Command(name string, args ...string) *exec.Cmd {
	if name == "rts" || name == "rtsd" || name == "rts-mcp" {
		name = Bin(w.t, name)
	}
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = w.Root, append([]string(nil), w.Env...)
	return cmd
}

// Output runs a command to its end.
func (w *Workspace) Output(cmd *exec.Cmd) (stdout, stderr string, status int) {
	w.t.Helper()
	var out, errOut bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &errOut
	if err := cmd.Run(); cmd.ProcessState == nil {
		w.t.Fatal(err)
	}
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}

func (w *Workspace) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// Await returns once done does. It is for states that announce themselves in no
// other way; what is the state's name, for the failure.
func Await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); {
		waited := time.Since(start)
		if waited > patience {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(min(200*time.Microsecond+waited/8, 20*time.Millisecond))
	}
}
