package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"rts/internal/bitset"
	"rts/internal/segment"
	"rts/internal/source"
	"rts/internal/watch"
)

const textSuffix = ".text"

// restore matches the first listing of the workspace against the segments that
// an earlier run left. A file belongs to the newest segment that holds its
// present version, and is otherwise loose. Nothing else is stored about them, so
// there is nothing that a crash could leave inconsistent.
func (w *Workspace) restore(listing []watch.Change) {
	d := (&Snapshot{root: w.root, parser: w.parser}).draft()
	indexed := bitset.New(len(listing))
	for _, t := range w.openStored() {
		defer t.Release()
		p := part{text: t, live: bitset.New(len(t.files))}
		at := 0
		for number := range t.files {
			var found bool
			if at, found = seek(listing, at, t.path(number)); !found {
				continue
			}
			if c := &listing[at]; c.Stat == t.files[number].stat && c.Skip == source.None && !indexed.Has(at) {
				indexed.Add(at)
				p.live.Add(number)
			}
			at++
		}
		d.add(p)
	}
	for _, symbols := range w.openStoredSymbols() {
		defer symbols.Release()
		d.addSymbols(symbols)
	}
	now := time.Now()
	for i, c := range listing {
		if !indexed.Has(i) {
			file := &looseFile{path: c.Path, stat: c.Stat, skip: c.Skip, due: now.Add(clockGrain(c.Stat, now)), initial: true}
			d.edits = append(d.edits, edit{c.Path, file})
		}
	}
	w.publish(d)
}

// seek finds path in listing[from:], where it is most often first.
func seek(listing []watch.Change, from int, path string) (int, bool) {
	if from < len(listing) && listing[from].Path == path {
		return from, true
	}
	i, found := slices.BinarySearchFunc(listing[from:], path, func(c watch.Change, path string) int { return strings.Compare(c.Path, path) })
	return from + i, found
}

// openStored returns the usable text segments in the cache, the newest first,
// and deletes the rest.
func (w *Workspace) openStored() []*textSegment {
	dir := w.options.CacheDir
	segment.RemoveUnfinished(dir)
	entries, _ := os.ReadDir(dir) // a cache that cannot be read is an empty one
	slices.Reverse(entries)
	stored := make([]*textSegment, len(entries))
	var group errgroup.Group
	group.SetLimit(Cores())
	for i, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, textSuffix) {
			group.Go(func() error {
				s, err := segment.Open(dir, name, textVersion)
				if err != nil {
					_ = os.RemoveAll(filepath.Join(dir, name)) // or else at the next start
					return err
				}
				stored[i] = newTextSegment(name, s)
				return nil
			})
		}
	}
	if err := group.Wait(); err != nil {
		w.options.Log.Info("rebuilding part of the index", "cause", err)
	}
	return slices.DeleteFunc(stored, func(t *textSegment) bool { return t == nil })
}
