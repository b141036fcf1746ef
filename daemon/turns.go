package daemon

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// quantum is how long a query's first trial is safe from being stopped.
	quantum = 50 * time.Millisecond
	// recheck is how often a trial past its time looks for others that wait.
	recheck = 5 * time.Millisecond
)

// turns bounds how many queries run at once, without letting slow ones shut out
// quicker ones.
//
// A query takes an open-ended turn whenever one is free, and keeps it to the
// end. Otherwise it runs on trial, and most finish there. A trial that is past
// its time while others wait is stopped, and the query starts afresh with four
// times as long; that is sound because queries only read. Repeat trials have
// turns of their own, so they never hold up first ones. So has the only query of
// a light client: one that has nothing else running, or whose queries are cheap.
//
// Waiting queries go in order of arrival, each set back by what it is likely to
// cost, times the queries that its process has outstanding. So a light client
// goes first, and a heavy one is delayed but never starved.
type turns struct {
	crowded atomic.Bool // set when a trial is stopped for the sake of others

	mu                              sync.Mutex // guards the rest, and each conn's cost
	openEnded, light, first, repeat lane
	waiting                         []*waiter // by due time
}

// A lane is a number of turns of one kind.
type lane struct {
	free    int
	perConn int
	held    map[*conn]int // no zero entries
}

type waiter struct {
	conn    *conn
	trials  *lane // where it would run if no open-ended turn is free
	due     time.Time
	granted chan *lane
}

func newTurns(cores int) *turns {
	n := max(1, cores/4)
	return &turns{
		// No connection may have all the open-ended turns.
		openEnded: lane{free: n + 1, perConn: n, held: make(map[*conn]int)},
		light:     lane{free: n + 1, perConn: 1, held: make(map[*conn]int)},
		first:     lane{free: n, perConn: n, held: make(map[*conn]int)},
		repeat:    lane{free: n, perConn: n, held: make(map[*conn]int)},
	}
}

// run calls query in a turn. It may do so again: then the earlier call's context
// was ended, and its outcome is void.
func (t *turns) run(ctx context.Context, c *conn, query func(context.Context) error) error {
	c.peer.queries.Add(1)
	defer c.peer.queries.Add(-1)

	trials, quanta := &t.first, time.Duration(1)
	if t.isLight(c) {
		trials, quanta = &t.light, 4 // on a busy machine even a cheap query can take a quantum
	}
	for ; ; trials, quanta = &t.repeat, 4*quanta {
		held, err := t.take(ctx, c, trials, quanta)
		if err != nil {
			return err
		}
		if trials != &t.light {
			awaitCollector()
		}
		if stopped, err := t.use(ctx, c, held, quanta*quantum, query); !stopped {
			return err
		}
		t.crowded.Store(true)
	}
}

func (t *turns) isLight(c *conn) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return c.peer.queries.Load() == 1 || c.inFlight.Load() == 1 && c.likelyCost() < quantum
}

// likelyCost is at most a quantum, as it is for a new connection.
func (c *conn) likelyCost() time.Duration { return min(cmp.Or(c.cost, quantum), quantum) }

// take waits for a turn, and returns the lane that it is in.
func (t *turns) take(ctx context.Context, c *conn, trials *lane, quanta time.Duration) (*lane, error) {
	t.mu.Lock()
	if held := t.claim(c, trials); held != nil {
		t.mu.Unlock()
		return held, nil
	}
	setback := quanta * c.likelyCost() * time.Duration(c.peer.queries.Load())
	w := &waiter{conn: c, trials: trials, due: time.Now().Add(setback), granted: make(chan *lane, 1)}
	at, _ := slices.BinarySearchFunc(t.waiting, w.due, func(w *waiter, due time.Time) int { return w.due.Compare(due) })
	t.waiting = slices.Insert(t.waiting, at, w)
	t.mu.Unlock()

	select {
	case held := <-w.granted:
		return held, nil
	case <-ctx.Done():
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if at := slices.Index(t.waiting, w); at >= 0 {
		t.waiting = slices.Delete(t.waiting, at, at+1)
	} else {
		t.release(c, <-w.granted)
	}
	return nil, ctx.Err()
}

// use runs query in the turn that c holds, and gives the turn back.
func (t *turns) use(ctx context.Context, c *conn, held *lane, safeFor time.Duration, query func(context.Context) error) (stopped bool, err error) {
	start := time.Now()
	defer func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		took := time.Since(start)
		c.cost = (3*cmp.Or(c.cost, took) + took) / 4
		t.release(c, held)
	}()
	if held == &t.openEnded {
		return false, query(ctx)
	}

	trial, stop := context.WithCancel(ctx)
	defer stop()
	defer time.AfterFunc(safeFor, func() {
		for trial.Err() == nil && !t.wanted(held) {
			time.Sleep(recheck)
		}
		stop()
	}).Stop()
	err = query(trial)
	return trial.Err() != nil && ctx.Err() == nil, err
}

func (t *turns) wanted(trials *lane) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.waiting, func(w *waiter) bool { return w.trials == trials })
}

// claim takes the best turn that is free for c, or returns nil.
func (t *turns) claim(c *conn, trials *lane) *lane {
	for _, l := range []*lane{&t.openEnded, trials} {
		if l.free > 0 && l.held[c] < l.perConn {
			l.free--
			l.held[c]++
			return l
		}
	}
	return nil
}

// release hands c's turn to the first waiter that may have it.
func (t *turns) release(c *conn, l *lane) {
	l.free++
	if l.held[c]--; l.held[c] == 0 {
		delete(l.held, c)
	}
	for i, w := range t.waiting {
		if held := t.claim(w.conn, w.trials); held != nil {
			w.granted <- held
			t.waiting = slices.Delete(t.waiting, i, i+1)
			return
		}
	}
}
