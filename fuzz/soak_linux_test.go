package fuzz

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"rts/internal/rtstest"
	"rts/protocol"
)

var soakTime = flag.Duration("soak", 0, "run TestSoak for this long")

// TestSoak loads a daemon from 64 unruly connections while files change, and
// holds it to right answers, bounded memory, no leak, and quick service for one
// well-behaved client.
func TestSoak(t *testing.T) {
	if *soakTime == 0 {
		t.Skip("run with -soak 5m")
	}
	w := rtstest.New(t, rtstest.Files{"noise.txt": noise(1 << 20), "beacon.txt": "soak_beacon\n"})
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	for _, dir := range []string{"go", "net", "runtime"} {
		if err == nil {
			err = os.CopyFS(w.Path(dir), os.DirFS(filepath.Join(strings.TrimSpace(string(goroot)), "src", dir)))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	d := w.Start()
	d.WaitReady()
	var before holdings
	rtstest.Await(t, "the idle workers to exit", func() bool {
		before = holdingsOf(d)
		return before.children == 0
	})

	ctx, cancel := context.WithTimeout(t.Context(), *soakTime)
	defer cancel()
	s := &soak{t: t, socket: d.Socket, outcomes: make(map[protocol.Code]int), filler: []byte(strings.Repeat("x", protocol.MaxMessage+1))}
	var load sync.WaitGroup
	for seed := range uint64(64) {
		load.Go(func() {
			for random := rand.New(rand.NewPCG(seed, 0)); ctx.Err() == nil; {
				s.misbehave(ctx, random)
			}
		})
	}

	// The well-behaved client looks for what it has just written.
	var latencies []time.Duration
	pace := time.Tick(10 * time.Millisecond)
	for round := 0; ctx.Err() == nil; round++ {
		<-pace
		path, word := fmt.Sprintf("edits/%d.go", round%50), fmt.Sprintf("edit_%d_end", round)
		d.Write(path, "package edits\n\nvar "+word+" int\n")
		start := time.Now()
		found, err := rtstest.Try(d, protocol.Grep, protocol.GrepParams{Text: word})
		latencies = append(latencies, time.Since(start))
		if err != nil || len(found.Matches) != 1 || found.Matches[0].File != path {
			t.Errorf("%s: got %+v, %v", word, found, err)
		}
	}
	load.Wait()

	slices.Sort(latencies)
	median, p99 := latencies[len(latencies)/2], latencies[len(latencies)*99/100]
	peak := peakMegabytes(d.PID)
	t.Logf("well-behaved grep: %d calls, median %v, p99 %v, slowest %v; daemon's peak RSS %d MB", len(latencies), median, p99, slices.Max(latencies), peak)
	for _, code := range slices.Sorted(maps.Keys(s.outcomes)) {
		t.Logf("%8d %s", s.outcomes[code], code)
	}
	if p99 > 100*time.Millisecond || peak > 512 {
		t.Error("want p99 under 100 ms and the daemon under 512 MB")
	}
	var after holdings
	defer func() { t.Logf("held before: %+v; after: %+v", before, after) }()
	rtstest.Await(t, "the daemon to let go", func() bool {
		after = holdingsOf(d)
		return after.goroutines <= before.goroutines && after.descriptors <= before.descriptors && after.children == 0
	})
}

// holdings are what a daemon could leak. The descriptors leave out the one that
// each segment keeps while it is part of the index, as the edits add segments.
type holdings struct{ goroutines, descriptors, children int }

func holdingsOf(d *rtstest.Daemon) (h holdings) {
	h.goroutines = rtstest.Call(d, protocol.Stats, protocol.Empty{}).Goroutines
	segments, _ := filepath.Glob(d.Home + "/.cache/rts/*/index/*")
	descriptors, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", d.PID))
	h.descriptors = len(descriptors) - len(segments)
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range statuses {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), fmt.Sprintf("\nPPid:\t%d\n", d.PID)) {
			h.children++
		}
	}
	return h
}

func peakMegabytes(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes * 1024 / 1e6
}

type soak struct {
	t      *testing.T
	socket string
	filler []byte

	mu       sync.Mutex
	outcomes map[protocol.Code]int
}

// misbehave uses one connection for one kind of load.
func (s *soak) misbehave(ctx context.Context, random *rand.Rand) {
	conn, err := net.Dial("unix", s.socket)
	if err != nil {
		s.t.Error(err)
		return
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	grep := func(id, params, members string) []byte {
		return []byte(rtstest.Request(id, "Index.Grep", params, members) + "\n")
	}
	good := grep(`"good"`, `{"text":"soak_beacon"}`, "")
	regexBomb := toJSON(protocol.GrepParams{Text: regexBombs().Example(random.IntN(1000)), Regex: true})
	everything := grep("1", `{"text":"e","limit":100000}`, `"deadline_ms":3000`)
	var parts net.Buffers
	replies := 1
	switch random.IntN(10) {
	case 0:
		parts = net.Buffers{s.filler, []byte("\n")}
	case 1:
		parts = net.Buffers{[]byte(`{"jsonrpc":"2.0","id":1,"method":"Buffer.Set","params":{"file":"b.txt","text":"`), s.filler[200:], []byte("\"}}\n")}
	case 2:
		parts, replies = slices.Repeat(net.Buffers{grep("1", regexBomb, `"deadline_ms":2000`)}, 15), 15
	case 3:
		parts = net.Buffers{grep("1", toJSON(structuralBombs().Example(random.IntN(1000))), `"deadline_ms":2000`)}
	case 4:
		id := fmt.Sprintf(`"cancel_id":"%d"`, random.Int())
		parts, replies = net.Buffers{grep("1", regexBomb, id), []byte(rtstest.Request("2", "Daemon.Cancel", "{"+id+"}", "") + "\n")}, 2
	case 5:
		parts = net.Buffers{everything}
	case 6: // never reads
		parts, replies = slices.Repeat(net.Buffers{everything}, 8), 0
	case 7: // stops in mid-message
		parts, replies = net.Buffers{grep("1", regexBomb, ""), s.filler[:random.IntN(protocol.MaxMessage)]}, 0
	default:
		parts, replies = slices.Repeat(net.Buffers{good}, 15), 15
	}
	if replies == 0 {
		_ = conn.SetDeadline(time.Now().Add(3 * time.Second))
		_, _ = parts.WriteTo(conn)
		select {
		case <-ctx.Done():
		case <-time.After(time.Duration(random.IntN(3000)) * time.Millisecond):
		}
		return
	}
	parts = append(parts, good)
	_, _ = parts.WriteTo(conn) // a failure shows in the replies
	// Long replies are skipped, not held, so that this process stays out of the timings.
	lines := bufio.NewReaderSize(conn, 64<<10)
	for range replies + 1 {
		line, err := lines.ReadSlice('\n')
		long := errors.Is(err, bufio.ErrBufferFull)
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = lines.ReadSlice('\n')
		}
		switch {
		case err != nil:
			s.count("disconnected")
			return
		case long:
			s.count("ok, over 64 KiB")
		default:
			s.check(line[:len(line)-1])
		}
	}
}

func (s *soak) check(line []byte) {
	reply, err := protocol.ParseReply(line)
	outcome := rtstest.Outcome(reply)
	if string(reply.ID) == `"good"` {
		var found protocol.GrepResult
		if json.Unmarshal(reply.Result, &found) != nil || len(found.Matches) != 1 || found.Matches[0].File != "beacon.txt" {
			s.t.Errorf("a good request gets %s", line)
		}
	}
	if err != nil || outcome == protocol.InternalError {
		s.t.Errorf("got %.200s (%v)", line, err)
	}
	if outcome == "" {
		outcome = "ok"
	}
	s.count(outcome)
}

func (s *soak) count(outcome protocol.Code) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outcomes[outcome]++
}
