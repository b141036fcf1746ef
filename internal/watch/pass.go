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
	running sync.WaitGroup

	shared  sync.Mutex // guards the Tree's dirty and batches, and all below
	toSweep []*dir
	idle    int // cores without a worker
	aliases map[uint32]touch
	err     error
}

// examineDirty does all marked work. What it cannot finish stays marked.
func (t *Tree) examineDirty(ctx context.Context) error {
	p := &pass{Tree: t, ctx: ctx, idle: runtime.GOMAXPROCS(0)}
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
			p.idle--
			p.work(d, false)
			p.running.Wait()
		}
	}
}

// work examines d, then directories to sweep for as long as there are any.
func (p *pass) work(d *dir, deep bool) {
	e := &examination{pass: p}
	for ; d != nil; deep = true {
		e.reset(d, deep)
		err := p.ctx.Err()
		if err == nil {
			err = e.run()
		}
		d = p.next(e, err)
	}
}

// next takes in the outcome of an examination, starts workers for idle cores, and
// returns a directory for the calling worker, or nil if that is to stop.
func (p *pass) next(e *examination, err error) *dir {
	p.shared.Lock()
	defer p.shared.Unlock()
	if err != nil {
		*p.mark(e.dir), p.err = e.work, err
	}
	p.toSweep = append(p.toSweep, e.sweep...)
	for len(p.toSweep) > 0 {
		d := p.toSweep[len(p.toSweep)-1]
		if p.toSweep = p.toSweep[:len(p.toSweep)-1]; p.idle == 0 || len(p.toSweep) == 0 {
			return d
		}
		p.idle--
		p.running.Go(func() { p.work(d, true) })
	}
	p.idle++
	return nil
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
func (p *pass) alias(inode uint32, how touch) {
	p.shared.Lock()
	defer p.shared.Unlock()
	if p.aliases == nil {
		p.aliases = map[uint32]touch{}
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
		p.alias(f.inode, 0)
	}
	return Change{Path: p.relative(d.path) + f.name, Removed: true}
}

func (t *Tree) relative(path string) string { return path[len(t.top.path):] }
