// Package worker runs parsers in child processes that can be killed.
//
// The parsing library is C that some files and queries hang, bloat or crash,
// and Go can neither interrupt it nor recover from it. The daemon therefore
// holds a [Pool], and each child runs [Serve]. This package links no C and must
// not know what a job means, beyond the types that cross the pipe.
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"time"
)

var (
	// ErrKilled reports a job that crashed, hung or overgrew its worker. The
	// input is to blame, so trying it again would end the same way.
	ErrKilled = errors.New("the parser was killed")
	// ErrOvertime is the ErrKilled of a job that used up its processor time.
	ErrOvertime = fmt.Errorf("%w: it ran out of time", ErrKilled)
	// ErrCrashed is the ErrKilled of any other job. The library aborts when it is
	// refused memory, so that cannot be told from a crash.
	ErrCrashed = fmt.Errorf("%w: it crashed or ran out of memory", ErrKilled)
	// ErrClosed reports a job that met a closed pool.
	ErrClosed = errors.New("the parser pool is closed")
)

// Priority says who is waiting for a job. Each priority has its own workers.
type Priority uint8

const (
	// Background jobs only use processor time that nothing else wants.
	Background Priority = iota
	// Query jobs have a client waiting, and never queue behind Background ones.
	Query
)

// Options configures a Pool. Only Command is required.
type Options struct {
	// Command is the program and arguments of a process that calls Serve.
	Command []string
	Log     *slog.Logger
	// Cores is how many jobs of one priority run at once. Default: all cores.
	Cores int
	// Idle is how long an unused worker is kept. Default: 30 seconds.
	Idle time.Duration
	// JobTime is the processor time a job of no size may use; a larger job gets
	// more in proportion. Default: 5 seconds.
	JobTime time.Duration
}

// spareWorkers is how many query workers there may be beyond one a core. They
// serve clients that arrive while others hold every core.
const spareWorkers = 4

// Pool starts workers as jobs need them. It is safe for concurrent use.
type Pool struct {
	options Options
	gates   [2]*gate // by Priority
	running sync.WaitGroup

	mu     sync.Mutex // guards the rest
	closed bool
	live   map[*process]struct{}
	idle   [2][]*process // by Priority; most recently used last
}

// NewPool returns a pool that has started no process yet. The caller closes it.
func NewPool(options Options) *Pool {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	options.Cores = cmp.Or(options.Cores, runtime.GOMAXPROCS(0))
	options.Idle = cmp.Or(options.Idle, 30*time.Second)
	options.JobTime = cmp.Or(options.JobTime, 5*time.Second)
	return &Pool{
		options: options,
		gates: [2]*gate{
			Background: newGate(options.Cores, 0),
			Query:      newGate(options.Cores, spareWorkers),
		},
		live: map[*process]struct{}{},
	}
}

// Close kills every worker and waits for them. Running jobs get ErrClosed.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	for w := range p.live {
		w.kill()
	}
	p.mu.Unlock()
	p.running.Wait()
}

// Workers returns how many worker processes exist.
func (p *Pool) Workers() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.live)
}

// run sends a job, the concatenation of parts, to a worker and returns the
// reply. When ctx ends the worker is killed and ctx's error returned.
func (p *Pool) run(ctx context.Context, priority Priority, kind jobKind, parts ...[]byte) ([]byte, error) {
	gate, who := p.gates[priority], sharer{clientOf(ctx), kind}
	if err := gate.enter(ctx, who); err != nil {
		return nil, err
	}
	defer gate.leave(who)

	job := jobHeader{kind: kind, priority: priority}
	for _, part := range parts {
		job.size += len(part)
	}
	if job.size > maxMessage {
		return nil, fmt.Errorf("a job of %d bytes is over the limit of %d", job.size, maxMessage)
	}
	job.budget = p.options.JobTime + p.options.JobTime*time.Duration(job.size)/(2<<20)

	for w := p.takeIdle(priority); ; w = nil {
		fresh := w == nil
		if fresh {
			var err error
			if w, err = p.start(ctx); err != nil {
				return nil, err
			}
		}
		reply, err := w.exchange(ctx, job, parts)
		if err == nil {
			p.keep(w, priority, reply.retire)
			return reply.result()
		}
		if err = p.bury(ctx, w, err); fresh || !errors.Is(err, ErrCrashed) {
			return nil, err
		}
		// A used worker may have died of its past or been killed while idle.
		// Only the death of a fresh one is held against the job.
	}
}

// start returns a new worker that is ready for a job.
func (p *Pool) start(ctx context.Context) (*process, error) {
	w, err := p.spawn()
	if err != nil {
		return nil, err
	}
	if err := w.awaitGreeting(ctx); err != nil {
		if cause := p.bury(ctx, w, err); !errors.Is(cause, ErrKilled) {
			return nil, cause
		}
		return nil, fmt.Errorf("the parser worker did not start (%s): %w", w.fate(), err)
	}
	return w, nil
}

func (p *Pool) spawn() (*process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, ErrClosed
	}
	w, err := startProcess(p.options.Command)
	if err != nil {
		return nil, fmt.Errorf("start a parser worker: %w", err)
	}
	p.live[w] = struct{}{}
	p.running.Go(func() {
		<-w.exited
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.live, w)
	})
	return w, nil
}

// bury kills a worker whose pipe failed with err, and returns the reason.
func (p *Pool) bury(ctx context.Context, w *process, err error) error {
	w.kill()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	<-w.exited
	p.mu.Lock()
	closed := p.closed
	p.mu.Unlock()
	if closed {
		return ErrClosed
	}
	p.options.Log.Debug("parser worker died", "fate", w.fate(), "error", err)
	switch {
	case errors.Is(err, errStalled):
		return err
	case w.cmd.ProcessState.ExitCode() == exitOvertime:
		return ErrOvertime
	}
	return ErrCrashed
}

// takeIdle returns the most recently used idle worker, or nil. Its caches are
// the warmest, and preferring it lets the others age out.
func (p *Pool) takeIdle(priority Priority) *process {
	p.mu.Lock()
	defer p.mu.Unlock()
	idle := p.idle[priority]
	if len(idle) == 0 {
		return nil
	}
	w := idle[len(idle)-1]
	p.idle[priority] = idle[:len(idle)-1]
	w.expiry.Stop()
	return w
}

// keep holds a worker for the next job, until it has been idle for too long.
func (p *Pool) keep(w *process, priority Priority, retire bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if retire || p.closed {
		w.kill()
		return
	}
	p.idle[priority] = append(p.idle[priority], w)
	w.expiry = time.AfterFunc(p.options.Idle, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if i := slices.Index(p.idle[priority], w); i >= 0 {
			p.idle[priority] = slices.Delete(p.idle[priority], i, i+1)
			w.kill()
		}
	})
}
