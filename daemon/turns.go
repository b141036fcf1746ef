package daemon

import (
	"context"
	"slices"
	"sync"
	"time"
)

// quantum is how long a query may hold a short turn.
const quantum = 50 * time.Millisecond

// turns bounds how many queries run at once, without letting slow ones shut out
// quick ones.
//
// A query takes a long turn if one is free, and keeps it to the end. Otherwise
// it takes a short turn, in which most queries finish. One that does not is
// stopped and starts afresh in a long turn, which is sound because queries only
// read. No connection may have all the long turns.
//
// Waiting queries go in order of arrival, each set back by what its connection's
// last query cost, times the queries that its process has outstanding. So a
// light client goes first, and a heavy one is delayed but never starved.
type turns struct {
	mu          sync.Mutex // guards both lanes and every share
	short, long lane
}

type lane struct {
	free    int
	perConn int
	held    map[*conn]int // no zero entries
	waiting []*waiter     // by due time
}

type waiter struct {
	conn    *conn
	due     time.Time
	granted chan struct{}
}

// A share is what turns remembers of a connection.
type share struct {
	// saved is how much less than a quantum its last query took. A new
	// connection has saved nothing.
	saved time.Duration
}

func newTurns(cores int) *turns {
	short, long := max(2, cores/2), 2+max(1, cores/2)
	return &turns{
		short: lane{free: short, perConn: short, held: make(map[*conn]int)},
		long:  lane{free: long, perConn: long - 1, held: make(map[*conn]int)},
	}
}

// run calls query in a turn. It may do so twice: then the first call's context
// was ended and its outcome is void.
func (t *turns) run(ctx context.Context, c *conn, query func(context.Context) error) error {
	c.peer.queries.Add(1)
	defer c.peer.queries.Add(-1)

	if !t.tryTake(&t.long, c) {
		if err := t.take(ctx, &t.short, c); err != nil {
			return err
		}
		if done, err := t.runShort(ctx, c, query); done {
			return err
		}
		if err := t.take(ctx, &t.long, c); err != nil {
			return err
		}
	}
	defer t.give(&t.long, c, time.Now())
	return query(ctx)
}

// runShort runs query in the short turn that c holds, and gives the turn back.
// If a long turn has come free by the end of the quantum, the query moves there.
func (t *turns) runShort(ctx context.Context, c *conn, query func(context.Context) error) (done bool, err error) {
	trial, stop := context.WithCancel(ctx)
	defer stop()
	start, holding, decided := time.Now(), &t.short, make(chan struct{})
	timer := time.AfterFunc(quantum, func() {
		defer close(decided)
		if t.tryTake(&t.long, c) {
			t.give(&t.short, c, start)
			holding = &t.long
		} else {
			stop()
		}
	})
	defer func() {
		if !timer.Stop() {
			<-decided
		}
		t.give(holding, c, start)
	}()
	err = query(trial)
	return trial.Err() == nil || ctx.Err() != nil, err
}

func (t *turns) tryTake(l *lane, c *conn) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return l.claim(c)
}

// take waits for a turn. The caller holds one if, and only if, it returns nil.
func (t *turns) take(ctx context.Context, l *lane, c *conn) error {
	t.mu.Lock()
	if l.claim(c) {
		t.mu.Unlock()
		return nil
	}
	setback := (quantum - c.share.saved) * time.Duration(c.peer.queries.Load())
	w := &waiter{conn: c, due: time.Now().Add(setback), granted: make(chan struct{})}
	at, _ := slices.BinarySearchFunc(l.waiting, w.due, func(w *waiter, due time.Time) int { return w.due.Compare(due) })
	l.waiting = slices.Insert(l.waiting, at, w)
	t.mu.Unlock()

	select {
	case <-w.granted:
		return nil
	case <-ctx.Done():
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if at := slices.Index(l.waiting, w); at >= 0 {
		l.waiting = slices.Delete(l.waiting, at, at+1)
	} else {
		l.release(c) // granted in the meantime
	}
	return ctx.Err()
}

func (t *turns) give(l *lane, c *conn, since time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	c.share.saved = max(0, quantum-time.Since(since))
	l.release(c)
}

func (l *lane) claim(c *conn) bool {
	if l.free == 0 || l.held[c] == l.perConn {
		return false
	}
	l.free--
	l.held[c]++
	return true
}

// release hands c's turn to the first waiter that may have it.
func (l *lane) release(c *conn) {
	l.free++
	if l.held[c]--; l.held[c] == 0 {
		delete(l.held, c)
	}
	l.waiting = slices.DeleteFunc(l.waiting, func(w *waiter) bool {
		granted := l.claim(w.conn)
		if granted {
			close(w.granted)
		}
		return granted
	})
}
