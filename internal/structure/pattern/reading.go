package pattern

import (
	"bytes"
	"slices"
	"strings"

	"rts/internal/facts"
	"rts/internal/lang"
	"rts/internal/structure/prune"
	"rts/internal/structure/syntax"
)

type op uint8

const (
	opEnter op = iota // a node of this kind; the next steps are for its children
	opLeave           // pass over the children that remain
	opToken           // a keyword or punctuation of this kind
	opLeaf            // a node of this kind whose text is parts, with holes between them
	opOne             // $A
	opMany            // $$$A
)

type step struct {
	op    op
	kind  uint16
	parts []string
	holes []hole // one for opOne and opMany
	// Go's grammar cannot tell an index from a type argument, so a hole for what
	// is called takes the f[x] of f[x](y) whichever it was read as.
	callee bool
}

// A reading is one way to understand a pattern.
type reading struct {
	steps []step
	need  prune.Need
	root  string // the kind of a match; "" if there is no one kind

	isRun   bool // it is several statements, not one node
	isCall  bool
	hasName bool
	repeats bool // some name is used by two holes
	// Where a keyword cannot stand a parser takes it for a name, so "return -x" is
	// a subtraction in the place of an expression. That may be right, as it is for
	// print(x), but the reading with the keyword is wanted too.
	mistakesKeyword bool
	// Go's grammar takes f[T](x) for a conversion, but f[T]() and f[1](x) for calls,
	// which the same pattern may stand for.
	conversions int
}

// hasKeyword reports whether the first token is one of the grammar's own.
func (r *reading) hasKeyword() bool {
	i := slices.IndexFunc(r.steps, func(s step) bool { return s.op != opEnter })
	return r.steps[i].op == opToken
}

func (r *reading) equal(other *reading) bool {
	return slices.EqualFunc(r.steps, other.steps, func(a, b step) bool { return a.op == b.op && a.kind == b.kind })
}

// A reader turns the tree of a draft into a reading.
type reader struct {
	*reading
	*draft
	*syntax.Tree
	id   lang.ID
	next int // the first hole that has no step yet
}

// newReading returns nil unless the fragment is the start of one node, or a run
// of whole ones.
func newReading(id lang.ID, d *draft, tree *syntax.Tree) *reading {
	r := reader{reading: &reading{}, draft: d, Tree: tree, id: id}
	root := int32(-1)
	for i, n := range tree.Nodes {
		if n.Start <= d.fragment.Start && d.fragment.End <= n.End {
			root = int32(i)
		}
	}
	if root < 0 {
		return nil
	}
	first, last, count := r.childrenInFragment(root)
	switch {
	case count > 1 && tree.Nodes[first].Is(syntax.Named) && (root == 0 || holdsStatements(tree.KindOf(root).Name)):
		if tree.Nodes[first].Start != d.fragment.Start || tree.Nodes[last].End < d.fragment.End {
			return nil
		}
		r.isRun = true
		r.children(root)
	case trimmed(tree, root).Start != d.fragment.Start:
		return nil
	default:
		r.node(root)
	}
	if r.next < len(d.holes) || len(r.steps) == 0 || r.steps[0].op == opMany {
		return nil
	}
	r.describe(root)
	return r.reading
}

// holdsStatements reports whether the children of a kind follow each other freely.
func holdsStatements(kind string) bool {
	return slices.Contains([]string{"block", "compound_statement", "statements", "class_body", "declaration_list"}, kind)
}

// childrenInFragment returns the first and the last child that overlap the
// fragment, and how many named ones do.
func (r *reader) childrenInFragment(parent int32) (first, last int32, named int) {
	for i := parent + 1; i < r.Nodes[parent].Next; i = r.Nodes[i].Next {
		if n := &r.Nodes[i]; r.inFragment(n) {
			if last = i; first == 0 {
				first = i
			}
			if n.Is(syntax.Named) {
				named++
			}
		}
	}
	return first, last, named
}

func (r *reader) inFragment(n *syntax.Node) bool {
	return !n.Empty() && n.Start < r.fragment.End && n.End > r.fragment.Start
}

func (r *reader) describe(root int32) {
	if s := r.steps[0]; !r.isRun && s.op != opOne {
		r.root = r.Kinds[s.kind].Name
	}
	for i := root; i < r.Nodes[root].Next && r.Nodes[i].Start <= r.fragment.Start; i++ {
		kind := r.KindOf(i)
		r.isCall = r.isCall || strings.Contains(kind.Name, "call") || strings.Contains(kind.Name, "invocation")
		r.mistakesKeyword = kind.Named && r.Has(string(r.TextOf(i)), false)
	}
	seen := map[int]bool{}
	for _, h := range r.holes {
		r.repeats = r.repeats || h.name >= 0 && seen[h.name]
		seen[h.name] = true
	}
}

// node adds the steps for node i.
func (r *reader) node(i int32) {
	n, kind := &r.Nodes[i], r.KindOf(i)
	holdsHole := r.next < len(r.spans) && r.spans[r.next].Start < n.End
	switch {
	case holdsHole && r.isHole(n):
		r.hole()
		last := &r.steps[len(r.steps)-1]
		last.callee = r.id == lang.Go && int(n.Next) < len(r.Nodes) && r.KindOf(n.Next).Name == "argument_list"
	case !kind.Named && !holdsHole:
		if !r.isTerminator(i) {
			r.steps = append(r.steps, step{op: opToken, kind: n.Kind})
			r.need = prune.And(r.need, prune.Token(r.id, kind.Name))
		}
	case r.IsLeaf(i), kind.Verbatim && !holdsHole, r.isOpaque(i):
		r.leaf(i)
	default:
		if kind.Name == "type_conversion_expression" {
			r.conversions++
		}
		r.steps = append(r.steps, step{op: opEnter, kind: n.Kind})
		r.children(i)
		r.steps = append(r.steps, step{op: opLeave})
	}
}

// isHole reports whether a node is just the next hole. Of several with the same
// text the outermost is met first, so that a hole can stand for the most.
func (r *reader) isHole(n *syntax.Node) bool {
	span := r.spans[r.next]
	if n.Start > span.Start || n.End < span.End || len(bytes.TrimSpace(r.text[n.Start:span.Start])) > 0 || r.spellings[r.next].isVoid() {
		return false
	}
	rest := bytes.TrimSpace(r.text[span.End:n.End])
	return len(rest) == 0 || r.holes[r.next].many && string(rest) == ";"
}

func (r *reader) hole() {
	s := step{op: opOne, holes: r.holes[r.next : r.next+1]}
	if r.next++; s.holes[0].many {
		s.op = opMany
	}
	r.steps = append(r.steps, s)
}

// isTerminator reports whether token i is a line end, or a semicolon that stands for one.
func (r *reader) isTerminator(i int32) bool {
	text := bytes.TrimSpace(r.TextOf(i))
	return len(text) == 0 || string(text) == ";" && endsStatementsWithLines(r.id) && r.KindOf(r.Nodes[i].Parent).Name != "for_clause"
}

// isOpaque reports whether node i has text of its own, which its children, all
// punctuation, do not show.
func (r *reader) isOpaque(i int32) bool {
	at, hidden := r.Nodes[i].Start, false
	for child := i + 1; child < r.Nodes[i].Next; child = r.Nodes[child].Next {
		if r.Nodes[child].Is(syntax.Named) && !r.KindOf(i).Verbatim {
			return false
		}
		hidden = hidden || len(bytes.TrimSpace(r.text[at:r.Nodes[child].Start])) > 0
		at = r.Nodes[child].End
	}
	return hidden || len(bytes.TrimSpace(r.text[at:r.Nodes[i].End])) > 0
}

// leaf adds a step that compares node i as text.
func (r *reader) leaf(i int32) {
	s, span := step{op: opLeaf, kind: r.Nodes[i].Kind}, trimmed(r.Tree, i)
	for ; r.next < len(r.spans) && r.spans[r.next].Start >= span.Start && r.spans[r.next].End <= span.End; r.next++ {
		s.parts = append(s.parts, string(r.text[span.Start:r.spans[r.next].Start]))
		s.holes, span.Start = append(s.holes, r.holes[r.next]), r.spans[r.next].End
	}
	s.parts = append(s.parts, string(span.In(r.text)))
	isName := r.KindOf(i).Identifier && s.holes == nil
	for _, part := range s.parts {
		r.need = prune.And(r.need, prune.AnyOf(prune.Text(part, isName)))
	}
	r.steps, r.hasName = append(r.steps, s), r.hasName || isName
}

// trimmed returns the span of node i, less the space that some grammars count as
// part of a token: after a comment or a paragraph, or before a statement.
func trimmed(tree *syntax.Tree, i int32) facts.Span {
	span, kind := tree.Nodes[i].Span, tree.KindOf(i)
	if !kind.Verbatim || kind.Comment {
		text := bytes.TrimLeft(span.In(tree.Text), " \t\n")
		span.Start = span.End - uint32(len(text))
		span.End = span.Start + uint32(len(bytes.TrimRight(text, " \t\n")))
	}
	return span
}

// children adds the steps for those children of a node that are in the fragment.
func (r *reader) children(parent int32) {
	manys := 0
	for i := parent + 1; i < r.Nodes[parent].Next; i = r.Nodes[i].Next {
		n := &r.Nodes[i]
		if !r.inFragment(n) {
			continue
		}
		for r.next < len(r.spans) && r.spellings[r.next].isVoid() && r.spans[r.next].End <= trimmed(r.Tree, i).Start {
			r.hole()
		}
		if r.next < len(r.spans) && r.spellings[r.next].isVoid() && r.spans[r.next].Start <= n.Start && n.End <= r.spans[r.next].End {
			continue
		}
		// A comma goes with a $$$ that takes nothing: always the one after it, and
		// the one before if that leaves "$$$, x, $$$" free to find x anywhere.
		afterMany := len(r.steps) > 0 && r.steps[len(r.steps)-1].op == opMany
		if afterMany {
			manys++
		}
		if r.KindOf(i).Name != "," || !afterMany && (manys == 0 || !r.manyAt(n.Next)) {
			r.node(i)
		}
	}
}

// manyAt reports whether node i is the next hole, and that is a $$$.
func (r *reader) manyAt(i int32) bool {
	return int(i) < len(r.Nodes) && r.next < len(r.holes) && r.holes[r.next].many && r.isHole(&r.Nodes[i])
}
