package workspace

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"rts/internal/bitset"
	"rts/internal/source"
	"rts/internal/worker"
)

// A Snapshot is the set of files that counted at one moment, with their index.
// It never changes, and is safe for concurrent use. Text is not part of it: that
// is read from disk, and may be newer.
type Snapshot struct {
	root    *source.Root
	parts   []part
	loose   []*looseFile // by path
	skipped []*looseFile // by path: those that are never read
	polling bool
	parser  *parser
	spares  []*symbolSegment // whose text segments are gone, until their facts have been carried over
	refs    atomic.Int32
}

// A part is a text segment as one snapshot sees it.
type part struct {
	text   *textSegment
	live   bitset.Set // the segment's files that have not changed since
	files  int        // how many those are
	weight int64      // and their total weight

	symbols *symbolSegment // nil until the segment has been parsed
}

// A looseFile is a file outside any segment. Each version of a file has its
// own, so pointers can be compared.
type looseFile struct {
	path    string
	stat    source.Stat
	skip    source.Reason
	due     time.Time // when it has been still for long enough to be indexed
	initial bool      // it has not changed since the workspace was opened
	buffer  *string   // unsaved text that stands in for the disk's
}

// A File is one of a snapshot's files. It is valid until that is released.
type File struct {
	Path string

	loose   *looseFile // either this,
	segment *textSegment
	number  int // or the file's number in this
}

func (l *looseFile) file() File { return File{Path: l.path, loose: l} }

// Stat returns the version of the file that the snapshot saw. For a buffer,
// only the size is set.
func (f File) Stat() source.Stat {
	if f.loose != nil {
		return f.loose.stat
	}
	return f.segment.files[f.number].stat
}

// weight is what indexing the file costs, in bytes of text.
func (f File) weight() int64 { return f.Stat().Size + 1024 }

// Root returns the canonical path of the workspace's root.
func (s *Snapshot) Root() string { return s.root.Path() }

// Workers returns the workspace's parser processes.
func (s *Snapshot) Workers() *worker.Pool { return s.parser.workers }

func (s *Snapshot) retain() *Snapshot {
	s.refs.Add(1)
	return s
}

// Release ends the caller's use of the snapshot and of its files.
func (s *Snapshot) Release() {
	if s.refs.Add(-1) == 0 {
		for _, p := range s.parts {
			p.text.Release()
		}
		for symbols := range s.symbolSegments() {
			symbols.Release()
		}
	}
}

// Lookup finds the file at a clean relative path.
func (s *Snapshot) Lookup(path string) (File, bool) {
	if i, ok := search(s.loose, path); ok {
		return s.loose[i].file(), true
	}
	for _, p := range s.parts {
		if i, ok := p.find(path); ok {
			return p.text.file(i), true
		}
	}
	return File{}, false
}

// SkipReason says why a file that Lookup does not find is never read. It is
// None for a path that is not in the workspace at all.
func (s *Snapshot) SkipReason(path string) source.Reason {
	if i, ok := search(s.skipped, path); ok {
		return s.skipped[i].skip
	}
	return source.None
}

// find returns the number of the live file at path.
func (p *part) find(path string) (int, bool) {
	i := p.text.search(path)
	return i, i < len(p.text.files) && p.live.Has(i) && p.text.path(i) == path
}

func search(files []*looseFile, path string) (int, bool) {
	return slices.BinarySearchFunc(files, path, func(f *looseFile, path string) int { return strings.Compare(f.path, path) })
}

func (s *Snapshot) intact() bool {
	return !slices.ContainsFunc(s.parts, func(p part) bool { return !p.text.Intact() }) && s.symbolsIntact()
}

// WithBuffers returns a snapshot in which unsaved texts, by clean relative path,
// stand in for the disk's. The caller must release both snapshots.
func (s *Snapshot) WithBuffers(buffers map[string]string) *Snapshot {
	if len(buffers) == 0 {
		return s.retain()
	}
	d := s.draft()
	for path, text := range buffers {
		if s.SkipReason(path) != source.Denied {
			d.set(path, &looseFile{path: path, stat: source.Stat{Size: int64(len(text))}, buffer: &text})
		}
	}
	return d.finish()
}
