package watch

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// A pass examines directories, on all cores where there are enough of them. A
// directory belongs to one goroutine from when its parent is done.
type pass struct {
	*Tree
	ctx     context.Context
	workers chan struct{} // a token for each goroutine at work
	running sync.WaitGroup

	shared  sync.Mutex // guards the Tree's dirty and batches, and all below
	aliases map[uint64]touch
	err     error
}

// examineDirty does all marked work. What it cannot finish stays marked.
func (t *Tree) examineDirty(ctx context.Context) error {
	p := &pass{Tree: t, ctx: ctx, workers: make(chan struct{}, runtime.GOMAXPROCS(0))}
	everything := t.top.work != nil && t.top.work.deep
	p.run()
	if len(p.aliases) > 0 && !everything {
		t.markAliases(p.aliases)
		if p.err == nil {
			p.run()
		}
	}
	return p.err
}

// run takes the dirty directories parents first, so that each is examined under
// current rules, and not at all if it has been dropped or swept meanwhile.
func (p *pass) run() {
	dirty := p.dirty
	p.dirty = nil
	slices.SortFunc(dirty, func(a, b *dir) int { return strings.Compare(a.path, b.path) })
	for _, d := range dirty {
		switch {
		case d.work == nil || d.dropped:
		case p.err != nil:
			p.dirty = append(p.dirty, d)
		default:
			p.workers <- struct{}{}
			p.walk(d, false)
			<-p.workers
			p.running.Wait()
		}
	}
}

// walk examines d, then each subdirectory that has to be swept.
func (p *pass) walk(d *dir, deep bool) {
	var todo work
	if d.work != nil {
		todo, d.work = *d.work, nil
	}
	todo.deep = todo.deep || deep
	e := examination{pass: p, dir: d, work: todo}
	err := p.ctx.Err()
	if err == nil {
		err = e.run()
	}
	if err != nil {
		p.shared.Lock()
		defer p.shared.Unlock()
		*p.mark(d), p.err = e.work, err
		return
	}
	for _, sub := range e.sweep {
		select {
		case p.workers <- struct{}{}:
			p.running.Go(func() {
				p.walk(sub, true)
				<-p.workers
			})
		default:
			p.walk(sub, true)
		}
	}
}

// report adds changes to the files of d, which are in order.
func (p *pass) report(d *dir, changes []Change) {
	if len(changes) > 0 {
		p.shared.Lock()
		defer p.shared.Unlock()
		p.batches = append(p.batches, batch{dir: p.relative(d.path), changes: changes})
	}
}

// alias notes that a file which has, or had, other names has changed.
func (p *pass) alias(inode uint64, how touch) {
	p.shared.Lock()
	defer p.shared.Unlock()
	if p.aliases == nil {
		p.aliases = map[uint64]touch{}
	}
	p.aliases[inode] |= how
}

// drop reports everything in and beneath a directory as removed.
func (p *pass) drop(gone *dir) {
	gone.each(func(d *dir) {
		d.dropped = true
		p.events.unwatch(d)
		p.policy.Leave(d.scope)
		changes := make([]Change, len(d.files))
		for i, f := range d.files {
			changes[i] = p.removal(d, f)
		}
		p.report(d, changes)
	})
}

func (p *pass) removal(d *dir, f file) Change {
	if f.linked {
		p.alias(f.stat.Inode, 0)
	}
	return Change{Path: p.relative(d.path) + f.name, Removed: true}
}

func (t *Tree) relative(path string) string { return path[len(t.top.path):] }
