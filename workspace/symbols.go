package workspace

import (
	"context"
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

	"rts/internal/bitset"
	"rts/internal/lang"
	"rts/internal/symtab"
	"rts/internal/worker"
)

// A file's symbols are in one of three places: the symbol segment beside its text
// segment; under its content key, in any symbol segment or in the cache; or nowhere
// yet, and then a query has it parsed. So a snapshot knows every symbol, whatever
// the state of the index.

// A Parsed file is a file with the facts of one version of its text.
type Parsed struct {
	File
	Facts symtab.File
	key   contentKey // noKey for the version that the file's segment indexed
}

// SymbolTable is a table, and the files of a snapshot that it speaks for.
type SymbolTable struct {
	*symtab.Table
	part  *part          // either this,
	files map[int]Parsed // or these, by their number in the table
}

// Owner returns the file that facts from the table belong to, unless it has changed since.
func (t SymbolTable) Owner(facts symtab.File) (Parsed, bool) {
	if t.part == nil {
		f, ok := t.files[facts.Number()]
		return f, ok
	}
	return Parsed{File: t.part.text.file(facts.Number()), Facts: facts}, t.part.live.Has(facts.Number())
}

// SymbolTables returns the tables of the symbol index, and then tables for files
// from outside it. Each file is in exactly one.
func (s *Snapshot) SymbolTables(outside []Parsed) (tables []SymbolTable) {
	for i := range s.parts {
		if p := &s.parts[i]; p.symbols != nil {
			tables = append(tables, SymbolTable{Table: p.symbols.table, part: p})
		}
	}
	latest := make(map[*symtab.Table]SymbolTable)
	for _, f := range outside {
		t, ok := latest[f.Facts.Table()]
		if _, taken := t.files[f.Facts.Number()]; !ok || taken { // copies of a file share their facts
			t = SymbolTable{Table: f.Facts.Table(), files: make(map[int]Parsed)}
			latest[t.Table], tables = t, append(tables, t)
		}
		t.files[f.Facts.Number()] = f
	}
	return tables
}

// UseCounts tell how much names are used. They are estimates, for ranking.
type UseCounts []*symtab.Table

// UseCounts returns the counts of the symbol index. They also take in the tables
// of the given files, as far as those are few and outside it.
func (s *Snapshot) UseCounts(files []Parsed) (counts UseCounts) {
	for i := range s.parts {
		if symbols := s.parts[i].symbols; symbols != nil {
			counts = append(counts, symbols.table)
		}
	}
	const most = 64
	limit := len(counts) + most
	for _, f := range files {
		if table := f.Facts.Table(); len(counts) < limit && !slices.Contains(counts, table) {
			counts = append(counts, table)
		}
	}
	return counts
}

// Files returns about how many files make a use.
func (c UseCounts) Files(use symtab.Use) (files int) {
	for _, table := range c {
		files += table.Uses(use)
	}
	return files
}

// Definitions returns about how many definitions have a name.
func (c UseCounts) Definitions(name string) (count int) {
	for _, table := range c {
		count += table.Count(name)
	}
	return count
}

// Unparsed returns a view with only the files that are outside the symbol index,
// or nil if there are none. It is for listing them, lasts as long as s, and is not
// to be released.
func (s *Snapshot) Unparsed() *Snapshot {
	var parts []part
	for _, p := range s.parts {
		if p.symbols != nil {
			if !slices.ContainsFunc(p.symbols.missing, p.live.Has) {
				continue
			}
			missing := bitset.New(len(p.text.files))
			for _, number := range p.symbols.missing {
				missing.Add(number)
			}
			missing.Intersect(p.live)
			p.live = missing
		}
		parts = append(parts, p)
	}
	if len(parts)+len(s.loose) == 0 {
		return nil
	}
	return &Snapshot{root: s.root, parts: parts, loose: s.loose, parser: s.parser}
}

// Unparsable yields the source files in the symbol index that have no symbols,
// because they are too large or the parser fails on them.
func (s *Snapshot) Unparsable() iter.Seq[File] {
	return func(yield func(File) bool) {
		for _, p := range s.parts {
			if p.symbols == nil {
				continue
			}
			for _, number := range p.symbols.unparsable {
				if p.live.Has(number) && !yield(p.text.file(number)) {
					return
				}
			}
		}
	}
}

// MayBeSource reports, without reading the file, whether it could have symbols.
func (f File) MayBeSource() bool {
	if f.loose == nil {
		return f.isSource()
	}
	id := lang.ByPath(f.Path)
	return id.Parsed() || id == lang.None // a #! line may tell
}

// Indexed returns a file's facts if that takes neither reading nor parsing.
func (s *Snapshot) Indexed(f File) (Parsed, bool) {
	if !f.MayBeSource() || s.parser.workers == nil {
		return Parsed{File: f, Facts: s.parser.nothing}, true
	}
	if f.loose != nil {
		return Parsed{}, false
	}
	for i := range s.parts {
		if p := &s.parts[i]; p.text == f.segment && p.symbols != nil && !p.symbols.lacks(f.number) {
			return Parsed{File: f, Facts: p.symbols.table.File(f.number)}, true
		}
	}
	facts, ok := s.factsByKey(keyOf(f.Path, f.segment.files[f.number].hash))
	return Parsed{File: f, Facts: facts}, ok
}

// Recall returns the facts of text, which was read from f, if that takes no parsing.
func (s *Snapshot) Recall(f File, text []byte) (parsed Parsed, ok bool) {
	hash := xxh3.Hash(text)
	if f.loose == nil && hash == f.segment.files[f.number].hash {
		if parsed, ok = s.Indexed(f); ok {
			return parsed, true
		}
	}
	parsed = Parsed{File: f, Facts: s.parser.nothing, key: keyOf(f.Path, hash)}
	if len(text) == 0 || s.parser.workers == nil || !lang.Detect(f.Path, text).Parsed() {
		return parsed, true
	}
	parsed.Facts, ok = s.factsByKey(parsed.key)
	return parsed, ok
}

// Parse returns the facts of text, which was read from f, and has it parsed if need be.
func (s *Snapshot) Parse(ctx context.Context, f File, text []byte) (Parsed, error) {
	parsed, ok := s.Recall(f, text)
	if ok {
		return parsed, nil
	}
	result, err := s.parser.parse(ctx, worker.Query, f.Path, text)
	if err != nil {
		return Parsed{}, err
	}
	table := symtab.Single(result)
	s.parser.cache.put(parsed.key, table)
	parsed.Facts = table.File(0)
	return parsed, nil
}

func (s *Snapshot) factsByKey(key contentKey) (symtab.File, bool) {
	if table := s.parser.cache.get(key); table != nil {
		return table.File(0), true
	}
	for symbols := range s.symbolSegments() {
		if facts, ok := symbols.find(key); ok {
			return facts, true
		}
	}
	return symtab.File{}, false
}

// Range returns bytes start to end-1 of the text that f's facts describe, and
// reads no more than that where it can. It is nil if the file has changed.
func (r *Reader) Range(f Parsed, start, end int) []byte {
	if f.key == noKey && f.loose == nil {
		record := &f.segment.files[f.number]
		if f.key = keyOf(f.Path, record.hash); record.verbatim && r.readUnchanged(f.File, start, end) {
			return r.buf
		}
	}
	if text, _ := r.Text(f.File); end <= len(text) && keyOf(f.Path, xxh3.Hash(text)) == f.key {
		return text[start:end]
	}
	return nil
}

func (r *Reader) readUnchanged(f File, start, end int) bool {
	file, err := r.root.Open(f.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	if file.Stat != f.Stat() {
		return false
	}
	r.buf = slices.Grow(r.buf[:0], end-start)[:end-start]
	_, err = file.ReadAt(r.buf, int64(start))
	return err == nil
}
