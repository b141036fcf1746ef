package daemon_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"rts/internal/rtstest"
	"rts/internal/testenv"
	"rts/protocol"
)

func beacons() rtstest.Files { return rtstest.Files{"a.go": "package a\n\nfunc beacon() {}\n"} }

func expectBeacon(t *testing.T, d *rtstest.Daemon) {
	t.Helper()
	if got := rtstest.Call(d, protocol.Grep, protocol.GrepParams{Text: "beacon"}); len(got.Matches) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestEverythingWrittenIsPrivateAndOutsideTheWorkspace(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, beacons())
	if status := d.WaitReady(); status.Root != d.Root || status.Files != 1 || !status.TextReady {
		t.Errorf("got %+v", status)
	}
	rtstest.Await(t, "the audit log", func() bool { return auditLog(d) != "" })
	for _, dir := range []string{d.Run, d.Home} {
		err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			want := fs.FileMode(0o600)
			if entry.IsDir() {
				want = 0o700
			}
			if info, err := entry.Info(); err == nil && info.Mode().Perm() != want {
				t.Errorf("%s has mode %v", path, info.Mode())
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
	if entries, _ := os.ReadDir(d.Root); len(entries) != 1 {
		t.Errorf("the workspace holds %v", entries)
	}
}

func TestACacheInsideTheWorkspaceIsNotSearched(t *testing.T) {
	t.Parallel()
	w := rtstest.New(t, beacons())
	w.Home = w.Root
	w.Env = append(w.Env, "HOME="+w.Home)
	d := w.Start()
	expectBeacon(t, d)
	rtstest.Await(t, "that query to be logged", func() bool { return strings.Contains(auditLog(d), "beacon") })
	expectBeacon(t, d)
	if status := d.WaitReady(); status.Files != 1 || len(status.Skipped) > 0 {
		t.Errorf("got %+v", status)
	}
}

func TestAnotherUserIsRefusedEvenThroughAnOpenSocket(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can act as another user")
	}
	d := rtstest.Start(t, beacons())
	for path := d.Socket; path != filepath.Dir(filepath.Dir(d.Run)); path = filepath.Dir(path) {
		if err := os.Chmod(path, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	cmd := d.Command(testenv.Tool(t, "socat"), "-t", "60", "-", "UNIX-CONNECT:"+d.Socket)
	cmd.Dir, cmd.Stdin = "/", strings.NewReader(rtstest.Request("1", "Daemon.Ping", "", "")+"\n")
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 54321, Gid: 54321}}
	if stdout, _, _ := d.Output(cmd); stdout != "" {
		t.Errorf("another user got %s", stdout)
	}
	rtstest.Await(t, "the refusal to be logged", func() bool { return strings.Contains(d.Log(), "uid=54321") })
}

func TestSecondDaemonIsRefused(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, beacons())
	if _, stderr, status := d.Output(d.Command("rtsd")); status != 1 || !strings.Contains(stderr, "already serves") {
		t.Errorf("status %d: %s", status, stderr)
	}
	expectBeacon(t, d)
}

func TestEveryWayToStopIsClean(t *testing.T) {
	for name, stop := range map[string]func(*rtstest.Daemon){
		"SIGTERM":        (*rtstest.Daemon).Stop,
		"shutdown":       func(d *rtstest.Daemon) { rtstest.Call(d, protocol.Shutdown, protocol.Empty{}) },
		"idle":           func(d *rtstest.Daemon) { d.Client.Close() },
		"socket deleted": func(d *rtstest.Daemon) { d.Remove(d.Socket) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			idle := "0"
			if name == "idle" {
				idle = "2s"
			}
			d := rtstest.New(t, beacons()).Start("--idle-timeout", idle)
			expectBeacon(t, d)
			stop(d)
			d.Wait()
			if _, err := os.Lstat(d.Socket); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("the socket is left: %v", err)
			}
			expectBeacon(t, d.Start())
		})
	}
}

func TestVanishedRootIsReportedAndEndsTheDaemon(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, beacons())
	expectBeacon(t, d)
	d.Rename(d.Root, d.Root+".old")
	d.Write("a.go", "package replaced\n")
	for method, params := range map[string]string{"Workspace.Status": "", "Index.Grep": `{"text":"package"}`} {
		if reply := d.Dial().Ask(method, params); rtstest.Outcome(reply) != protocol.WorkspaceVanished {
			t.Errorf("%s: got %s, %v", method, reply.Result, reply.Err)
		}
	}
	d.Wait()
}

func TestUnusableCacheCostsNoAnswer(t *testing.T) {
	t.Parallel()
	w := rtstest.New(t, beacons())
	w.Write(w.Home+"/.cache", "a file, so that not even root can write below it")
	d := w.Start()
	d.WaitReady()
	expectBeacon(t, d)
}

func TestBadInvocationSaysWhatToChange(t *testing.T) {
	t.Parallel()
	w := rtstest.New(t, nil)
	for args, want := range map[string]string{
		"--watch often":       "auto or poll",
		"--idle-timeout soon": "such as 90s",
		"--nonsense":          "--nonsense",
		"somewhere":           "--workspace",
		"--workspace missing": "no such file",
		"":                    "--workspace DIR",
	} {
		cmd := w.Command("rtsd", strings.Fields(args)...)
		cmd.Dir = w.Home
		if _, stderr, status := w.Output(cmd); status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("rtsd %s: status %d: %s", args, status, stderr)
		}
	}
}
