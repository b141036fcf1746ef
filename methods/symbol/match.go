package symbol

import (
	"math"
	"slices"
	"strings"

	"rts/internal/facts"
	"rts/internal/fuzzy"
	"rts/internal/ngram"
	"rts/internal/symtab"
	"rts/methods"
	"rts/workspace"
)

// A definition is a symbol with its file.
type definition struct {
	file workspace.Parsed
	symtab.Symbol
}

// A namePattern is one of package fuzzy's ways to match a name.
type namePattern interface {
	Filter() fuzzy.Filter
	Name(name []byte) (cost int, ok bool)
}

// A matcher collects the best definitions that a search has not given yet.
type matcher struct {
	*request
	scope  workspace.Scope
	kinds  []facts.Kind // nil for all
	cursor rankCursor
	list   *shortlist[definition]
	steps  int
}

// stopped reports, every so many calls, that the request has ended.
func (m *matcher) stopped() bool {
	m.steps++
	return m.steps%1024 == 0 && m.ctx.Err() != nil
}

// exact collects the definitions with a name.
func (m *matcher) exact(text string) error {
	readings := methods.Readings(text)
	tables, err := m.tables(need{literals: []string{readings[0].Own}, word: true}, m.scope)
	if err != nil {
		return err
	}
	for _, name := range readings {
		for _, table := range tables {
			m.offerAll(table, table.Named(name.Own), name, name.Own, 0)
		}
	}
	return m.ctx.Err()
}

// glob collects the definitions that match a pattern, whose qualifiers may have wildcards too.
func (m *matcher) glob(text string) error {
	readings := methods.Readings(text)
	n := need{literals: fuzzy.Glob(readings[0].Own).Literals()}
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
func (m *matcher) inexact(readings []methods.Name, n need, compile func(string) namePattern, equal func(qualifier, name string) bool) error {
	outside, err := m.gather(m.snapshot.Unparsed(), n, m.scope)
	if err != nil {
		return err
	}
	tables := m.snapshot.SymbolTables(outside)
	whole := compile(readings[len(readings)-1].Own)
	m.scanNames(tables, whole, methods.Name{})
	if name := readings[0]; len(readings) > 1 {
		name.Equal = equal
		rest := unless{compile(name.Own), whole}
		if files, ok := m.filesQualifiedBy(name, outside); ok {
			m.scanFiles(files, rest, name)
		} else {
			m.scanNames(tables, rest, name)
		}
	}
	return m.ctx.Err()
}

// unless is a pattern less the names that another has matched already.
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

// scanNames goes through the tables' names. As a match costs at least its length, ever fewer are worth decoding.
func (m *matcher) scanNames(tables []workspace.SymbolTable, pattern namePattern, qualified methods.Name) {
	filter := pattern.Filter()
	for _, table := range tables {
		for name := range table.Names(&filter) {
			if m.stopped() {
				return
			}
			if cost, ok := pattern.Name(name.Text); ok && cost*costPerByte <= m.list.worst.cost {
				m.offerAll(table, name.Symbols(), qualified, string(name.Text), cost*costPerByte)
				filter.MaxLength = min(filter.MaxLength, m.list.worst.cost/costPerByte)
			}
		}
	}
}

// filesQualifiedBy returns the files whose text or path may hold the name's last qualifier, unless the index cannot tell.
func (m *matcher) filesQualifiedBy(name methods.Name, outside []workspace.Parsed) (files []workspace.Parsed, ok bool) {
	if len(name.Qualifiers) == 0 {
		return nil, false
	}
	literals := fuzzy.Glob(name.Qualifiers[len(name.Qualifiers)-1]).Literals()
	if len(literals) == 0 {
		return nil, false
	}
	literal := strings.ToLower(literals[0])
	query := ngram.Literal(literal, true)
	if query.IsAll() || strings.ContainsFunc(literal, func(r rune) bool { return r > math.MaxInt8 }) {
		return nil, false
	}
	seen := make(map[string]bool)
	for _, f := range outside {
		seen[f.Path] = true
	}
	add := func(f workspace.File) {
		if parsed, ok := m.snapshot.Indexed(f); ok && !seen[f.Path] {
			seen[f.Path], files = true, append(files, parsed)
		}
	}
	for c := range m.snapshot.Candidates(query, workspace.WithinLine, m.scope) {
		add(c.File)
	}
	for f := range m.snapshot.Files(m.scope) {
		if lower := strings.ToLower(f.Path); strings.Contains(lower, literal) || strings.Contains(strings.ReplaceAll(lower, "-", "_"), literal) {
			add(f)
		}
	}
	return append(files, outside...), true
}

// scanFiles goes through the symbols of files that are in scope.
func (m *matcher) scanFiles(files []workspace.Parsed, pattern namePattern, qualified methods.Name) {
	ordinals := make(map[string]int)
	for _, f := range files {
		clear(ordinals)
		base := fileCost(f)
		for s := range f.Facts.Symbols() {
			if m.stopped() {
				return
			}
			name := s.Name()
			if cost, ok := pattern.Name([]byte(name)); ok {
				m.offer(definition{f, s}, qualified, rank{base + cost*costPerByte, name, f.Path, ordinals[name]})
				ordinals[name]++
			}
		}
	}
}

// offerAll considers a table's symbols of one name, which costs so much.
func (m *matcher) offerAll(table workspace.SymbolTable, symbols func(func(symtab.Symbol) bool), qualified methods.Name, name string, cost int) {
	var (
		file   workspace.Parsed
		last   symtab.File
		wanted bool
		next   rank
	)
	for s := range symbols {
		if m.stopped() {
			return
		}
		if s.File() != last {
			last = s.File()
			if file, wanted = table.Owner(last); wanted && m.snapshot.InScope(file.File, &m.scope) {
				next = rank{cost + fileCost(file), name, file.Path, 0}
			} else {
				wanted = false
			}
		}
		if wanted {
			m.offer(definition{file, s}, qualified, next)
			next.ordinal++
		}
	}
}

// offer considers a definition. The rank does not yet count the symbol's own cost.
func (m *matcher) offer(d definition, qualified methods.Name, r rank) {
	if r.cost += symbolCost(d.Symbol); r.cost > m.list.worst.cost || m.kinds != nil && !slices.Contains(m.kinds, d.Kind()) {
		return
	}
	if !m.cursor.gave(r) && qualified.Qualifies(d.file, d.Symbol) {
		m.list.offer(r, d)
	}
}

// results returns what was collected, best first, and how many of them lead by their use.
func (m *matcher) results() (all []ranked[definition], leaders int) {
	all = m.list.best()
	if m.cursor.last.cost >= 0 || len(all) < 2 {
		return all, 0
	}
	field := all[:min(len(all), max(contenders-len(m.cursor.leaders), 0))]
	oneName := !slices.ContainsFunc(field, func(d ranked[definition]) bool { return d.name != field[0].name })
	uses := newPopularity(m.snapshot.UseCounts(m.gathered))
	discounted := make([]ranked[int], len(field))
	for i, d := range field {
		discounted[i] = ranked[int]{d.rank, i}
		if discounted[i].cost -= uses.ofDefinition(d.value.file, d.value.Symbol, d.name); !oneName {
			discounted[i].cost -= uses.ofName(d.name)
		}
	}
	slices.SortFunc(discounted, func(a, b ranked[int]) int { return a.compare(b.rank) })
	leaders = min(len(field), max(maxLeaders-len(m.cursor.leaders), 0))
	ordered := make([]ranked[definition], 0, len(all))
	leads := make([]bool, len(all))
	for _, d := range discounted[:leaders] {
		ordered, leads[d.value] = append(ordered, all[d.value]), true
	}
	for i, d := range all {
		if !leads[i] {
			ordered = append(ordered, d)
		}
	}
	return ordered, leaders
}

// newMatcher returns a matcher that collects enough for a page, and to know whether another follows.
func (r *request) newMatcher(scope workspace.Scope, cursor rankCursor, pageSize int) *matcher {
	return &matcher{request: r, scope: scope, cursor: cursor, list: newShortlist[definition](max(pageSize+1, contenders))}
}
