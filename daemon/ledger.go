package daemon

import (
	"sync"
	"time"

	"rts/protocol"
)

// Daemon-wide bounds on the bytes held for clients.
const (
	maxArrivingBytes = 3 * protocol.MaxMessage
	maxPendingBytes  = 9 * protocol.MaxMessage / 2
	maxUnsavedBytes  = 3 * protocol.MaxBufferBytes / 2

	// smallMessage is the size up to which a message is on no ledger, so that
	// ordinary requests never wait. A connection's unanswered requests share it.
	smallMessage = 64 << 10

	// slowLink is how long a message may have been crossing the socket before
	// its connection must give way to one that needs the room.
	slowLink = 2 * time.Second
)

// A ledger bounds the bytes that connections hold for one purpose. One process
// may have two thirds of them, so a second always finds room.
type ledger struct {
	capacity int

	mu     sync.Mutex // guards the rest
	total  int
	byConn map[*conn]int // no zero entries
	freed  chan struct{} // if not nil, closed when bytes are given back
}

func newLedger(capacity int) *ledger {
	return &ledger{capacity: capacity, byConn: make(map[*conn]int)}
}

// take charges size bytes to c, or fails with BUSY.
func (l *ledger) take(c *conn, size int) error { return l.await(c, size, 0) }

// await is take, but waits up to patience for room.
func (l *ledger) await(c *conn, size int, patience time.Duration) error {
	deadline := time.Now().Add(patience)
	for {
		freed := l.try(c, size)
		if freed == nil {
			return nil
		}
		wait := min(time.Until(deadline), slowLink/4)
		if wait <= 0 || c.ctx.Err() != nil {
			return protocol.Errorf(protocol.Busy, "the daemon holds as much for its clients as it may; read pending replies or clear buffers, then try again")
		}
		select {
		case <-freed:
		case <-c.ctx.Done():
		case <-time.After(wait):
		}
	}
}

// try returns nil if it has charged c, and otherwise a channel to wait on.
func (l *ledger) try(c *conn, size int) <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		overShare := l.heldBy(c.peer)+size > l.capacity/3*2
		if !overShare && l.total+size <= l.capacity {
			break
		}
		slowest := l.slowest(c, overShare)
		if slowest == nil {
			if l.freed == nil {
				l.freed = make(chan struct{})
			}
			return l.freed
		}
		// What it holds is on its way out, and counts as free from here on.
		slowest.hangUp()
		l.total -= l.byConn[slowest]
		delete(l.byConn, slowest)
	}
	l.total += size
	l.byConn[c] += size
	return nil
}

func (l *ledger) heldBy(process *peer) (bytes int) {
	for c, held := range l.byConn {
		if c.peer == process {
			bytes += held
		}
	}
	return bytes
}

// slowest returns the holder, other than c, that has stalled longest past slowLink.
// A process that is over its share gains nothing from another's giving way.
func (l *ledger) slowest(c *conn, overShare bool) (slowest *conn) {
	longest := slowLink
	for other := range l.byConn {
		if stalled := other.link.stalled(); other != c && stalled > longest && (!overShare || other.peer == c.peer) {
			slowest, longest = other, stalled
		}
	}
	return slowest
}

// give returns bytes that c took.
func (l *ledger) give(c *conn, size int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	size = min(size, l.byConn[c]) // less if c had to give way
	l.total -= size
	if l.byConn[c] -= size; l.byConn[c] == 0 {
		delete(l.byConn, c)
	}
	if l.freed != nil {
		close(l.freed)
		l.freed = nil
	}
}
