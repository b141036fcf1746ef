package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"rts/internal/facts"
	"rts/internal/lang"
)

// TestMain lets the test binary play a worker, and a daemon that owns one.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "worker":
		if err := Serve(Handler{Facts: describe, Structure: obey}); err != nil {
			os.Exit(1)
		}
	case "daemon":
		pool := NewPool(Options{Command: selfAs("worker"), JobTime: time.Minute})
		pid, _ := pool.Structure(context.Background(), []byte("pid"))
		fmt.Println(string(pid))
		_, _ = pool.Structure(context.Background(), []byte("spin"))
	default:
		m.Run()
	}
}

func selfAs(role string) []string {
	self, _ := os.Executable()
	return []string{self, role}
}

// describe reports what it was given, and the worker's pid.
func describe(id lang.ID, path string, text []byte) (*facts.File, error) {
	return &facts.File{
		Package: fmt.Sprintf("%s %s %s", id, path, text),
		Imports: []facts.Import{{Name: strconv.Itoa(os.Getpid())}},
	}, nil
}

// obey misbehaves as it is told to.
func obey(request []byte) ([]byte, error) {
	verb, object, _ := bytes.Cut(request, []byte(" "))
	switch string(verb) {
	case "pid":
		return []byte(strconv.Itoa(os.Getpid())), nil
	case "environment":
		return []byte(strings.Join(os.Environ(), " ")), nil
	case "fail":
		return nil, errors.New(string(object))
	case "crash":
		panic("told to")
	case "spin":
		for {
			runtime.Gosched()
		}
	case "grow":
		for range 64 {
			block, err := unix.Mmap(-1, 0, memoryCap/16, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
			if err != nil {
				panic(err)
			}
			if runtime.GOOS != "linux" {
				clear(block) // there, only resident memory counts
			}
		}
	case "threads":
		var parked sync.WaitGroup
		for range 8 {
			parked.Add(1)
			go func() { runtime.LockOSThread(); parked.Done(); select {} }()
		}
		parked.Wait()
	case "open":
		return os.ReadFile(string(object))
	case "dial":
		_, err := net.Dial("unix", string(object))
		return nil, err
	case "run":
		return nil, exec.Command(os.Args[0], "worker").Start()
	case "signal":
		return nil, unix.Kill(os.Getppid(), 0)
	}
	return object, nil
}

func newPool(t testing.TB, options Options) *Pool {
	options.Command = selfAs("worker")
	pool := NewPool(options)
	t.Cleanup(pool.Close)
	return pool
}

func ask(t testing.TB, pool *Pool, request string) string {
	t.Helper()
	reply, err := pool.Structure(t.Context(), []byte(request))
	if err != nil {
		t.Fatalf("%.20s: %v", request, err)
	}
	return string(reply)
}

// await returns once done does. The test's own time limit bounds it.
func await(done func() bool) {
	for tick := time.Tick(time.Millisecond); !done(); {
		<-tick
	}
}

// spin holds every core's place with runaway jobs, and returns their outcomes.
func spin(ctx context.Context, pool *Pool, jobs int) <-chan error {
	outcomes := make(chan error, jobs)
	for range jobs {
		go func() {
			_, err := pool.Structure(ctx, []byte("spin"))
			outcomes <- err
		}()
	}
	await(func() bool { return pool.Workers() >= min(jobs, pool.options.Cores) })
	return outcomes
}

func TestRoundTrip(t *testing.T) {
	pool := newPool(t, Options{})
	if pool.Workers() != 0 {
		t.Error("a worker started before any job")
	}
	file, err := pool.Facts(t.Context(), Query, lang.Go, "a/b.go", []byte("x\x00y"))
	if err != nil || file.Package != "go a/b.go x\x00y" {
		t.Errorf("Facts = %+v, %v", file, err)
	}
	large := strings.Repeat("0123456789", 500_000)
	if ask(t, pool, "echo "+large) != large {
		t.Error("a large message came back changed")
	}
	if _, err := pool.Structure(t.Context(), []byte("fail why")); err == nil || err.Error() != "why" {
		t.Errorf("a handler's error came back as %v", err)
	}
	ask(t, pool, "threads")
	if pid := ask(t, pool, "pid"); pid != file.Imports[0].Name {
		t.Errorf("worker %s was replaced by %s", file.Imports[0].Name, pid)
	}
}

func TestEnvironmentIsNotInherited(t *testing.T) {
	t.Setenv("RTS_TEST_TOKEN", "x")
	if env := ask(t, newPool(t, Options{}), "environment"); strings.Contains(env, "RTS_TEST_TOKEN") {
		t.Errorf("environment = %s", env)
	}
}

func TestFaultsKillOnlyTheWorker(t *testing.T) {
	pool := newPool(t, Options{JobTime: 200 * time.Millisecond})
	for _, fault := range []string{"crash", "grow", "spin"} {
		_, err := pool.Structure(t.Context(), []byte(fault))
		if !errors.Is(err, ErrKilled) || errors.Is(err, ErrOvertime) != (fault == "spin") || errors.Is(err, ErrCrashed) == (fault == "spin") {
			t.Errorf("%s: %v", fault, err)
		}
		await(func() bool { return pool.Workers() == 0 })
		ask(t, pool, "pid")
	}
}

func TestJobIsNotBlamedForAWorkerThatDiedIdle(t *testing.T) {
	pool := newPool(t, Options{})
	pid, _ := strconv.Atoi(ask(t, pool, "pid"))
	if err := unix.Kill(pid, unix.SIGKILL); err != nil {
		t.Fatal(err)
	}
	ask(t, pool, "pid")
}

func TestJobIsNotBlamedForAWorkerThatCannotStart(t *testing.T) {
	for _, command := range [][]string{nil, {"/no/such/program"}, {"true"}} {
		pool := NewPool(Options{Command: command})
		if _, err := pool.Structure(t.Context(), nil); err == nil || errors.Is(err, ErrKilled) {
			t.Errorf("%q: %v", command, err)
		}
		pool.Close()
	}
}

func TestCancelKillsTheWork(t *testing.T) {
	pool := newPool(t, Options{Cores: 1, JobTime: time.Hour})
	ctx, cancel := context.WithCancel(t.Context())
	outcomes := spin(ctx, pool, 2) // one runs and one waits
	cancel()
	for range 2 {
		if err := <-outcomes; !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
	await(func() bool { return pool.Workers() == 0 })
	ask(t, pool, "pid")
}

func TestRunawayClientLeavesOthersRunning(t *testing.T) {
	pool := newPool(t, Options{Cores: 2, JobTime: time.Hour})
	runaway := WithClient(t.Context())
	outcomes := spin(runaway, pool, 16)
	if _, err := pool.Structure(WithClient(t.Context()), []byte("pid")); err != nil {
		t.Errorf("another client: %v", err)
	}
	if _, err := pool.Facts(runaway, Query, lang.Go, "a.go", nil); err != nil {
		t.Errorf("the same client's look-up: %v", err)
	}
	if n := pool.Workers(); n != 3 {
		t.Errorf("%d workers, want two for the runaway and one spare", n)
	}
	pool.Close()
	for range 16 {
		if err := <-outcomes; !errors.Is(err, ErrClosed) {
			t.Errorf("after Close: %v", err)
		}
	}
	if n := pool.Workers(); n != 0 {
		t.Errorf("%d workers outlived Close", n)
	}
}

func TestIdleWorkersExit(t *testing.T) {
	pool := newPool(t, Options{Idle: time.Millisecond})
	pid, _ := strconv.Atoi(ask(t, pool, "pid"))
	await(func() bool { return pool.Workers() == 0 })
	if err := unix.Kill(pid, 0); !errors.Is(err, unix.ESRCH) {
		t.Errorf("the process is still there: %v", err)
	}
}

func TestGateServesTheSmallestHolderFirst(t *testing.T) {
	g := newGate(3, 0)
	greedy, modest := sharer{client: new(client)}, sharer{client: new(client)}
	for range 3 {
		_ = g.enter(t.Context(), greedy)
	}
	admitted := make(chan sharer, 2)
	for i, who := range []sharer{greedy, modest} {
		go func() {
			if g.enter(t.Context(), who) == nil {
				admitted <- who
			}
		}()
		await(func() bool {
			g.mu.Lock()
			defer g.mu.Unlock()
			return len(g.waiting) == i+1
		})
	}
	g.leave(greedy)
	if <-admitted != modest {
		t.Error("the place went to the client that held two")
	}
}

func BenchmarkRoundTrip(b *testing.B) {
	pool, request := newPool(b, Options{}), "pid "+strings.Repeat("x", 10_000)
	for b.Loop() {
		ask(b, pool, request)
	}
}
