package worker

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"golang.org/x/sys/unix"

	"rts/internal/lang"
)

func TestWorkerHasNoAccess(t *testing.T) {
	if !seccomp.Supported() {
		t.Skip("the kernel has no seccomp")
	}
	file, socket := filepath.Join(t.TempDir(), "f"), filepath.Join(t.TempDir(), "s")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	pool := newPool(t, Options{})
	for _, request := range []string{"open " + file, "dial " + socket, "run", "signal"} {
		if _, err := pool.Structure(t.Context(), []byte(request)); err == nil || !strings.Contains(err.Error(), "not permitted") {
			t.Errorf("%s: %v", request, err)
		}
	}
}

func TestWorkerDumpsNoCore(t *testing.T) {
	limits, err := os.ReadFile("/proc/" + ask(t, newPool(t, Options{}), "pid") + "/limits")
	if err != nil || !regexp.MustCompile(`Max core file size +0 +0 `).Match(limits) {
		t.Errorf("%v\n%s", err, limits)
	}
}

// runsWhenIdle reports whether a thread of the process has the idle class.
func runsWhenIdle(pid string) bool {
	threads, _ := os.ReadDir("/proc/" + pid + "/task")
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name())
		if attr, err := unix.SchedGetAttr(id, 0); err == nil && attr.Policy == unix.SCHED_IDLE {
			return true
		}
	}
	return false
}

func TestOnlyBackgroundWorkersYield(t *testing.T) {
	pool := newPool(t, Options{})
	for _, priority := range []Priority{Background, Query} {
		file, err := pool.Facts(t.Context(), priority, lang.Go, "a.go", nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := runsWhenIdle(file.Imports[0].Name); got != (priority == Background) {
			t.Errorf("priority %d: idle class = %v", priority, got)
		}
	}
}

func TestRunawayJobYieldsToIndexing(t *testing.T) {
	pool := newPool(t, Options{JobTime: time.Second})
	pid := ask(t, pool, "pid")
	outcome := spin(t.Context(), pool, 1)
	await(func() bool { return runsWhenIdle(pid) || len(outcome) > 0 })
	if len(outcome) > 0 {
		t.Errorf("the job kept its priority until it ended with %v", <-outcome)
	}
}

func TestWorkerDiesWithAKilledDaemon(t *testing.T) {
	daemon := exec.Command(selfAs("daemon")[0], "daemon")
	out, _ := daemon.StdoutPipe()
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	var pid int
	if _, err := fmt.Fscan(out, &pid); err != nil {
		t.Fatal(err)
	}
	_ = daemon.Process.Kill()
	_ = daemon.Wait()
	await(func() bool {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return err != nil || strings.Contains(string(stat), ") Z ")
	})
}
