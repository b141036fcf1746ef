package workspace

import (
	"iter"
	"slices"
	"strings"

	"rts/internal/bitset"
	"rts/internal/ngram"
)

// A Candidate is a file that the index could not rule out.
type Candidate struct {
	File
	blocks bitset.Set // among all of its segment's; nil for the whole file
}

// Narrowed reports whether the index may have ruled out parts of the file.
func (c Candidate) Narrowed() bool { return c.blocks != nil }

// A Reach says within how much text a query has to be met.
type Reach bool

// The two reaches.
const (
	WithinLine Reach = false
	WithinFile Reach = true
)

// Files yields the files in scope, in path order. Binary ones are among them.
func (s *Snapshot) Files(scope Scope) iter.Seq[File] {
	all := s.merge(scope, func(p part, from, end int) func() (Candidate, bool) {
		return func() (Candidate, bool) {
			number := p.live.Next(from)
			if from = number + 1; number < 0 || number >= end {
				return Candidate{}, false
			}
			return Candidate{File: p.text.file(number)}, true
		}
	})
	return func(yield func(File) bool) {
		all(func(c Candidate) bool { return yield(c.File) })
	}
}

// Candidates yields, in path order, the files in scope whose text may meet q. A
// segment is only searched once the loop reaches its first path.
func (s *Snapshot) Candidates(q ngram.Query, reach Reach, scope Scope) iter.Seq[Candidate] {
	var spare bitset.Set // empty, and not shown to anyone
	return s.merge(scope, func(p part, from, end int) func() (Candidate, bool) {
		t, at := p.text, 0
		blocks := spare.Resized(len(t.blocks))
		blocks.AddRange(t.firstBlock(from), t.firstBlock(end))
		if reach == WithinFile {
			t.grams.Narrow(blocks, q, t.widenToFiles)
		} else {
			t.grams.Narrow(blocks, q, nil)
		}
		if spare = nil; blocks.Next(0) < 0 {
			spare, blocks = blocks, nil
		}
		return func() (Candidate, bool) {
			for block := blocks.Next(at); block >= 0; block = blocks.Next(at) {
				number := int(t.blocks[block].file)
				if at = t.fileEnd(block); !p.live.Has(number) {
					continue
				}
				if reach == WithinFile {
					return Candidate{File: t.file(number)}, true
				}
				return Candidate{File: t.file(number), blocks: blocks}, true
			}
			return Candidate{}, false
		}
	})
}

// A lane is one of the ordered sequences that merge interleaves.
type lane struct {
	head Candidate                // until next is set, only a path that nothing in the lane precedes
	next func() (Candidate, bool) // nil until the lane is first needed
	open func() func() (Candidate, bool)
}

// merge interleaves the loose files with what each part offers of its files
// from to end-1.
func (s *Snapshot) merge(scope Scope, open func(p part, from, end int) func() (Candidate, bool)) iter.Seq[Candidate] {
	return func(yield func(Candidate) bool) {
		lanes := s.lanes(&scope, open)
		for len(lanes) > 0 {
			l := lanes[0]
			if l.next == nil {
				l.next = l.open()
			} else if s.InScope(l.head.File, &scope) && !yield(l.head) {
				return
			}
			var more bool
			if l.head, more = l.next(); !more {
				lanes = lanes[1:]
				continue
			}
			for i := 1; i < len(lanes) && lanes[i].head.Path < l.head.Path; i++ {
				lanes[i-1], lanes[i] = lanes[i], l
			}
		}
	}
}

func (s *Snapshot) lanes(scope *Scope, open func(p part, from, end int) func() (Candidate, bool)) []*lane {
	loose := scope.within(s.loose)
	nextLoose := func() (c Candidate, ok bool) {
		if ok = len(loose) > 0; ok {
			c.File, loose = loose[0].file(), loose[1:]
		}
		return c, ok
	}
	lanes := []*lane{{open: func() func() (Candidate, bool) { return nextLoose }}}
	fromPath, endPath := scope.bounds()
	for _, p := range s.parts {
		from, end := p.text.search(fromPath), len(p.text.files)
		if endPath != "" {
			end = p.text.search(endPath)
		}
		if from < end {
			lanes = append(lanes, &lane{
				head: Candidate{File: p.text.file(from)},
				open: func() func() (Candidate, bool) { return open(p, from, end) },
			})
		}
	}
	slices.SortFunc(lanes, func(a, b *lane) int { return strings.Compare(a.head.Path, b.head.Path) })
	return lanes
}
