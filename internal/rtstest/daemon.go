package rtstest

import (
	"bufio"
	"context"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"rts/client"
	"rts/protocol"
)

// A Daemon is an rtsd that runs in the foreground. The test fails if it logs an
// error, or exits in failure without being killed.
type Daemon struct {
	*Workspace
	Socket string
	PID    int
	Client *client.Client // bound to Socket; it never starts another daemon

	cmd    *exec.Cmd
	exited chan struct{}
	killed bool

	mu  sync.Mutex // guards log
	log strings.Builder
}

// Start makes a workspace that holds files and starts its daemon.
func Start(t testing.TB, files Files) *Daemon {
	t.Helper()
	return New(t, files).Start()
}

var servingLine = regexp.MustCompile(`msg=serving .*socket=(\S+)`)

// Start starts rtsd with flags, and returns once it listens. It may still be indexing.
func (w *Workspace) Start(flags ...string) *Daemon {
	w.t.Helper()
	d := &Daemon{Workspace: w, exited: make(chan struct{})}
	d.cmd = w.Command("rtsd", append([]string{"--workspace", w.Root}, flags...)...)
	stderr, err := d.cmd.StderrPipe()
	w.must(err)
	w.must(d.cmd.Start())
	d.PID = d.cmd.Process.Pid

	listening := make(chan string, 1)
	go func() {
		defer close(d.exited)
		lines := bufio.NewReader(stderr)
		for err := error(nil); err == nil; {
			var line string
			line, err = lines.ReadString('\n')
			d.mu.Lock()
			d.log.WriteString(line)
			d.mu.Unlock()
			if found := servingLine.FindStringSubmatch(line); found != nil {
				listening <- found[1]
			}
		}
		_ = d.cmd.Wait() // Stop looks at the state
	}()
	w.t.Cleanup(d.cleanUp)

	select {
	case d.Socket = <-listening:
	case <-d.exited:
		w.t.Fatal("the daemon exited before it listened")
	case <-time.After(patience):
		w.t.Fatal("the daemon does not listen")
	}
	d.Client = client.New(client.Options{Socket: d.Socket, Deadline: patience})
	return d
}

func (d *Daemon) cleanUp() {
	if d.Client != nil {
		d.Client.Close()
	}
	d.Stop()
	if state := d.cmd.ProcessState; !d.killed && !state.Success() {
		d.t.Errorf("the daemon ended with %v", state)
	}
	if strings.Contains(d.Log(), "level=ERROR") {
		d.t.Error("the daemon logged an error")
	}
	if d.t.Failed() {
		d.t.Logf("the daemon's log:\n%s", d.Log())
	}
}

// Log returns what the daemon has written to stderr so far.
func (d *Daemon) Log() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.log.String()
}

// Stop sends SIGTERM and waits for the daemon to exit.
func (d *Daemon) Stop() {
	_ = d.cmd.Process.Signal(syscall.SIGTERM) // fails if it has exited
	d.Wait()
}

// Kill sends SIGKILL and waits for the daemon to exit.
func (d *Daemon) Kill() {
	d.killed = true
	_ = d.cmd.Process.Kill()
	d.Wait()
}

// Wait waits for the daemon to exit.
func (d *Daemon) Wait() {
	select {
	case <-d.exited:
	case <-time.After(patience):
		d.t.Error("the daemon does not exit")
		_ = d.cmd.Process.Signal(syscall.SIGQUIT) // puts its stacks in the log
		<-d.exited
	}
}

// WaitReady waits until text and symbols are indexed, and returns the status.
func (d *Daemon) WaitReady() (status protocol.StatusResult) {
	d.t.Helper()
	Await(d.t, "the index", func() bool {
		status = Call(d, protocol.Status, protocol.StatusParams{})
		return status.State == protocol.StateReady
	})
	return status
}

// Call calls a method that must succeed.
func Call[P, R any](d *Daemon, method protocol.Method[P, R], params P) R {
	d.t.Helper()
	result, err := Try(d, method, params)
	if err != nil {
		d.t.Fatalf("%s: %s: %v", method.Name, protocol.CodeOf(err), err)
	}
	return result
}

// Try calls a method that may fail. It is safe on any goroutine.
func Try[P, R any](d *Daemon, method protocol.Method[P, R], params P) (R, error) {
	return client.Call(context.Background(), d.Client, method, params)
}

// Dial opens a connection of the test's own.
func (d *Daemon) Dial() *Conn {
	d.t.Helper()
	return Dial(d.t, d.Socket)
}
