package symbol

import (
	"iter"
	"slices"

	"rts/internal/facts"
	"rts/internal/symtab"
	"rts/methods"
	"rts/workspace"
)

// A definition is a symbol with its file.
type definition struct {
	file workspace.Parsed
	symtab.Symbol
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
	tables, err := m.tables(needWord(readings[0].Own), m.scope)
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

// offerAll considers a table's symbols of one name, which costs so much.
func (m *matcher) offerAll(table workspace.SymbolTable, symbols iter.Seq[symtab.Symbol], qualified methods.Name, name string, cost int) {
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
		if !m.wants(s) {
			continue
		}
		if s.File() != last {
			last = s.File()
			file, wanted = table.Owner(last)
			wanted = wanted && m.snapshot.InScope(file.File, &m.scope)
			next = rank{name: name, path: file.Path}
		}
		if !wanted || !qualified.Qualifies(file, s) {
			continue
		}
		if own := cost + symbolCost(s); own <= m.list.worst.cost { // the file's cost takes longer to find
			next.cost = own + fileCost(file)
			m.offer(definition{file, s}, next)
		}
		next.ordinal++
	}
}

// wants reports whether the symbol is of a kind asked for.
func (m *matcher) wants(s symtab.Symbol) bool {
	return m.kinds == nil || slices.Contains(m.kinds, s.Kind())
}

func (m *matcher) offer(d definition, r rank) {
	if r.cost <= m.list.worst.cost && !m.cursor.gave(r) {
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
