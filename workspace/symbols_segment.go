package workspace

import (
	"cmp"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"rts/internal/lang"
	"rts/internal/segment"
	"rts/internal/symtab"
)

// A symbol segment holds the facts of a text segment's files, under the same
// numbers, and is named after it. Its sections are a list of keyRecords, sorted
// by key, and then those of a symtab.Table. The keys let any file with the same
// text use these facts, even after the text segment is gone.
const symbolSuffix = ".symbols"

// symbolVersion also follows textVersion, as facts are offsets into the text.
const symbolVersion = symtab.Version<<16 | textVersion

// A contentKey is a hash of all that a file's facts depend on.
type contentKey uint64

// noKey is recorded for a file that could not be read as its text segment knew it.
const noKey contentKey = 0

func keyOf(file string, textHash uint64) contentKey {
	return contentKey(xxh3.HashStringSeed(path.Ext(file), textHash+uint64(lang.ByPath(file))) | 1)
}

type keyRecord struct {
	key    contentKey
	number uint64
}

type symbolSegment struct {
	*segment.Segment
	textName string
	table    *symtab.Table
	keys     []keyRecord // of the files in a parsed language
	missing  []int       // the numbers of those with noKey, in order

	unparsable []int // the numbers of those that could not be parsed
}

// newSymbolSegment takes over the caller's reference to s.
func newSymbolSegment(textName string, s *segment.Segment) (*symbolSegment, error) {
	table, err := symtab.Open(s.Sections[min(1, len(s.Sections)):])
	if err != nil {
		s.Release()
		return nil, err
	}
	symbols := &symbolSegment{Segment: s, textName: textName, table: table, keys: segment.Slice[keyRecord](s.Sections[0])}
	for _, record := range symbols.keys {
		if record.key != noKey {
			break
		}
		symbols.missing = append(symbols.missing, int(record.number))
	}
	for number := range table.Files() {
		if table.File(number).Is(symtab.Unparsed) {
			symbols.unparsable = append(symbols.unparsable, number)
		}
	}
	return symbols, nil
}

func (s *symbolSegment) find(key contentKey) (symtab.File, bool) {
	i, ok := slices.BinarySearchFunc(s.keys, key, func(r keyRecord, key contentKey) int { return cmp.Compare(r.key, key) })
	if !ok {
		return symtab.File{}, false
	}
	return s.table.File(int(s.keys[i].number)), true
}

func (s *symbolSegment) lacks(number int) bool {
	_, ok := slices.BinarySearch(s.missing, number)
	return ok
}

// openStoredSymbols returns the usable symbol segments in the cache, and deletes
// the rest.
func (w *Workspace) openStoredSymbols() []*symbolSegment {
	dir := w.options.CacheDir
	entries, _ := os.ReadDir(dir) // a cache that cannot be read is an empty one
	stored := make([]*symbolSegment, len(entries))
	var group sync.WaitGroup
	for i, entry := range entries {
		if textName, ok := strings.CutSuffix(entry.Name(), symbolSuffix); ok {
			group.Go(func() {
				s, err := segment.Open(dir, entry.Name(), symbolVersion)
				if err == nil {
					stored[i], err = newSymbolSegment(textName, s)
				}
				if err != nil {
					w.options.Log.Info("parsing part of the workspace again", "cause", err)
					_ = os.RemoveAll(filepath.Join(dir, entry.Name())) // or else at the next start
				}
			})
		}
	}
	group.Wait()
	return slices.DeleteFunc(stored, func(s *symbolSegment) bool { return s == nil })
}

// symbolSegments yields those that the snapshot holds a reference to.
func (s *Snapshot) symbolSegments() iter.Seq[*symbolSegment] {
	return func(yield func(*symbolSegment) bool) {
		for _, symbols := range s.spares {
			if !yield(symbols) {
				return
			}
		}
		for i := range s.parts {
			if symbols := s.parts[i].symbols; symbols != nil && !yield(symbols) {
				return
			}
		}
	}
}

// addSymbols gives a symbol segment to its text segment, or keeps it as a spare.
func (d *draft) addSymbols(symbols *symbolSegment) {
	for i := range d.parts {
		if p := &d.parts[i]; p.text.name == symbols.textName && len(p.text.files) == symbols.table.Files() {
			p.symbols = symbols
			return
		}
	}
	d.spares = append(d.spares, symbols)
}

func (s *Snapshot) symbolsIntact() bool {
	for symbols := range s.symbolSegments() {
		if !symbols.Intact() {
			return false
		}
	}
	return true
}

// dropDamagedSymbols gives up the symbol segments that someone has written to.
func (d *draft) dropDamagedSymbols() {
	drop := func(symbols *symbolSegment) bool {
		if symbols == nil || symbols.Intact() {
			return false
		}
		symbols.Remove()
		return true
	}
	d.spares = slices.DeleteFunc(d.spares, drop)
	for i := range d.parts {
		if drop(d.parts[i].symbols) {
			d.parts[i].symbols = nil
		}
	}
}

// maxSpares bounds the spares while edits never let the index catch up.
const maxSpares = 32

// dropSpares deletes the spares once no file could need them. Nobody else may
// have the snapshot yet.
func (s *Snapshot) dropSpares() {
	if len(s.spares) == 0 {
		return
	}
	keep := 0
	if _, ok := s.nextToParse(); ok || slices.ContainsFunc(s.loose, func(l *looseFile) bool { return lang.ByPath(l.path).Parsed() }) {
		keep = min(len(s.spares), maxSpares)
	}
	slices.SortFunc(s.spares, func(a, b *symbolSegment) int { return cmp.Compare(b.Size(), a.Size()) })
	for _, symbols := range s.spares[keep:] {
		symbols.Remove()
		symbols.Release()
	}
	s.spares = s.spares[:keep]
}

func (s *Snapshot) addSymbolStatus(status *Status) {
	status.Ready = status.TextReady
	for _, p := range s.parts {
		if p.symbols != nil || s.parser.workers == nil {
			status.SymbolsDone += p.files
			continue
		}
		status.Ready = false
		if progress := s.parser.progress.Load(); progress != nil && progress.text == p.text {
			status.SymbolsDone += min(int(progress.done.Load()), p.files-1)
		}
	}
	for symbols := range s.symbolSegments() {
		status.IndexBytes += symbols.Size()
	}
}
