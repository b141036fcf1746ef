package symbol

import (
	"fmt"
	"slices"

	"rts/internal/fuzzy"
	"rts/methods"
	"rts/methods/grep"
	"rts/protocol"
	"rts/workspace"
)

const (
	maxSuggestions = 5
	maxTextHits    = 10
)

// explainMiss says what a search that found nothing may have been after. None of it is passed off as a match.
func (m *matcher) explainMiss(result *protocol.FindSymbolResult, p *protocol.FindSymbolParams) error {
	if result.Hints = methods.ScopeHints(m.snapshot, m.scope); result.Hints != nil {
		return nil
	}
	typed := p.Name + p.Pattern + p.Query
	if p.Name == "" {
		if p.Pattern != "" && !protocol.HasWildcards(typed) {
			result.Hints = append(result.Hints, "A pattern matches whole names; put * where there may be more.")
		}
		result.Suggestions = m.suggest(typed, m.scope)
		return m.ctx.Err()
	}
	if protocol.HasWildcards(typed) {
		result.Hints = append(result.Hints, "The name was taken literally; for wildcards use pattern.")
	}
	if other, ok := m.best(typed, workspace.Scope{}); ok { // only the scope or the kind has ruled it out
		result.Hints = append(result.Hints, fmt.Sprintf("Outside the scope or kind asked for, there is %s %s at %s:%d.",
			other.Kind(), other.QualifiedName(), other.file.Path, other.Line()))
		return nil
	}
	result.Suggestions = m.suggest(typed, m.scope)
	hits, err := grep.Grep(m.ctx, m.snapshot, protocol.GrepParams{
		Text: methods.Readings(typed)[0].Own, Word: true, Scope: p.Scope, Page: protocol.Page{Limit: maxTextHits},
	})
	if protocol.CodeOf(err) == protocol.InvalidParams { // a name with a line break is in no line
		return nil
	}
	result.TextHits = hits.Matches
	return err
}

// aside returns a request for a search that the answer can do without. It parses little, and leaves no mark on r.
func (r *request) aside() *request {
	aside := newRequest(r.ctx, r.snapshot)
	aside.waitEnd = aside.waitEnd.Add(asideWait - parseWait)
	return aside
}

// best returns the definition that a name most likely means.
func (r *request) best(name string, scope workspace.Scope) (definition, bool) {
	m := r.aside().newMatcher(scope, firstPage(), 1)
	if m.exact(name) != nil {
		return definition{}, false
	}
	all, _ := m.results()
	if len(all) == 0 {
		return definition{}, false
	}
	return all[0].value, true
}

// suggest returns the qualified names of definitions that are spelt nearly as typed, or failing those, that it abbreviates.
func (r *request) suggest(typed string, scope workspace.Scope) (names []string) {
	m := r.aside().newMatcher(scope, firstPage(), contenders)
	tables, err := m.tables(need{}, scope)
	if err != nil {
		return nil
	}
	own := methods.Readings(typed)[0].Own
	for _, pattern := range [...]namePattern{fuzzy.NewNear(own), fuzzy.NewQuery(own)} {
		if m.scanNames(tables, pattern, methods.Name{}) != nil || len(m.list.results) > 0 {
			break
		}
	}
	all, _ := m.results()
	for _, d := range all {
		if name := d.value.QualifiedName(); len(names) < maxSuggestions && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
