package watch

import (
	"slices"
	"strings"

	"rts/internal/fileset"
	"rts/internal/source"
)

// A dir is a directory of the file set, as last examined. It stands for a path:
// when another directory takes that path, the dir stays and is compared with it.
type dir struct {
	path    string // absolute, with a trailing slash
	parent  *dir
	files   []file // by name
	subdirs []*dir // by name

	verdict fileset.Verdict // the parent's, on this directory
	scope   *fileset.Scope  // nil until it has been listed
	inode   uint64
	device  uint64
	mode    uint32
	watch   int32 // guarded by the notifier; 0 for none
	forced  bool  // some entry counts only because git tracks it
	dropped bool  // no longer in the tree

	work *work
}

// A file is a regular file. The file with an empty name stands for the contents
// of a directory that cannot be listed.
type file struct {
	name    string
	version uint64 // a keyed hash of its Stat, which is only ever compared
	inode   uint32 // the low bits, enough to find the likely other names of a hard link
	skip    source.Reason
	linked  bool
}

// work is what has to be examined in one directory.
type work struct {
	names map[string]touch
	list  bool // every entry
	deep  bool // every entry of every directory beneath, too
}

// A touch says what events have told about an entry. It is always worth a stat.
type touch uint8

const (
	written  touch = 1 << iota // a file's content may differ though its stat does not
	replaced                   // a directory may be another one, or have lost its watch
)

func (d *dir) name() string { return d.path[len(d.parent.path) : len(d.path)-1] }

func (d *dir) findFile(name string) (int, bool) {
	return slices.BinarySearchFunc(d.files, name, func(f file, name string) int { return strings.Compare(f.name, name) })
}

func (d *dir) subdir(name string) *dir {
	i, ok := slices.BinarySearchFunc(d.subdirs, name, func(sub *dir, name string) int { return strings.Compare(sub.name(), name) })
	if !ok {
		return nil
	}
	return d.subdirs[i]
}

// descend follows rel as far as the tree goes, and returns what is left of it.
func (d *dir) descend(rel string) (*dir, string) {
	for {
		name, rest, ok := strings.Cut(rel, "/")
		if !ok {
			return d, rel
		}
		sub := d.subdir(name)
		if sub == nil {
			return d, rel
		}
		d, rel = sub, rest
	}
}

// each visits d and every directory beneath it.
func (d *dir) each(visit func(*dir)) {
	visit(d)
	for _, sub := range d.subdirs {
		sub.each(visit)
	}
}

// mark returns d's work, which the next examination will do.
func (t *Tree) mark(d *dir) *work {
	if d.work == nil {
		d.work = &work{}
		t.dirty = append(t.dirty, d)
	}
	return d.work
}

// markEntry asks for one entry to be examined, or with no name for all of them.
func (t *Tree) markEntry(d *dir, name string, how touch) {
	w := t.mark(d)
	if name == "" {
		w.list, w.deep = true, w.deep || how&replaced != 0
		return
	}
	if w.names == nil {
		w.names = map[string]touch{}
	}
	w.names[name] |= how
	w.list = w.list || fileset.Control(name) != 0
}

// markImpact asks for whatever a change of policy may bear on to be examined.
// Paths from a git index only choose among the directories already in the tree.
func (t *Tree) markImpact(impact fileset.Impact) {
	for _, path := range impact.Subtrees {
		if rel, inside := strings.CutPrefix(path, t.top.path); inside {
			d, _ := t.top.descend(rel)
			t.mark(d).deep = true
		} else if strings.HasPrefix(t.top.path, path) {
			t.mark(t.top).deep = true
		}
	}
	for _, path := range impact.Tracked {
		if rel, inside := strings.CutPrefix(path, t.top.path); inside {
			d, rest := t.top.descend(rel)
			if _, known := d.findFile(rest); !known {
				t.mark(d).list = true
			}
		}
	}
	if impact.Retracked {
		t.top.each(func(d *dir) {
			if d.forced {
				t.mark(d).list = true
			}
		})
	}
}

// markAliases asks for the other names of changed hard-linked files to be
// examined, as an event names only the one that was used.
func (t *Tree) markAliases(inodes map[uint32]touch) {
	t.top.each(func(d *dir) {
		for _, f := range d.files {
			if how, ok := inodes[f.inode]; ok {
				t.markEntry(d, f.name, how)
			}
		}
	})
}

// A batch is changes to the files of one directory, in order.
type batch struct {
	dir     string // relative, with a trailing slash unless it is the root
	changes []Change
}

// flatten puts batches in path order. Where they disagree, the later one holds.
func flatten(batches []batch) []Change {
	switch len(batches) {
	case 0:
		return nil
	case 1:
		return batches[0].changes
	}
	total := 0
	for _, b := range batches {
		total += len(b.changes)
	}
	slices.SortStableFunc(batches, func(a, b batch) int { return strings.Compare(a.dir, b.dir) })
	all := make([]Change, 0, total)
	for len(batches) > 0 {
		all, batches = interleave(all, batches)
	}
	return all
}

// interleave appends the changes of the first batch and of those in or beneath
// its directory, and returns the other batches. A subdirectory's changes are all
// adjacent in path order, so no two files have to be compared.
func interleave(all []Change, batches []batch) ([]Change, []batch) {
	dir, own := batches[0].dir, batches[0].changes
	for batches = batches[1:]; len(batches) > 0 && batches[0].dir == dir; batches = batches[1:] {
		own = slices.Concat(batches[0].changes, own)
		slices.SortStableFunc(own, compareChanges)
		own = slices.CompactFunc(own, func(a, b Change) bool { return a.Path == b.Path })
	}
	for len(batches) > 0 && strings.HasPrefix(batches[0].dir, dir) {
		before, _ := slices.BinarySearchFunc(own, Change{Path: batches[0].dir}, compareChanges)
		all, batches = interleave(append(all, own[:before]...), batches)
		own = own[before:]
	}
	return append(all, own...), batches
}

func compareChanges(a, b Change) int { return strings.Compare(a.Path, b.Path) }
