// Package watch keeps the list of a workspace's files equal to the disk.
//
// The disk is the truth, and events only say where to look. Sync is a barrier:
// it reads the kernel's event queue to its end and examines the entries named
// there. Where events are missing or cannot be trusted, it examines every entry
// instead. Both ways run the same code on each directory.
//
// The package does not read files or know what an index is. Which files count is
// for package fileset to say.
package watch

import (
	"context"
	"errors"
	"hash/maphash"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"rts/internal/fileset"
	"rts/internal/source"
)

const (
	// sweepInterval is how long a change that raises no event can go unseen: a
	// write through a memory map or through a hard link elsewhere, or a mount.
	sweepInterval = 5 * time.Minute
	// wakeDelay gathers a burst of events into one signal on Wake.
	wakeDelay = 50 * time.Millisecond
)

// ErrVanished means that the root was deleted, moved or replaced.
var ErrVanished = errors.New("the workspace root was deleted, moved or replaced")

// Options configure a Tree.
type Options struct {
	Poll bool         // never rely on events
	Log  *slog.Logger // may be nil
}

// A Change is the new state of one file. A directory that cannot be listed is
// reported as one Unreadable file whose path ends in a slash.
type Change struct {
	Path    string // relative to the root
	Stat    source.Stat
	Skip    source.Reason // None, Denied, TooLarge or Unreadable
	Removed bool          // it has left the file set
}

// A Tree is the file set of one root. It is safe for concurrent use.
type Tree struct {
	root     *source.Root
	log      *slog.Logger
	seed     maphash.Seed
	events   *notifier
	wake     chan struct{}
	sweeper  *time.Timer
	sweepDue atomic.Bool

	mu       sync.Mutex // held by a whole Sync; guards all below
	policy   *fileset.Policy
	top      *dir
	suspects fileset.Suspects // not yet seen by a successful Refresh
	dirty    []*dir           // directories with work
	batches  []batch          // changes not yet returned
}

// Open returns the tree of root, which must stay open until Close. It reads
// nothing: the first Sync does.
func Open(root *source.Root, opts Options) (*Tree, error) {
	t := &Tree{root: root, log: opts.Log, seed: maphash.MakeSeed(), wake: make(chan struct{}, 1)}
	if t.log == nil {
		t.log = slog.New(slog.DiscardHandler)
	}
	t.events = newNotifier(opts.Poll, t.signal, t.log)
	t.policy = fileset.New(root.Path(), t.events.follow, t.log)
	t.top = &dir{path: strings.TrimSuffix(root.Path(), "/") + "/"}
	t.suspects.All = true
	t.sweeper = time.AfterFunc(sweepInterval, func() {
		t.sweepDue.Store(true)
		t.signal()
	})
	return t, nil
}

// Close releases the tree's watches. It does not close the root.
func (t *Tree) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sweeper.Stop()
	t.events.close()
	return nil
}

// Polling reports whether each Sync examines every file. A tree that starts on
// events turns to polling for good if it meets a network or FUSE file system or
// runs out of watches.
func (t *Tree) Polling() bool { return !t.events.active() }

// Wake is signalled when a Sync is likely to find something: shortly after
// events, and when a periodic sweep is due. Nothing depends on its being read.
func (t *Tree) Wake() <-chan struct{} { return t.wake }

func (t *Tree) signal() {
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

// Sync returns, in path order, every change that was complete before the call
// and has not been returned yet. The first call lists every file. A file that
// was written is reported even if its Stat is the same, where events show that.
//
// After an error, ctx's included, the next call carries on and loses nothing. It
// may then report the removal of a file that it never reported.
func (t *Tree) Sync(ctx context.Context) ([]Change, error) {
	t.mu.Lock()
	defer t.mu.Unlock()

	t.takeEvents()
	if err := t.checkRoot(); err != nil {
		return nil, err
	}
	impact, err := t.policy.Refresh(t.suspects)
	if err != nil {
		return nil, err
	}
	t.root.RefuseHardLinks(t.policy.RefusesHardLinks())
	t.markImpact(impact)
	if t.suspects.All {
		t.mark(t.top).deep = true
		t.sweepDue.Store(false)
		t.sweeper.Reset(sweepInterval)
	}
	t.suspects = fileset.Suspects{}

	if len(t.dirty) > 0 {
		if err := t.examineDirty(ctx); err != nil {
			return nil, err
		}
	}
	if err := t.policy.Shortage(); err != nil {
		return nil, err
	}
	changes := flatten(t.batches)
	t.batches = nil
	return changes, nil
}

// checkRoot looks at the root's path if anything may have happened to it.
func (t *Tree) checkRoot() error {
	path := t.root.Path()
	if !t.suspects.All && !t.suspects.Paths[path] {
		return nil
	}
	followed := t.events.follow(path)
	if t.root.Vanished() {
		t.suspects.All = true // it may come back
		return ErrVanished
	}
	if !followed {
		t.events.suspect(path)
	}
	return nil
}

// takeEvents turns everything in the event queue into work.
func (t *Tree) takeEvents() {
	news := t.events.take()
	t.suspects.All = t.suspects.All || news.lost || t.sweepDue.Load()
	for path := range news.paths {
		if t.suspects.Paths == nil {
			t.suspects.Paths = map[string]bool{}
		}
		t.suspects.Paths[path] = true
	}
	for at, how := range news.entries {
		t.markEntry(at.dir, at.name, how)
	}
}
