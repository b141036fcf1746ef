package worker

import (
	"context"
	"slices"
	"sync"
)

// client is an identity: only its address matters.
type client struct{ _ byte }

type clientKey struct{}

// WithClient marks ctx as belonging to a new client, such as a connection.
// Workers are shared fairly among clients, however many requests each makes.
// All unmarked contexts count as one client.
func WithClient(ctx context.Context) context.Context {
	return context.WithValue(ctx, clientKey{}, new(client))
}

func clientOf(ctx context.Context) *client {
	c, _ := ctx.Value(clientKey{}).(*client)
	return c
}

// sharer is the unit of fairness. It includes the kind of job so that a
// client's runaway structural search does not hold up its own symbol look-ups.
type sharer struct {
	client *client
	kind   jobKind
}

// gate bounds how many jobs run at once. Anyone may take the first cores
// places; the spare ones go only to a sharer that holds none. A freed place
// goes to the waiting sharer that holds the fewest, oldest first.
type gate struct {
	cores, spare int

	mu      sync.Mutex // guards the rest
	total   int
	held    map[sharer]int
	waiting []*waiter
}

type waiter struct {
	who      sharer
	admitted chan struct{}
}

func newGate(cores, spare int) *gate {
	return &gate{cores: cores, spare: spare, held: map[sharer]int{}}
}

// enter waits for a place. If it returns nil, the caller must leave.
func (g *gate) enter(ctx context.Context, who sharer) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	w := &waiter{who, make(chan struct{})}
	g.mu.Lock()
	g.waiting = append(g.waiting, w)
	g.admit()
	g.mu.Unlock()

	select {
	case <-w.admitted:
		return nil
	case <-ctx.Done():
	}
	g.mu.Lock()
	i := slices.Index(g.waiting, w)
	if i >= 0 {
		g.waiting = slices.Delete(g.waiting, i, i+1)
	}
	g.mu.Unlock()
	if i < 0 {
		g.leave(who)
	}
	return ctx.Err()
}

func (g *gate) leave(who sharer) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.total--
	if g.held[who]--; g.held[who] == 0 {
		delete(g.held, who)
	}
	g.admit()
}

// admit hands out every place that it can. The caller holds g.mu.
func (g *gate) admit() {
	for len(g.waiting) > 0 && g.total < g.cores+g.spare {
		next := 0
		for i, w := range g.waiting {
			if g.held[w.who] < g.held[g.waiting[next].who] {
				next = i
			}
		}
		w := g.waiting[next]
		if g.total >= g.cores && g.held[w.who] > 0 {
			return
		}
		g.waiting = slices.Delete(g.waiting, next, next+1)
		g.total++
		g.held[w.who]++
		close(w.admitted)
	}
}
