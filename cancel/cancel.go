// Package cancel maps the cancel ids of running requests to their contexts. It
// knows nothing of connections or methods: an id is any string, and several
// requests may share one.
package cancel

import (
	"context"
	"sync"
)

// A Registry is safe for concurrent use. The zero value is empty and ready.
type Registry struct {
	mu      sync.Mutex
	running map[string]map[*request]struct{} // no inner map is empty
}

type request struct{ stop context.CancelFunc }

// Register returns a context that Cancel(id) ends. The caller calls release when
// its work is over; Cancel does not see the request after that, and the context
// is ended. Release reports whether Cancel came first.
func (r *Registry) Register(ctx context.Context, id string) (_ context.Context, release func() (cancelled bool)) {
	ctx, stop := context.WithCancel(ctx)
	own := &request{stop}

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running == nil {
		r.running = make(map[string]map[*request]struct{})
	}
	if r.running[id] == nil {
		r.running[id] = make(map[*request]struct{}, 1)
	}
	r.running[id][own] = struct{}{}

	return ctx, func() bool {
		defer stop()
		return !r.remove(id, own)
	}
}

func (r *Registry) remove(id string, own *request) (found bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	requests := r.running[id]
	_, found = requests[own]
	delete(requests, own)
	if len(requests) == 0 {
		delete(r.running, id)
	}
	return found
}

// Cancel ends every request registered under id, and reports whether there was one.
func (r *Registry) Cancel(id string) bool {
	r.mu.Lock()
	requests := r.running[id]
	delete(r.running, id)
	r.mu.Unlock()

	for request := range requests {
		request.stop()
	}
	return len(requests) > 0
}
