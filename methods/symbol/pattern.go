package symbol

import (
	"context"
	"iter"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"rts/internal/facts"
	"rts/internal/fuzzy"
	"rts/internal/ngram"
	"rts/internal/symtab"
	"rts/methods"
	"rts/workspace"
)

// A namePattern is one of package fuzzy's ways to match a name.
type namePattern interface {
	Filter() fuzzy.Filter
	Name(name []byte) (cost int, ok bool)
}

// glob collects the definitions that match a pattern, whose qualifiers may have wildcards too.
func (m *matcher) glob(text string) error {
	readings := methods.Readings(text)
	n := needLiterals(fuzzy.Glob(readings[0].Own).Literals())
	equal := func(qualifier, name string) bool {
		_, ok := fuzzy.Glob(qualifier).Name([]byte(name))
		return ok
	}
	return m.inexact(readings, n, func(own string) namePattern { return fuzzy.Glob(own) }, equal)
}

// fuzzy collects the definitions that a query abbreviates. Its qualifiers need only start the real ones.
func (m *matcher) fuzzy(text string) error {
	equal := func(qualifier, name string) bool {
		return len(qualifier) <= len(name) && strings.EqualFold(qualifier, name[:len(qualifier)])
	}
	return m.inexact(methods.Readings(text), need{}, func(own string) namePattern { return fuzzy.NewQuery(own) }, equal)
}

// inexact matches the whole text against names, and its last part against the names that its other parts qualify.
// For each it goes either through all distinct names or, where few symbols come into question, through those.
func (m *matcher) inexact(readings []methods.Name, n need, compile func(string) namePattern, equal func(qualifier, name string) bool) error {
	outside, err := m.gather(m.snapshot.Unparsed(), n, m.scope)
	if err != nil {
		return err
	}
	search := func(pattern namePattern, name methods.Name) error {
		if files, ok := m.fewFiles(name, outside); ok {
			return m.scanFiles(files, pattern, name)
		}
		return m.scanNames(m.snapshot.SymbolTables(outside), pattern, name)
	}
	whole := compile(readings[len(readings)-1].Own)
	if len(readings) == 1 {
		return search(whole, methods.Name{})
	}
	name := readings[0]
	name.Equal = equal
	if err := search(unless{compile(name.Own), whole}, name); err != nil {
		return err
	}
	return search(whole, methods.Name{})
}

// unless is a pattern less the names that another matches.
type unless struct {
	namePattern
	other namePattern
}

func (u unless) Name(name []byte) (int, bool) {
	cost, ok := u.namePattern.Name(name)
	if ok {
		_, twice := u.other.Name(name)
		ok = !twice
	}
	return cost, ok
}

// inParallel has each item searched by one of several copies of the matcher, and takes in what they find.
func inParallel[T any](m *matcher, items []T, search func(*matcher, T)) error {
	var worst atomic.Int64 // the cost of m's worst result, for the copies to go by
	worst.Store(int64(m.list.worst.cost))
	size := m.list.size
	_, err := methods.Scan(m.ctx, m.snapshot, slices.Values(items),
		func(context.Context, *workspace.Reader) func(T) ([]ranked[definition], error) {
			return func(item T) ([]ranked[definition], error) {
				own := &matcher{request: m.request, scope: m.scope, kinds: m.kinds, cursor: m.cursor, list: newShortlist[definition](size)}
				own.list.worst = rank{cost: int(worst.Load()) + 1}
				search(own, item)
				return own.list.results, nil
			}
		},
		func(_ T, results []ranked[definition]) bool {
			for _, result := range results {
				m.list.offer(result.rank, result.value)
			}
			if len(results) > 0 && len(m.list.results) >= size {
				m.list.best()
				worst.Store(int64(m.list.worst.cost))
			}
			return true
		})
	return err
}

// scanNames goes through the tables' names. As a match costs at least its length, ever fewer are worth decoding.
func (m *matcher) scanNames(tables []workspace.SymbolTable, pattern namePattern, qualified methods.Name) error {
	return inParallel(m, tables, func(m *matcher, table workspace.SymbolTable) {
		filter := pattern.Filter()
		filter.Limit(m.list.worst.cost / costPerByte)
		for name := range table.Names(&filter) {
			if m.stopped() {
				return
			}
			if cost, ok := pattern.Name(name.Text); ok && cost*costPerByte <= m.list.worst.cost {
				m.offerAll(table, name.Symbols(), qualified, string(name.Text), cost*costPerByte)
				filter.Limit(m.list.worst.cost / costPerByte)
			}
		}
	})
}

// scanFiles goes through the symbols of files that are in scope.
func (m *matcher) scanFiles(files []workspace.Parsed, pattern namePattern, qualified methods.Name) error {
	const batch = 64
	return inParallel(m, slices.Collect(slices.Chunk(files, batch)), func(m *matcher, files []workspace.Parsed) {
		for _, f := range files {
			m.scanFile(f, pattern, qualified)
		}
	})
}

func (m *matcher) scanFile(f workspace.Parsed, pattern namePattern, qualified methods.Name) {
	// Symbols with one parent and one owner are qualified alike.
	type placement struct {
		parent symtab.Symbol
		owner  string
	}
	var (
		qualifies = make(map[placement]bool)
		ordinals  = make(map[string]int)
		base      = fileCost(f)
	)
	for s := range f.Facts.Symbols() {
		if m.stopped() {
			return
		}
		if !m.wants(s) {
			continue
		}
		if len(qualified.Qualifiers) > 0 {
			at := placement{owner: s.Owner()}
			if parent, ok := s.Parent(); ok && s.Kind() != facts.Macro && s.Kind() != facts.Heading {
				at.parent = parent
			}
			ok, known := qualifies[at]
			if !known {
				ok = qualified.Qualifies(f, s)
				qualifies[at] = ok
			}
			if !ok {
				continue
			}
		}
		name := s.Name()
		if cost, ok := pattern.Name([]byte(name)); ok {
			m.offer(definition{f, s}, rank{base + cost*costPerByte + symbolCost(s), name, f.Path, ordinals[name]})
			ordinals[name]++
		}
	}
}

// fewFiles returns the files that a search comes down to, if its qualifier, scope or kinds narrow it enough.
func (m *matcher) fewFiles(name methods.Name, outside []workspace.Parsed) (files []workspace.Parsed, ok bool) {
	const fewSymbols = 50_000
	candidates, narrowed := m.filesQualifiedBy(name)
	if !narrowed && m.kinds == nil && m.scope.Paths == nil && m.scope.Admits == nil && m.scope.Languages == nil {
		return nil, false
	}
	seen := make(map[string]bool)
	for _, f := range outside {
		seen[f.Path] = true
	}
	total := 0
	for f := range candidates {
		parsed, ok := m.snapshot.Indexed(f)
		if !ok || seen[f.Path] {
			continue
		}
		count := parsed.Facts.Len()
		if m.kinds != nil {
			count = parsed.Facts.Count(m.kinds)
		}
		if total += count; total > fewSymbols && !narrowed || m.stopped() {
			return nil, false
		}
		if count > 0 {
			seen[f.Path], files = true, append(files, parsed)
		}
	}
	return append(files, outside...), true
}

// filesQualifiedBy yields the files in scope whose text or path may hold the name's last qualifier, some of them twice.
// If the index cannot tell, it yields all.
func (m *matcher) filesQualifiedBy(name methods.Name) (files iter.Seq[workspace.File], narrowed bool) {
	all := m.snapshot.Files(m.scope)
	if len(name.Qualifiers) == 0 {
		return all, false
	}
	literals := fuzzy.Glob(name.Qualifiers[len(name.Qualifiers)-1]).Literals()
	if len(literals) == 0 {
		return all, false
	}
	literal := strings.ToLower(literals[0])
	query := ngram.Literal(literal, true)
	if query.IsAll() || strings.ContainsFunc(literal, func(r rune) bool { return r > math.MaxInt8 }) {
		return all, false
	}
	return func(yield func(workspace.File) bool) {
		for c := range m.snapshot.Candidates(query, workspace.WithinLine, m.scope) {
			if !yield(c.File) {
				return
			}
		}
		piece, _, _ := strings.Cut(literal, "_") // a crate's directory may have - in its place
		for f := range all {
			if strings.Contains(strings.ToLower(f.Path), piece) && !yield(f) {
				return
			}
		}
	}, true
}
