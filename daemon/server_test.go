package daemon

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"golang.org/x/sys/unix"

	"rts/internal/audit"
	"rts/internal/rtstest"
	"rts/internal/rundir"
	"rts/protocol"
	"rts/workspace"
)

func TestMain(m *testing.M) {
	// lumberjack has no way to end the goroutine that removes old files.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("gopkg.in/natefinch/lumberjack%2ev2.(*Logger).millRun"))
}

// A puppet is a real server in this process, on a real socket, whose
// Index.FindFiles does what its query says. That gives tests the requests that
// no real method can: one that runs until it is stopped, or panics.
type puppet struct {
	*Server
	t       *testing.T
	blocked chan struct{} // receives when a "block" starts running
	done    chan struct{} // closed when Serve has returned
}

func startPuppet(t *testing.T, options Options) *puppet {
	w := rtstest.New(t, rtstest.Files{"a.txt": "beacon\n"})
	w.Setenv()
	var err error
	if options.Paths, err = rundir.For(w.Root); err != nil {
		t.Fatal(err)
	}
	options.Worker, options.Log = []string{rtstest.Bin(t, "rtsd"), "--worker"}, audit.NewErrorLog(io.Discard, slog.LevelDebug)
	p := &puppet{t: t, blocked: make(chan struct{}, 1024), done: make(chan struct{})}
	if p.Server, err = Listen(options); err != nil {
		t.Fatal(err)
	}
	p.routes[protocol.FindFiles.Name] = query(protocol.FindFiles, p.obey)

	go func() {
		defer close(p.done)
		p.Serve(t.Context())
	}()
	t.Cleanup(func() {
		<-p.done
		for _, l := range []*ledger{p.arriving, p.pending, p.unsaved} {
			if l.total != 0 || len(l.byConn) != 0 {
				t.Errorf("%d bytes are still on a ledger of %d", l.total, l.capacity)
			}
		}
		if len(p.turns.openEnded.held)+len(p.turns.light.held)+len(p.turns.first.held)+len(p.turns.repeat.held)+len(p.peers) != 0 {
			t.Error("a turn or a peer is still held")
		}
	})
	return p
}

func (p *puppet) obey(ctx context.Context, _ *workspace.Snapshot, params protocol.FindFilesParams) (result protocol.FindFilesResult, err error) {
	switch order, argument, _ := strings.Cut(params.Query, " "); order {
	case "block":
		p.blocked <- struct{}{}
		<-ctx.Done()
		return result, nil // a result after the end of the context must not be believed
	case "panic":
		panic("as ordered")
	case "fault":
		page, err := unix.Mmap(-1, 0, os.Getpagesize(), unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
		if err != nil {
			return result, err
		}
		defer unix.Munmap(page) //nolint:errcheck // it was just mapped
		result.Truncated = page[0] == 0
	case "bytes":
		size, _ := strconv.Atoi(argument)
		result.Files = []protocol.File{{File: strings.Repeat("x", size)}}
	}
	return result, nil
}

func (p *puppet) dial() *rtstest.Conn { return rtstest.Dial(p.t, p.options.Paths.Socket) }

// awaitInFlight waits until other connections have that many requests.
func (p *puppet) awaitInFlight(want int) {
	p.t.Helper()
	conn := p.dial()
	defer conn.Close()
	rtstest.Await(p.t, fmt.Sprint(want, " requests in flight"), func() bool {
		var stats protocol.StatsResult
		return json.Unmarshal(conn.Ask("Daemon.Stats", "").Result, &stats) == nil && stats.InFlight == want+1
	})
}

func (l *ledger) held() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.total
}

func order(id int, what, members string) string {
	return rtstest.Request(strconv.Itoa(id), protocol.FindFiles.Name, `{"query":"`+what+`"}`, members)
}

func expect(t *testing.T, reply protocol.Reply, want protocol.Code) {
	t.Helper()
	if got := rtstest.Outcome(reply); got != want {
		t.Fatalf("got %q (%v), want %q", got, reply.Err, want)
	}
}

// outcomes reads n replies, and counts them by error code or else by result.
func outcomes(conn *rtstest.Conn, n int) string {
	counts := make(map[string]int)
	for range n {
		reply := conn.Receive()
		counts[string(rtstest.Outcome(reply))+string(reply.Result[:min(len(reply.Result), 19)])]++
	}
	return fmt.Sprint(counts)
}

// expectHangUp reads until the daemon closes the connection.
func expectHangUp(t *testing.T, conn *rtstest.Conn) {
	t.Helper()
	for {
		if _, err := conn.Line(); os.IsTimeout(err) {
			t.Fatal("the connection stays open")
		} else if err != nil {
			return
		}
	}
}

func TestEveryMethodHasARoute(t *testing.T) {
	table := routes()
	for _, spec := range protocol.Methods() {
		if table[spec.Name] == nil {
			t.Errorf("%s has no handler", spec.Name)
		}
	}
	if len(table) != len(protocol.Methods()) {
		t.Errorf("%d routes for %d methods", len(table), len(protocol.Methods()))
	}
}
