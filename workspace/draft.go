package workspace

import (
	"slices"
	"strings"
	"time"

	"rts/internal/source"
	"rts/internal/watch"
)

// A draft is a snapshot in the making. It shares what it has not changed with
// the snapshot that it came from.
type draft struct {
	*Snapshot
	own   []bool // per part, whether its live set is the draft's to change
	edits []edit
}

// An edit puts a loose or skipped file at a path, or with nil takes it away.
type edit struct {
	path string
	file *looseFile
}

func (s *Snapshot) draft() *draft {
	return &draft{
		Snapshot: &Snapshot{
			root: s.root, parts: slices.Clone(s.parts), loose: s.loose, skipped: s.skipped, polling: s.polling,
			parser: s.parser, spares: slices.Clone(s.spares),
		},
		own: make([]bool, len(s.parts)),
	}
}

// set replaces whatever is at path, with nothing if file is nil. It may be
// called once for each path.
func (d *draft) set(path string, file *looseFile) {
	d.edits = append(d.edits, edit{path, file})
	for i := range d.parts {
		p := &d.parts[i]
		if number, ok := p.find(path); ok {
			if !d.own[i] {
				p.live, d.own[i] = slices.Clone(p.live), true
			}
			p.live.Remove(number)
			p.files--
			p.weight -= p.text.file(number).weight()
			return
		}
	}
}

// add takes in a part, whose live files must be nowhere else in the draft.
func (d *draft) add(p part) {
	for number := range p.live.All() {
		p.files++
		p.weight += p.text.file(number).weight()
	}
	d.parts, d.own = append(d.parts, p), append(d.own, true)
}

func (d *draft) apply(changes []watch.Change) {
	now := time.Now()
	for _, c := range changes {
		if c.Removed {
			d.set(c.Path, nil)
			continue
		}
		d.set(c.Path, &looseFile{path: c.Path, stat: c.Stat, skip: c.Skip, due: now.Add(editDelay(c.Stat, now))})
	}
}

// loosenDamaged gives up the segments whose files someone has written to.
func (d *draft) loosenDamaged() {
	var files []*looseFile
	for i := range d.parts {
		if p := &d.parts[i]; !p.text.Intact() {
			for number := range p.live.All() {
				f := p.text.file(number)
				files = append(files, &looseFile{path: f.Path, stat: f.Stat(), initial: true})
			}
			p.files, p.live = 0, make([]uint64, len(p.live))
		}
	}
	if files != nil {
		d.loose = slices.Concat(d.loose, files)
		slices.SortFunc(d.loose, func(a, b *looseFile) int { return strings.Compare(a.path, b.path) })
	}
}

// finish returns the snapshot, with one reference.
func (d *draft) finish() *Snapshot {
	slices.SortFunc(d.edits, func(a, b edit) int { return strings.Compare(a.path, b.path) })
	d.loose = edited(d.loose, d.edits, false)
	d.skipped = edited(d.skipped, d.edits, true)
	for _, p := range d.parts {
		if p.files == 0 && p.symbols != nil {
			d.spares = append(d.spares, p.symbols)
		}
	}
	d.parts = slices.DeleteFunc(d.parts, func(p part) bool { return p.files == 0 })
	for _, p := range d.parts {
		p.text.Retain()
	}
	for symbols := range d.symbolSegments() {
		symbols.Retain()
	}
	return d.retain()
}

// edited returns a list of either the skipped files or the others, after edits.
func edited(files []*looseFile, edits []edit, skipped bool) []*looseFile {
	var result []*looseFile
	for _, e := range edits {
		i, found := 0, len(files) > 0 && files[0].path == e.path
		if !found {
			i, found = search(files, e.path)
		}
		result = append(result, files[:i]...)
		if files = files[i:]; found {
			files = files[1:]
		}
		if e.file != nil && (e.file.skip != source.None) == skipped {
			result = append(result, e.file)
		}
	}
	return append(result, files...)
}
