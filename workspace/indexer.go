package workspace

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"rts/internal/bitset"
	"rts/internal/source"
)

// maxBuilders bounds the memory that indexing takes on a machine with many cores.
const maxBuilders = 4

// index moves loose files into segments, a round at a time, until ctx ends.
func (w *Workspace) index(ctx context.Context) {
	var due <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.changed:
		case <-due:
		}
		s := w.latest(ctx)
		if s == nil {
			continue
		}
		files, next := s.backlog(time.Now())
		if len(files) > fewLoose {
			awaitQueries(ctx, s)
		}
		w.build(ctx, files)
		s.Release()
		if due = nil; !next.IsZero() {
			due = time.After(time.Until(next))
		}
		await(ctx, time.After(roundPause))
	}
}

// awaitQueries gives the queries that are using s a moment to finish. The one
// that started the daemon reads every file, and is best not slowed by a build.
func awaitQueries(ctx context.Context, s *Snapshot) {
	const ownRefs, patience, step = 2, 2 * time.Second, 5 * time.Millisecond // the workspace's and the indexer's
	for start := time.Now(); s.refs.Load() > ownRefs && time.Since(start) < patience; {
		if !await(ctx, time.After(step)) {
			return
		}
	}
}

// build indexes files, which are in path order, on all cores.
func (w *Workspace) build(ctx context.Context, files []File) {
	builders := min(Cores(), maxBuilders)
	shares := divide(files, 2*builders)
	queue := make(chan []File, len(shares))
	for _, share := range shares {
		queue <- share
	}
	close(queue)
	var group sync.WaitGroup
	for range min(builders, len(shares)) {
		group.Go(func() {
			b := new(builder)
			for share := range queue {
				for len(share) > 0 && ctx.Err() == nil {
					var result built
					inBackground(func() { result = b.segment(ctx, w, share) })
					w.install(ctx, result)
					share = share[len(result.indexed)+len(result.deferred):]
				}
			}
		})
	}
	group.Wait()
}

// A builder is one goroutine's means of making segments.
type builder struct {
	text textBuilder
	buf  []byte
}

// built is the outcome for some files, as the snapshot of the round had them.
type built struct {
	text     *textSegment // nil if none was indexed
	indexed  []File       // by their number in text
	deferred []deferral
}

// A deferral keeps a file loose, since it could not be read or has changed again.
type deferral struct {
	old File
	new *looseFile
}

// retryUnreadable is how long a file that could not be read is left alone,
// unless it changes.
const retryUnreadable = time.Minute

// segment indexes as many of the first files as fit in one segment.
func (b *builder) segment(ctx context.Context, w *Workspace, files []File) (result built) {
	for _, f := range files {
		if ctx.Err() != nil {
			return built{}
		}
		stat, text, err := readText(w.root, f.Path, &b.buf)
		if err == nil && stat == f.Stat() {
			result.indexed = append(result.indexed, f)
			if b.text.add(f.Path, stat, text); b.text.full() {
				break
			}
			continue
		}
		now := time.Now()
		loose := &looseFile{path: f.Path, stat: stat, due: now.Add(editDelay(stat, now))}
		if err != nil {
			loose.stat, loose.due = f.Stat(), now.Add(retryUnreadable)
		}
		result.deferred = append(result.deferred, deferral{f, loose})
	}
	if result.indexed != nil {
		// Names sort by age.
		name := fmt.Sprintf("%016x-%08x%s", time.Now().UnixNano(), rand.Uint32(), textSuffix)
		var err error
		if result.text, err = b.text.finish(w.options.CacheDir, name); err != nil {
			w.options.Log.Warn("keeping part of the index in memory", "error", err)
		}
	}
	return result
}

// install publishes what was built, but for the files that have changed since.
func (w *Workspace) install(ctx context.Context, result built) {
	if result.text != nil {
		defer result.text.Release()
	}
	if w.lock(ctx) != nil {
		return
	}
	defer w.unlock()
	d := w.current.draft()
	for _, f := range result.deferred {
		if w.current.holds(f.old) {
			d.set(f.old.Path, f.new)
		}
	}
	if result.text != nil {
		p := part{text: result.text, live: bitset.New(len(result.indexed))}
		for number, f := range result.indexed {
			if w.current.holds(f) {
				d.set(f.Path, nil)
				p.live.Add(number)
			}
		}
		d.add(p)
	}
	w.publish(d)
}

// holds reports whether f, from an earlier snapshot, is unchanged in s.
func (s *Snapshot) holds(f File) bool {
	now, _ := s.Lookup(f.Path)
	return now == f
}

// readText reads a file into *buf, which it grows as needed.
func readText(root *source.Root, path string, buf *[]byte) (source.Stat, source.Text, error) {
	f, err := root.Open(path)
	if err != nil {
		return source.Stat{}, source.Text{}, err
	}
	defer f.Close()
	text, err := decode(f, path, buf)
	return f.Stat, text, err
}

func decode(f source.File, path string, buf *[]byte) (text source.Text, err error) {
	if *buf, err = f.ReadAll(*buf); err != nil {
		return text, err
	}
	return source.Decode(path, *buf), nil
}
