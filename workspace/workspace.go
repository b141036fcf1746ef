// Package workspace keeps the index of one pinned root, and hands out immutable
// snapshots of it. It knows nothing of the wire protocol or of any one method.
//
// Every file that counts is either in a text segment, which can rule it out of
// a search, or loose, and then always read. A change on disk only ever makes a
// file loose, which is quick; indexing it again happens in the background. So a
// snapshot is complete whatever the state of the index.
package workspace

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"rts/internal/source"
	"rts/internal/watch"
	"rts/internal/worker"
)

// ErrVanished says that the root has been deleted or replaced.
var ErrVanished = watch.ErrVanished

// Options configure a Workspace.
type Options struct {
	Root     string
	CacheDir string // for this workspace's segments alone
	Poll     bool   // find changes by sweeping, even where there are events
	Workers  *worker.Pool
	Log      *slog.Logger
}

// A Workspace is safe for concurrent use.
type Workspace struct {
	options Options
	root    *source.Root
	parser  *parser
	stop    context.CancelFunc
	tasks   sync.WaitGroup
	changed chan struct{} // tells the indexer that there is a new snapshot
	syncs   atomic.Uint64 // how many have been started

	// writer is held, by sending to it, while using the fields below.
	writer  chan struct{}
	tree    *watch.Tree
	current *Snapshot // nil until the files have been listed
	synced  uint64    // the number of the last sync that succeeded
}

// Open pins the root and starts indexing it. It does not wait for that.
func Open(options Options) (*Workspace, error) {
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	root, err := source.OpenRoot(options.Root)
	if err != nil {
		return nil, err
	}
	tree, err := watch.Open(root, watch.Options{Poll: options.Poll, Log: options.Log})
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	ctx, stop := context.WithCancel(context.Background())
	w := &Workspace{
		options: options, root: root, tree: tree, stop: stop, parser: newParser(options.Workers),
		changed: make(chan struct{}, 1), writer: make(chan struct{}, 1),
	}
	w.writer <- struct{}{} // the first listing is not for a query to begin, and then abandon
	w.tasks.Go(func() { w.follow(ctx) })
	w.tasks.Go(func() { w.index(ctx) })
	w.tasks.Go(func() { w.indexSymbols(ctx) })
	return w, nil
}

// Close stops the background work. Every snapshot must have been released, and
// no other call may follow.
func (w *Workspace) Close() error {
	w.stop()
	w.tasks.Wait()
	if w.current != nil {
		w.current.Release()
	}
	return errors.Join(w.tree.Close(), w.root.Close())
}

// Root returns the canonical path of the root.
func (w *Workspace) Root() string { return w.root.Path() }

// Snapshot returns the workspace with every write that finished before the
// call. The caller must release it.
func (w *Workspace) Snapshot(ctx context.Context) (*Snapshot, error) {
	arrival := w.syncs.Load()
	if err := w.lock(ctx); err != nil {
		return nil, err
	}
	defer w.unlock()
	// A sync that began while this call waited serves it too.
	if w.synced <= arrival {
		if err := w.sync(ctx); err != nil {
			return nil, err
		}
	}
	return w.current.retain(), nil
}

// latest returns the last snapshot that was published, or nil if there is none
// or ctx ends. The caller must release it.
func (w *Workspace) latest(ctx context.Context) *Snapshot {
	if w.lock(ctx) != nil {
		return nil
	}
	defer w.unlock()
	if w.current == nil {
		return nil
	}
	return w.current.retain()
}

// Explain says whether the file at path is searched, and why.
func (w *Workspace) Explain(ctx context.Context, path string) (searched bool, why string, err error) {
	if err := w.lock(ctx); err != nil {
		return false, "", err
	}
	defer w.unlock()
	if err := w.sync(ctx); err != nil {
		return false, "", err
	}
	searched, why = w.tree.Explain(path)
	if file, ok := w.current.Lookup(path); ok {
		r := w.current.NewReader()
		defer r.Close()
		if _, skip := r.Text(file); skip == source.Binary {
			return false, "binary: it holds a NUL byte, and its name is not that of source code", nil
		}
	}
	return searched, why, nil
}

// Admits reports whether the rules, as of the latest snapshot, let a file at path
// be searched. There need not be one.
func (w *Workspace) Admits(path string) bool {
	ok, _ := w.tree.Admits(path)
	return ok
}

func (w *Workspace) lock(ctx context.Context) error {
	select {
	case w.writer <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (w *Workspace) unlock() { <-w.writer }

// sync brings the current snapshot up to date with the disk.
func (w *Workspace) sync(ctx context.Context) error {
	number := w.syncs.Add(1)
	changes, err := w.tree.Sync(ctx)
	switch {
	case err != nil:
		return err
	case w.current == nil:
		w.restore(changes)
	case len(changes) > 0 || w.current.polling != w.tree.Polling() || !w.current.intact():
		d := w.current.draft()
		d.loosenDamaged()
		d.dropDamagedSymbols()
		d.apply(changes)
		w.publish(d)
	}
	w.synced = number
	return nil
}

// publish makes d the current snapshot.
func (w *Workspace) publish(d *draft) {
	d.polling = w.tree.Polling()
	for _, p := range d.parts {
		if p.files == 0 {
			p.text.Remove()
		}
	}
	previous := w.current
	w.current = d.finish()
	if w.current.dropSpares(); previous != nil {
		previous.Release()
	}
	for _, c := range [...]chan struct{}{w.changed, w.parser.changed} {
		select {
		case c <- struct{}{}:
		default:
		}
	}
}

// followPause spaces the syncs that no query asked for.
const followPause = 50 * time.Millisecond

// follow takes in changes as they happen, so that few are left for a query to
// find. It starts with the writer's lock held.
func (w *Workspace) follow(ctx context.Context) {
	for {
		err := w.sync(ctx)
		w.unlock()
		if err != nil && ctx.Err() == nil && !errors.Is(err, ErrVanished) {
			w.options.Log.Warn("cannot list the workspace", "error", err)
		}
		if !await(ctx, time.After(followPause)) || !await(ctx, w.tree.Wake()) || w.lock(ctx) != nil {
			return
		}
	}
}

// await receives from c, and reports false if ctx ends first.
func await[T any](ctx context.Context, c <-chan T) bool {
	select {
	case <-c:
		return true
	case <-ctx.Done():
		return false
	}
}

// Cores returns how many threads can do useful work at once.
func Cores() int { return min(runtime.NumCPU(), runtime.GOMAXPROCS(0)) }
