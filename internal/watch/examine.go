package watch

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"slices"
	"strings"

	"rts/internal/fileset"
	"rts/internal/source"
)

// An examination compares some or all entries of one directory with the disk.
// A worker uses one for directory after directory, to reuse its slices.
type examination struct {
	pass *pass
	dir  *dir
	work
	handle source.Dir

	listing  []byte
	entries  []entry
	changes  []Change
	newFiles []file
	newDirs  []*dir
	removed  []int  // indexes into dir.files
	sweep    []*dir // subdirectories to examine in full
}

// An entry is a name to examine. Its type is Unknown unless a listing gave it.
type entry struct {
	name string
	kind source.Type
}

// reset takes over d's work.
func (e *examination) reset(d *dir, deep bool) {
	*e = examination{
		pass: e.pass, dir: d, listing: e.listing, entries: e.entries[:0], changes: e.changes[:0],
		newFiles: e.newFiles[:0], newDirs: e.newDirs[:0], removed: e.removed[:0], sweep: e.sweep[:0],
	}
	if d.work != nil {
		e.work, d.work = *d.work, nil
	}
	e.deep = e.deep || deep
}

// run leaves the directory as it was if it fails.
func (e *examination) run() error {
	d := e.dir
	handle, err := e.pass.root.OpenDir(strings.TrimSuffix(e.pass.relative(d.path), "/"))
	if err == nil {
		defer handle.Close()
		e.handle = handle
		if e.list = e.list || e.deep || d.scope == nil; e.list {
			err = e.enter()
		}
	}
	switch {
	case err == nil:
	case source.Transient(err):
		return err
	case d.parent == nil && e.pass.root.Vanished():
		return ErrVanished
	case d.parent == nil:
		return fmt.Errorf("cannot list the workspace root: %w", err)
	default:
		e.pass.policy.Leave(d.scope)
		d.scope, e.list, e.entries = nil, true, nil
	}

	if e.list {
		d.forced = false
		e.dropUnlisted()
	} else {
		for name := range e.names {
			e.entries = append(e.entries, entry{name, source.Unknown})
		}
		slices.SortFunc(e.entries, compareEntries)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		e.putFile(d.path, "", source.Info{}, source.Unreadable)
	} else {
		e.removeFile("")
	}
	for _, entry := range e.entries {
		e.examine(entry)
	}
	e.commit()
	return nil
}

// enter watches the directory, then lists it and reads its rules: in that order,
// so that whatever the listing misses raises an event.
func (e *examination) enter() error {
	d := e.dir
	info, err := e.handle.Info()
	if err != nil {
		return err
	}
	mount := info.Device != d.device && (d.parent == nil || info.Device != d.parent.device)
	d.inode, d.device, d.mode = info.Inode, info.Device, info.Mode
	e.pass.events.watch(d, e.handle, mount)

	if err := e.listEntries(); err != nil {
		return err
	}
	visit := fileset.Visit{Path: d.path, Dir: e.handle, Previous: d.scope}
	for _, entry := range e.entries {
		if control := fileset.Control(entry.name); control != 0 {
			visit.Controls |= control
			if e.names[entry.name]&written != 0 {
				visit.Touched |= control
			}
		}
	}
	inherited := e.pass.policy.Base()
	if d.parent != nil {
		inherited = d.parent.scope.Below(d.verdict)
	}
	scope, changed, err := inherited.Enter(visit)
	if err != nil {
		return err
	}
	d.scope, e.deep = scope, e.deep || changed
	return nil
}

// listEntries finds the entries that could be files or directories, in order.
func (e *examination) listEntries() error {
	if e.listing == nil {
		e.listing = make([]byte, 32<<10)
	}
	err := e.handle.List(e.listing, func(name []byte, kind source.Type) {
		if kind != source.Other || string(name) == ".git" {
			e.entries = append(e.entries, entry{string(name), kind})
		}
	})
	slices.SortFunc(e.entries, compareEntries)
	// A listing may repeat a name that is replaced while it runs.
	e.entries = slices.CompactFunc(e.entries, func(a, b entry) bool { return a.name == b.name })
	return err
}

func compareEntries(a, b entry) int { return strings.Compare(a.name, b.name) }

// dropUnlisted removes what the directory had and the listing lacks.
func (e *examination) dropUnlisted() {
	rest := e.entries
	listed := func(name string) bool {
		for len(rest) > 0 && rest[0].name < name {
			rest = rest[1:]
		}
		return len(rest) > 0 && rest[0].name == name
	}
	for _, f := range e.dir.files {
		if f.name != "" && !listed(f.name) {
			e.removeFile(f.name)
		}
	}
	rest = e.entries
	for _, sub := range e.dir.subdirs {
		if !listed(sub.name()) {
			e.pass.drop(sub)
		}
	}
}

// examine brings one name up to date. An ignored name that a listing gave costs
// no system call.
func (e *examination) examine(at entry) {
	d := e.dir
	path := d.path + at.name
	var verdict fileset.Verdict
	if at.kind != source.Unknown {
		verdict = d.scope.Judge(path, at.kind == source.Directory)
	}
	var info source.Info
	if verdict.Counts() {
		var err error
		if info, err = e.handle.Stat(at.name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			// It will be found unreadable in its turn.
			if info.Type = source.Regular; at.kind == source.Directory {
				info.Type = source.Directory
			}
		}
		if info.Type != at.kind && info.Type != source.Other {
			verdict = d.scope.Judge(path, info.Type == source.Directory)
		}
	}
	if !verdict.Counts() {
		if info.Linked { // another of its names may count
			e.pass.alias(uint32(info.Inode), e.names[at.name]&written)
		}
		info.Type = source.Other
	}
	d.forced = d.forced || verdict.Forced

	if info.Type == source.Regular {
		e.putFile(path, at.name, info, e.skipReason(at.name, info, verdict))
	} else {
		e.removeFile(at.name)
	}
	if sub := d.subdir(at.name); info.Type == source.Directory {
		e.putDir(sub, path, info, verdict)
	} else if sub != nil {
		e.pass.drop(sub)
	}
}

func (e *examination) skipReason(name string, info source.Info, verdict fileset.Verdict) source.Reason {
	const readableByAll = 0o444
	switch {
	case verdict.Denied != nil, info.Linked && e.pass.policy.RefusesHardLinks():
		return source.Denied
	case info.Size > source.MaxFileSize:
		return source.TooLarge
	case info.Mode&readableByAll != readableByAll && !e.handle.Readable(name):
		return source.Unreadable
	}
	return source.None
}

func (e *examination) putFile(path, name string, info source.Info, skip source.Reason) {
	f := file{name: name, version: maphash.Comparable(e.pass.seed, info.Stat), inode: uint32(info.Inode), skip: skip, linked: info.Linked}
	how := e.names[f.name] & written
	if i, known := e.dir.findFile(f.name); known {
		old := &e.dir.files[i]
		if how == 0 && *old == f {
			return
		}
		if old.linked {
			e.pass.alias(old.inode, 0)
		}
		*old = f
	} else {
		e.newFiles = append(e.newFiles, f)
	}
	if f.linked {
		e.pass.alias(f.inode, how)
	}
	e.changes = append(e.changes, Change{Path: e.pass.relative(path), Stat: info.Stat, Skip: f.skip})
}

func (e *examination) removeFile(name string) {
	if i, known := e.dir.findFile(name); known {
		e.changes = append(e.changes, e.pass.removal(e.dir, e.dir.files[i]))
		e.removed = append(e.removed, i)
	}
}

// putDir records a subdirectory, for which sub is nil if it is new.
func (e *examination) putDir(sub *dir, path string, info source.Info, verdict fileset.Verdict) {
	if sub == nil {
		sub = &dir{path: path + "/", parent: e.dir}
		e.newDirs = append(e.newDirs, sub)
	}
	same := sub.scope != nil && sub.inode == info.Inode && sub.device == info.Device && sub.mode == info.Mode
	if e.deep || !same || !verdict.SameBelow(sub.verdict) || e.names[sub.name()]&replaced != 0 {
		e.sweep = append(e.sweep, sub)
	}
	sub.verdict = verdict
}

// commit applies all additions and removals at once, so that many of them in a
// large directory take linear time.
func (e *examination) commit() {
	d := e.dir
	if len(e.removed) > 0 {
		slices.SortFunc(e.changes, compareChanges)
		const tombstone = "/" // no file's name
		for _, i := range e.removed {
			d.files[i].name = tombstone
		}
		d.files = slices.DeleteFunc(d.files, func(f file) bool { return f.name == tombstone })
	}
	d.files = merge(d.files, e.newFiles, func(f file) string { return f.name })
	d.subdirs = merge(slices.DeleteFunc(d.subdirs, func(sub *dir) bool { return sub.dropped }), e.newDirs, (*dir).name)
	e.pass.report(d, slices.Clone(e.changes))
}

// merge adds sorted items to a sorted list. A first list gets no spare room.
func merge[T any](list, items []T, name func(T) string) []T {
	if len(list) == 0 {
		return slices.Clone(items)
	}
	end := len(list)
	list = append(list, items...)
	for i, item := range slices.Backward(items) {
		at, _ := slices.BinarySearchFunc(list[:end], name(item), func(have T, want string) int { return strings.Compare(name(have), want) })
		copy(list[at+i+1:], list[at:end])
		list[at+i], end = item, at
	}
	return list
}
