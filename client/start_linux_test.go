package client_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"rts/client"
	"rts/internal/rtstest"
	"rts/internal/testenv"
)

func TestDaemonInheritsNoPipeNoTokenAndDumpsNoCore(t *testing.T) {
	w := workspace(t)
	t.Setenv("SOME_API_TOKEN", "hunter2")
	end, held, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer end.Close()
	leaked, err := syscall.Dup(int(held.Fd())) // not close-on-exec, as a careless host leaves it
	if err != nil {
		t.Fatal(err)
	}
	held.Close()
	pid := answeredBy(t, connect(t, client.Options{Root: w.Root}))
	syscall.Close(leaked)
	_ = end.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(end); err != nil {
		t.Errorf("the daemon holds the pipe: %v", err)
	}

	proc := func(name string) string {
		text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	for fd := range 3 {
		if target, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", pid, fd)); target != os.DevNull {
			t.Errorf("descriptor %d is %s", fd, target)
		}
	}
	if strings.Contains(proc("environ"), "hunter2") {
		t.Error("the daemon has the client's environment")
	}
	if !regexp.MustCompile(`Max core file size +0 +0 `).MatchString(proc("limits")) || proc("coredump_filter") != "00000000\n" {
		t.Errorf("core dumps are allowed:\n%s%s", proc("limits"), proc("coredump_filter"))
	}
}

// strace plays the sandbox, by failing one system call.
func TestForbiddenSocketIsNamedAsSuch(t *testing.T) {
	for _, call := range []string{"socket", "connect", "bind"} {
		w := rtstest.New(t, nil)
		cmd := w.Command(testenv.Tool(t, "strace"), "-f", "-o", os.DevNull, "-e", "inject="+call+":error=EPERM", rtstest.Bin(t, "rts"), "socket")
		if _, stderr, status := w.Output(cmd); status != 2 || !strings.Contains(stderr, "sandbox") {
			t.Errorf("without %s: status %d: %s", call, status, stderr)
		}
	}
}

func TestUserWithoutPasswdEntryOrHome(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as another user")
	}
	w := rtstest.New(t, rtstest.Files{"a.txt": "beacon\n"})
	if _, stderr, status := w.Output(w.Command("chown", "-R", "54321", filepath.Dir(w.Root))); status != 0 {
		t.Fatal(stderr)
	}
	cmd := w.Command("sh", "-c", "unset HOME XDG_RUNTIME_DIR; rts grep beacon; rts stop >&2")
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 54321, Gid: 54321}}
	if stdout, stderr, _ := w.Output(cmd); !strings.Contains(stdout, "beacon") {
		t.Errorf("got %q: %s", stdout, stderr)
	}
}
