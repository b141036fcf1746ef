package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"rts/internal/rtstest"
	"rts/protocol"
)

func TestSlowQueriesOnManyConnectionsDoNotShutOutQuickOnes(t *testing.T) {
	p := startPuppet(t, Options{})
	good := p.dial()
	expect(t, good.Ask(protocol.FindFiles.Name, ""), "")

	var greedy []*rtstest.Conn
	for range 32 {
		conn := p.dial()
		for id := range protocol.MaxInFlight {
			conn.Send(order(id, "block", ""))
		}
		greedy = append(greedy, conn)
	}
	p.awaitInFlight(32 * protocol.MaxInFlight)
	for range 3 {
		expect(t, good.Ask(protocol.FindFiles.Name, ""), "")
	}
	// Had the quick ones queued behind the slow, every slow one would have started.
	if started := len(p.blocked); started > 256 {
		t.Errorf("%d slow queries went before the quick ones", started)
	}
	for _, conn := range greedy {
		conn.Close()
	}
	p.awaitInFlight(0)
}

func TestTurnsBoundWhatRunsAtOnce(t *testing.T) {
	turns, process := newTurns(2), &peer{}
	const queries, most = 20, 6
	var running atomic.Int64
	proceed, finished := make(chan struct{}), make(chan error)
	for range queries {
		go func() {
			finished <- turns.run(t.Context(), &conn{peer: process}, func(context.Context) error {
				defer running.Add(-1)
				if running.Add(1) > most {
					t.Errorf("more than %d queries run at once", most)
				}
				<-proceed
				return nil
			})
		}()
	}
	rtstest.Await(t, "every query to run or wait", func() bool {
		turns.mu.Lock()
		defer turns.mu.Unlock()
		return int(running.Load())+len(turns.waiting) == queries
	})
	close(proceed)
	for range queries {
		if err := <-finished; err != nil {
			t.Error(err)
		}
	}
}

func TestOneConnectionCannotTakeEveryOpenEndedTurn(t *testing.T) {
	turns, greedy := newTurns(2), &conn{}
	for turns.claim(greedy, &turns.first) != nil {
		continue
	}
	if turns.claim(&conn{}, &turns.first) != &turns.openEnded {
		t.Error("no open-ended turn is left for another connection")
	}
}

func TestQueryOfMiddlingLengthFinishesAmongEndlessOnes(t *testing.T) {
	turns, greedy := newTurns(2), &peer{}
	ctx, stop := context.WithCancel(t.Context())
	var endless sync.WaitGroup
	defer endless.Wait()
	defer stop()
	for range 6 {
		endless.Go(func() {
			_ = turns.run(ctx, &conn{peer: greedy}, func(ctx context.Context) error {
				<-ctx.Done()
				return nil
			})
		})
	}
	rtstest.Await(t, "the endless queries", func() bool { return greedy.queries.Load() == 6 })

	attempts := 0
	err := turns.run(ctx, &conn{peer: &peer{}}, func(ctx context.Context) error {
		if attempts++; attempts > 1 {
			return nil
		}
		// The first trial outlasts its time, and then another query wants the turn.
		for range 2 {
			endless.Go(func() {
				_ = turns.run(t.Context(), &conn{peer: &peer{}}, func(context.Context) error { <-ctx.Done(); return nil })
			})
		}
		<-ctx.Done()
		return ctx.Err()
	})
	if err != nil || attempts != 2 {
		t.Errorf("got %v after %d attempts, want success at the second", err, attempts)
	}
}

// connOf returns a connection without a socket, to a daemon that is an hour old.
func connOf(t *testing.T, process *peer) *conn {
	c := &conn{server: &Server{started: time.Now().Add(-time.Hour)}, peer: process}
	c.ctx, c.cancel = context.WithCancel(t.Context())
	c.link = &link{conn: c, socket: &net.UnixConn{}}
	return c
}

func TestAStalledConnectionGivesWayOnlyIfThatMakesRoom(t *testing.T) {
	l, stalled, greedy := newLedger(30), connOf(t, &peer{}), connOf(t, &peer{})
	stalled.link.writingSince.Store(1)
	if err := errors.Join(l.take(stalled, 10), l.take(greedy, 20)); err != nil {
		t.Fatal(err)
	}
	if err := l.take(greedy, 1); protocol.CodeOf(err) != protocol.Busy || stalled.ctx.Err() != nil {
		t.Errorf("a process over its share gets %v, and the stalled connection %v", err, stalled.ctx.Err())
	}
	if err := l.take(connOf(t, &peer{}), 1); err != nil || stalled.ctx.Err() == nil {
		t.Errorf("a third process gets %v, and the stalled connection %v", err, stalled.ctx.Err())
	}
}

func TestLedgerLeavesRoomForASecondProcess(t *testing.T) {
	l, greedy := newLedger(30), &peer{}
	for l.take(connOf(t, greedy), 1) == nil {
		continue
	}
	other := connOf(t, &peer{})
	if err := l.take(other, 10); err != nil || l.held() != 30 {
		t.Errorf("a second process gets %v, with %d held", err, l.held())
	}
	if err := l.take(other, 1); protocol.CodeOf(err) != protocol.Busy {
		t.Errorf("a full ledger gives %v", err)
	}
}

func TestSmallMessagesCountWhenTheyPileUp(t *testing.T) {
	server := &Server{pending: newLedger(maxPendingBytes)}
	c := &call{conn: &conn{server: server, peer: &peer{}}}
	for unsent, want := range []int{1: 0, 2: smallMessage} {
		c.conn.unsent.Store(int64(unsent))
		if err := c.charge(smallMessage); err != nil || server.pending.total != want {
			t.Errorf("with %d unanswered, %d bytes are charged, want %d (%v)", unsent, server.pending.total, want, err)
		}
	}
}

func TestClientThatNeverReadsBlocksNobody(t *testing.T) {
	p := startPuppet(t, Options{})
	deaf := p.dial()
	for id := range protocol.MaxInFlight {
		deaf.Send(order(id, "bytes 15000000", ""))
	}
	other := p.dial()
	rtstest.Await(t, "the replies to be made", func() bool { return p.routes[protocol.FindFiles.Name].latency.summary().Calls == protocol.MaxInFlight })
	if held := p.pending.held(); held > maxPendingBytes {
		t.Errorf("%d bytes are held for it", held)
	}
	other.Send(order(1, "bytes 1000000", ""))
	expect(t, other.Receive(), "")

	// When its memory is needed, it has to give way.
	rtstest.Await(t, "room for a large reply", func() bool {
		other.Send(order(2, "bytes 15000000", ""))
		return other.Receive().Err == nil
	})
	expectHangUp(t, deaf)
}

func TestSlowReaderTimesOut(t *testing.T) {
	p := startPuppet(t, Options{Stall: 30 * time.Millisecond})
	p.dial().Send(order(1, "bytes 4000000", ""), order(2, "block", ""))
	<-p.blocked
	p.awaitInFlight(0)
}

func TestHalfSentMessageTimesOutButSilenceDoesNot(t *testing.T) {
	p := startPuppet(t, Options{Stall: 100 * time.Millisecond})
	silent := p.dial()
	expect(t, silent.Ask("Daemon.Ping", ""), "")
	for _, size := range []int{10, 1 << 20} {
		conn := p.dial()
		if _, err := conn.Write([]byte(strings.Repeat("[", size))); err != nil {
			t.Fatal(err)
		}
		expectHangUp(t, conn)
	}
	expect(t, silent.Ask("Daemon.Ping", ""), "")
}

func TestManyLongLinesAtOnceAreAllServedInBoundedMemory(t *testing.T) {
	p := startPuppet(t, Options{})
	line := []byte(rtstest.Request("1", "Daemon.Ping", "{"+strings.Repeat(" ", 1<<20)+"}", "") + "\n")
	var conns []*rtstest.Conn
	for range 24 {
		conn := p.dial()
		conns = append(conns, conn)
		go conn.Write(line) //nolint:errcheck // the reply shows it
	}
	for _, conn := range conns {
		expect(t, conn.Receive(), "")
		if held := p.arriving.held(); held > maxArrivingBytes {
			t.Fatalf("%d bytes are held", held)
		}
	}
}

func TestConnectionsAreBounded(t *testing.T) {
	p := startPuppet(t, Options{})
	var last *rtstest.Conn
	for range maxConnectionsPerPeer {
		last = p.dial()
	}
	refused := p.dial()
	expect(t, refused.Receive(), protocol.Busy)
	expectHangUp(t, refused)

	var stats protocol.StatsResult
	if err := json.Unmarshal(last.Ask("Daemon.Stats", "").Result, &stats); err != nil || stats.Connections != maxConnectionsPerPeer {
		t.Errorf("%d connections (%v)", stats.Connections, err)
	}
}

func TestBuffersAreBoundedAndGoWithTheirConnection(t *testing.T) {
	p := startPuppet(t, Options{})
	set := func(conn *rtstest.Conn, file, size int) protocol.Reply {
		return conn.Ask("Buffer.Set", fmt.Sprintf(`{"file":"%d.txt","text":"%s"}`, file, strings.Repeat("x", size)))
	}
	many := p.dial()
	for file := range protocol.MaxBuffers {
		expect(t, set(many, file, 0), "")
	}
	expect(t, set(many, protocol.MaxBuffers, 0), protocol.InvalidParams)
	expect(t, set(many, 0, 0), "") // replacing one is no growth

	const quarter = protocol.MaxBufferBytes / 4
	large := p.dial()
	for file := range 4 {
		expect(t, set(large, file, quarter), "")
	}
	expect(t, set(large, 4, 1), protocol.InvalidParams)
	expect(t, set(many, 0, 1), protocol.Busy) // this process has its share
	large.Close()
	rtstest.Await(t, "the buffers to go", func() bool { return p.unsaved.held() == 0 })
}

func TestHistogramPercentiles(t *testing.T) {
	var h histogram
	for micros := 1; micros <= 1000; micros++ {
		h.record(time.Duration(micros)*time.Microsecond, micros%100 == 0)
	}
	want := protocol.MethodStats{Calls: 1000, Errors: 10, P50Micros: 511, P90Micros: 1023, P99Micros: 1023}
	if got := h.summary(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for micros := int64(0); micros < 1<<40; micros += micros/7 + 1 {
		if top := ceiling(bucket(uint64(micros))); top < micros || top > micros+micros/4 {
			t.Fatalf("%d µs is reported as %d", micros, top)
		}
	}
}
