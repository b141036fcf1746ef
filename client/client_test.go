package client_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"rts/client"
	"rts/internal/rtstest"
	"rts/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func workspace(t *testing.T) *rtstest.Workspace {
	w := rtstest.New(t, rtstest.Files{"a.txt": "beacon\n"})
	w.Setenv()
	return w
}

func connect(t *testing.T, options client.Options) *client.Client {
	c := client.New(options)
	t.Cleanup(c.Close)
	return c
}

// answeredBy checks a search, and returns the daemon's pid.
func answeredBy(t *testing.T, c *client.Client) int {
	t.Helper()
	found, err := client.Call(t.Context(), c, protocol.Grep, protocol.GrepParams{Text: "beacon"})
	if err != nil || len(found.Matches) != 1 {
		t.Errorf("got %+v, %v", found, err)
	}
	ping, err := client.Call(t.Context(), c, protocol.Ping, protocol.Empty{})
	if err != nil {
		t.Error(err)
	}
	return ping.PID
}

// script writes an executable that stands where rtsd would.
func script(t *testing.T, text string, written time.Time) string {
	path := filepath.Join(t.TempDir(), "rtsd")
	if err := errors.Join(os.WriteFile(path, []byte("#!/bin/sh\n"+text+"\n"), 0o755), os.Chtimes(path, written, written)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEightClientsOverAStaleSocketShareOneDaemon(t *testing.T) {
	w := workspace(t)
	w.Start().Kill()
	var pids [8]int
	var clients sync.WaitGroup
	for i := range pids {
		clients.Go(func() { pids[i] = answeredBy(t, connect(t, client.Options{Root: w.Root})) })
	}
	clients.Wait()
	for _, pid := range pids {
		if pid != pids[0] {
			t.Fatalf("answered by %v", pids)
		}
	}
}

func TestCallAfterTheDaemonWasKilled(t *testing.T) {
	w := workspace(t)
	d := w.Start()
	c := connect(t, client.Options{Root: w.Root})
	if pid := answeredBy(t, c); pid != d.PID {
		t.Fatalf("the running daemon %d is not used, but %d", d.PID, pid)
	}
	d.Kill()
	answeredBy(t, c)
}

func TestStrippedEnvironmentFindsTheSameDaemon(t *testing.T) {
	w := workspace(t)
	d := w.Start()
	t.Setenv("XDG_RUNTIME_DIR", "")
	c := connect(t, client.Options{Root: w.Root})
	if socket, err := c.Socket(t.Context()); err != nil || socket != d.Socket || answeredBy(t, c) != d.PID {
		t.Errorf("found %s (%v), want %s", socket, err, d.Socket)
	}
}

func TestOverlongRuntimeDirectory(t *testing.T) {
	w := workspace(t)
	t.Setenv("XDG_RUNTIME_DIR", filepath.Join(w.Run, strings.Repeat("long", 30)))
	answeredBy(t, connect(t, client.Options{Root: w.Root}))
}

func TestNewerBuildReplacesOlderOnce(t *testing.T) {
	w := workspace(t)
	older := client.Options{Root: w.Root}
	newer := client.Options{Root: w.Root, Daemon: script(t, `exec `+rtstest.Bin(t, "rtsd")+` "$@"`, time.Now().Add(time.Hour))}

	held := connect(t, older)
	first := answeredBy(t, held)
	second := answeredBy(t, connect(t, newer))
	if first == second {
		t.Fatal("the older daemon stays")
	}
	for _, c := range []*client.Client{held, connect(t, older), connect(t, newer), connect(t, older), connect(t, newer)} {
		if pid := answeredBy(t, c); pid != second {
			t.Fatalf("the daemon was restarted again: %d, then %d", second, pid)
		}
	}
}

func TestReplacedRootGetsANewDaemonAndDeletedRootAnError(t *testing.T) {
	w := workspace(t)
	c := connect(t, client.Options{Root: w.Root})
	first := answeredBy(t, c)
	w.Remove(".")
	w.Write("b.txt", "beacon\n")
	if answeredBy(t, c) == first {
		t.Error("the old daemon answers for the new directory")
	}
	w.Remove(".")
	for range 2 { // from the daemon, and then without one
		if _, err := client.Call(t.Context(), c, protocol.Status, protocol.StatusParams{}); protocol.CodeOf(err) != protocol.WorkspaceVanished {
			t.Errorf("got %v", err)
		}
	}
}

func TestStopFreesTheWorkspace(t *testing.T) {
	w := workspace(t)
	c := connect(t, client.Options{Root: w.Root})
	if err := c.Stop(t.Context()); !errors.Is(err, client.ErrNotRunning) {
		t.Errorf("Stop without a daemon gives %v", err)
	}
	answeredBy(t, c)
	if err := c.Stop(t.Context()); err != nil {
		t.Fatal(err)
	}
	if left, _ := filepath.Glob(w.Run + "/rts/*"); len(left) != 0 {
		t.Errorf("left behind: %v", left)
	}
	passive := connect(t, client.Options{Root: w.Root, NoStart: true})
	if _, err := client.Call(t.Context(), passive, protocol.Ping, protocol.Empty{}); !errors.Is(err, client.ErrNotRunning) {
		t.Errorf("NoStart gives %v", err)
	}
}

func TestCancelReturnsEvenIfTheDaemonIsFrozen(t *testing.T) {
	w := workspace(t)
	d := w.Start()
	c := connect(t, client.Options{Root: w.Root})
	answeredBy(t, c)
	if err := syscall.Kill(d.PID, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	rtstest.Await(t, "a call to go unanswered", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		_, err := client.Call(ctx, c, protocol.Status, protocol.StatusParams{})
		return errors.Is(err, context.DeadlineExceeded)
	})
	if err := syscall.Kill(d.PID, syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	if pid := answeredBy(t, c); pid != d.PID { // and not with the abandoned reply
		t.Errorf("answered by %d", pid)
	}
}

func TestMoreCallsAtOnceThanAConnectionTakes(t *testing.T) {
	c := connect(t, client.Options{Root: workspace(t).Root})
	var calls sync.WaitGroup
	for range 4 * protocol.MaxInFlight {
		calls.Go(func() { answeredBy(t, c) })
	}
	calls.Wait()
}

func TestFailureToStartSaysWhy(t *testing.T) {
	w := workspace(t)
	for _, c := range []struct{ variable, value, daemon, want string }{
		{variable: "PATH", value: w.Home, want: "go install"},
		{variable: "RTS_WATCH", value: "often", want: "auto or poll"},
		{variable: "RTS_WATCH", daemon: script(t, "exit 1", time.Now()), want: "to see why"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Setenv(c.variable, c.value)
			_, err := connect(t, client.Options{Root: w.Root, Daemon: c.daemon}).Socket(t.Context())
			if !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
