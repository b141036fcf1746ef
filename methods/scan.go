// Package methods holds what the searches share: their scope, their cursors,
// and a way to read files on all cores and still report in order. Each method
// lives in a package below. None knows of connections or of the wire's framing.
package methods

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"rts/workspace"
)

// Scan does some work for each item on all cores, and passes the results to emit
// in the items' order until it returns false. It returns what the readers
// skipped, and the first error in that order or else the context's. When it
// returns, no work is running.
//
// start is called once for each goroutine that takes part, and returns the
// function that does its work. Calls to emit do not overlap.
func Scan[T, R any](
	ctx context.Context, snapshot *workspace.Snapshot, items iter.Seq[T],
	start func(ctx context.Context, reader *workspace.Reader) func(T) (R, error),
	emit func(T, R) bool,
) (workspace.Skips, error) {
	inner, cancel := context.WithCancel(ctx)
	defer cancel()
	next, stop := iter.Pull(func(yield func(T) bool) {
		debug.SetPanicOnFault(true)
		items(yield)
	})
	defer stop()
	s := &scan[T, R]{ctx: inner, cancel: cancel, snapshot: snapshot, next: next, start: start, emit: emit}
	s.turn.L = &s.mu
	s.run(workspace.Cores() - 1)

	s.mu.Lock()
	defer s.mu.Unlock()
	for s.running > 0 {
		s.turn.Wait()
	}
	s.over = true
	if ctx.Err() != nil {
		return s.skips, context.Cause(ctx)
	}
	return s.skips, s.err
}

const (
	// batchTime is about how long a goroutine works between turns at the lock.
	batchTime = 100 * time.Microsecond
	maxBatch  = 256
	// maxAhead bounds the batches that wait for an earlier one to be emitted.
	maxAhead = 64
)

type scan[T, R any] struct {
	ctx      context.Context
	cancel   context.CancelFunc
	snapshot *workspace.Snapshot
	start    func(context.Context, *workspace.Reader) func(T) (R, error)

	mu      sync.Mutex // guards all below, and the calls to next and emit
	turn    sync.Cond  // signalled when pending shrinks or a goroutine leaves
	next    func() (T, bool)
	emit    func(T, R) bool
	pending []*batch[T, R] // in order
	running int
	over    bool // nothing more is to be started or emitted
	skips   workspace.Skips
	err     error
}

type batch[T, R any] struct {
	items   []T
	results []R // stops short at an error
	err     error
	done    bool
}

// run takes part in the scan. It calls for more goroutines only once there is a
// second item, and the scan does not wait for those that come too late.
func (s *scan[T, R]) run(more int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.over {
		return
	}
	s.running++
	reader := s.snapshot.NewReader()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if p := recover(); p != nil {
			s.finish(fmt.Errorf("panic: %v\n%s", p, debug.Stack()))
		}
		s.skips.Add(reader.Skips)
		reader.Close()
		s.running--
		s.turn.Broadcast()
	}()
	var work func(T) (R, error)
	for size := 1; ; {
		b := s.take(size)
		if b == nil {
			return
		}
		if work == nil {
			work = s.start(s.ctx, reader)
		}
		if more > 0 && s.peek() {
			go s.run(more - 1)
			more = 0
		}
		if took := s.process(b, work); took < batchTime {
			size = min(2*size, maxBatch)
		} else if took > 2*batchTime {
			size = max(size/2, 1)
		}
		b.done = true
		s.deliver()
	}
}

// peek reports whether there is another item.
func (s *scan[T, R]) peek() bool {
	next := s.next
	item, ok := next()
	s.next = func() (T, bool) {
		s.next = next
		return item, ok
	}
	return ok
}

// take returns a batch of up to size items, or nil if there is no more to do.
func (s *scan[T, R]) take(size int) *batch[T, R] {
	for len(s.pending) >= maxAhead && !s.over {
		s.turn.Wait()
	}
	b := &batch[T, R]{items: make([]T, 0, size)}
	for len(b.items) < size && !s.over {
		item, ok := s.next()
		if !ok {
			break
		}
		b.items = append(b.items, item)
	}
	if len(b.items) == 0 {
		return nil
	}
	s.pending = append(s.pending, b)
	return b
}

// process does a batch's work without the lock, and returns how long it took.
func (s *scan[T, R]) process(b *batch[T, R], work func(T) (R, error)) time.Duration {
	s.mu.Unlock()
	defer s.mu.Lock()
	if len(b.items) > 1 {
		runtime.Gosched() // so that a long scan does not keep a short one waiting for a thread
	}
	began := time.Now()
	b.results = make([]R, 0, len(b.items))
	for _, item := range b.items {
		result, err := work(item)
		// Work that was cut short has no result to trust.
		if b.err = cmp.Or(err, s.ctx.Err()); b.err != nil {
			break
		}
		b.results = append(b.results, result)
	}
	return time.Since(began)
}

// deliver emits the batches that are done and have none before them.
func (s *scan[T, R]) deliver() {
	for len(s.pending) > 0 && s.pending[0].done && !s.over {
		b := s.pending[0]
		s.pending[0], s.pending = nil, s.pending[1:]
		for i, result := range b.results {
			if !s.emit(b.items[i], result) {
				s.finish(nil)
				return
			}
		}
		if b.err != nil {
			s.finish(b.err)
		}
	}
	s.turn.Broadcast()
}

func (s *scan[T, R]) finish(err error) {
	if !s.over {
		s.over, s.err = true, err
		s.cancel()
		s.turn.Broadcast()
	}
}
