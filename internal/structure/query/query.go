// Package query does all for a tree-sitter query but match its shape: it reads
// the query, says what text a match needs, and judges the predicates. It must
// not know how a tree is made.
//
// The library mishandles predicates and keeps at most three captures on a node.
// So it is given a rewritten query that has no predicates and at most one
// capture, a slot, on each element.
package query

import (
	"slices"
	"strings"

	"rts/internal/facts"
	"rts/internal/lang"
	"rts/internal/structure/prune"
	"rts/internal/structure/syntax"
)

// A Query is checked for one grammar, and serves one goroutine.
type Query struct {
	id      lang.ID
	grammar *syntax.Grammar
	source  string

	names      []string
	numbers    map[string]int // the inverse of names
	predicates [][]predicate  // by pattern
	regexes    int
	need       prune.Need
	roots      []string
	anyRoot    bool

	shape   strings.Builder
	origins []origin
	slots   []slot
}

// A slot is what a capture of the shape stands for.
type slot struct {
	names   []int // perhaps with wholeMatch
	present bool  // the node must not be a missing one, since its text is needed
}

func (s *slot) has(name int) bool { return slices.Contains(s.names, name) }

// A Node is what a slot captured. Its layout is shared with C.
type Node struct {
	facts.Span
	Slot  uint16
	Flags syntax.Flags
}

// Compile checks source, as far as can be done without the library.
func Compile(id lang.ID, grammar *syntax.Grammar, source string) (*Query, *syntax.Fault) {
	q := &Query{id: id, grammar: grammar, source: source, numbers: map[string]int{}}
	clauses, fault := parse(source)
	if fault != nil {
		return nil, fault
	}
	for _, c := range clauses {
		for _, call := range c.calls {
			if fault := q.checkAllowed(call); fault != nil {
				return nil, fault
			}
		}
	}
	needs := make([]prune.Need, len(clauses))
	for i, c := range clauses {
		if needs[i], fault = q.addPattern(c); fault != nil {
			return nil, fault
		}
	}
	q.need = prune.Or(needs...)
	return q, nil
}

func (q *Query) addPattern(c clause) (prune.Need, *syntax.Fault) {
	captures := map[string]int{}
	q.number(c.root, captures)
	w := writer{Query: q, root: c.root, tokensArePresent: true}
	// The root is captured only if it may be wanted, as that makes matching slower.
	w.capturesRoot = !alwaysCaptures(c.root)
	for _, call := range c.calls {
		p, fault := q.predicate(call, captures)
		if fault != nil {
			return nil, fault
		}
		w.tests = append(w.tests, p)
		w.capturesRoot = w.capturesRoot || p.subject == wholeMatch
		if p.want && p.property&(syntax.Missing|syntax.Error|syntax.HasError) != 0 {
			// What is wrong in a file shows only when all of it is parsed.
			q.anyRoot, w.tokensArePresent = true, false
		}
	}
	q.predicates = append(q.predicates, w.tests)
	q.addRoots(c.root)
	need := w.element(c.root, 0)
	q.shape.WriteByte('\n')
	return need, w.fault
}

// number gives a number to each capture within e.
func (q *Query) number(e *element, captures map[string]int) {
	for _, child := range e.children {
		q.number(child, captures)
	}
	for _, name := range e.captures {
		if _, known := q.numbers[name]; !known {
			q.numbers[name], q.names = len(q.names), append(q.names, name)
		}
		captures[name] = q.numbers[name]
	}
}

// optional reports whether e may match without taking a first node.
func optional(e *element) bool {
	switch {
	case strings.ContainsAny(e.quantifiers, "?*"), e.form == formAnchor, e.form == formAbsent:
		return true
	case e.form == formGroup:
		return optional(e.children[0])
	}
	return e.form == formChoice && slices.ContainsFunc(e.children, optional)
}

func alwaysCaptures(e *element) bool {
	switch {
	case optional(e):
		return false
	case e.captures != nil:
		return true
	case e.form == formChoice:
		return !slices.ContainsFunc(e.children, func(c *element) bool { return !alwaysCaptures(c) })
	}
	return slices.ContainsFunc(e.children, alwaysCaptures)
}

func (q *Query) addRoots(e *element) {
	switch {
	case e.quantifiers != "":
		q.anyRoot = true
	case e.form == formChoice, e.form == formGroup && len(e.children) == 1:
		for _, child := range e.children {
			q.addRoots(child)
		}
	case (e.form == formNode || e.form == formToken) && q.grammar.Has(e.name, e.form == formNode):
		q.roots = append(q.roots, e.name)
	default:
		q.anyRoot = true
	}
}

// Shape returns the query for the library. Its captures are numbered as slots
// are, and its patterns as the source's.
func (q *Query) Shape() string { return q.shape.String() }

// Names lists the captures.
func (q *Query) Names() []string { return q.names }

// Need returns what the text of every match holds.
func (q *Query) Need() prune.Need { return q.need }

// Roots names the kinds of node that a match lies within, or none if it can be
// any node or a run of them.
func (q *Query) Roots() []string {
	if q.anyRoot {
		return nil
	}
	return q.roots
}

// Match judges what a pattern of the shape captured in text. The span of the
// match is that of @match, or else of all captures, or else of the root node.
func (q *Query) Match(pattern int, text []byte, nodes []Node) (m syntax.Match, ok bool) {
	for i := range q.predicates[pattern] {
		if !q.holds(&q.predicates[pattern][i], text, nodes) {
			return m, false
		}
	}
	const root, captured, chosen = 1, 2, 3
	best := 0
	for _, n := range nodes {
		s := &q.slots[n.Slot]
		if s.present && n.Flags&syntax.Missing != 0 {
			return m, false
		}
		for _, name := range s.names {
			rank := root
			if name != wholeMatch {
				if m.Captures, rank = syntax.AppendCapture(m.Captures, name, n.Span), captured; q.names[name] == "match" {
					rank = chosen
				}
			}
			if rank > best {
				best, m.Span = rank, n.Span
			} else if rank == best {
				m.Start, m.End = min(m.Start, n.Start), max(m.End, n.End)
			}
		}
	}
	return m, best > 0
}

func (q *Query) faultAt(offset int, format string, args ...any) *syntax.Fault {
	return syntax.FaultAt(q.source, offset, format, args...)
}
