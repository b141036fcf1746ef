package pattern

import (
	"bytes"
	"slices"

	"rts/internal/facts"
	"rts/internal/structure/syntax"
)

// Find calls emit for each match in tree, outer ones first.
func (p *Pattern) Find(tree *syntax.Tree, emit func(syntax.Match)) {
	m := &p.matcher
	m.Tree = tree
	for i := range int32(len(tree.Nodes)) {
		for _, r := range p.readings {
			if m.reading = r; m.suits(&r.steps[0], i) && m.matchAt(i) {
				emit(m.result(i))
				break
			}
		}
	}
}

// A binding is what a hole stands for: a run of sibling nodes, or a part of one's text.
type binding struct {
	set      bool
	from, to int32 // equal for a part
	part     facts.Span
	isPart   bool
}

// A deadEnd records that a $$$ failed from some child of a node on.
type deadEnd struct{ parent, from int32 }

// matcher runs a reading's steps. Its position is a node, at, and that node's
// parent; at is the parent's Next once no child remains.
type matcher struct {
	*syntax.Tree
	*reading
	bound    []binding // by name
	trail    []int     // the names bound, in order
	deadEnds []deadEnd // by step
	end      uint32    // of the last node matched
	a, b     []byte    // scratch for comparing code
}

func (m *matcher) matchAt(i int32) bool {
	m.unbind(0)
	m.deadEnds = slices.Grow(m.deadEnds[:0], len(m.steps))[:len(m.steps)]
	clear(m.deadEnds)
	return m.run(0, i, m.Nodes[i].Parent)
}

func (m *matcher) unbind(keep int) {
	for _, name := range m.trail[keep:] {
		m.bound[name].set = false
	}
	m.trail = m.trail[:keep]
}

func (m *matcher) endOf(parent int32) int32 { return m.Nodes[max(parent, 0)].Next }

// run reports whether the steps from pc on match.
func (m *matcher) run(pc int, at, parent int32) bool {
	for ; pc < len(m.steps); pc++ {
		s, end := &m.steps[pc], m.endOf(parent)
		switch s.op {
		case opLeave:
			at, parent, m.end = end, m.Nodes[parent].Parent, m.Nodes[parent].End
			continue
		case opMany:
			return m.runMany(pc, at, parent)
		}
		for ; at < end && !m.suits(s, at); at = m.Nodes[at].Next {
			if !m.mayPass(s, at) {
				return false
			}
		}
		switch {
		case s.callee && at < end && m.Nodes[at].Next < end && m.KindOf(m.Nodes[at].Next).Name == "type_arguments":
			arguments := &m.Nodes[m.Nodes[at].Next]
			if !m.bind(s.holes[0], binding{isPart: true, part: facts.Span{Start: m.Nodes[at].Start, End: arguments.End}}) {
				return false
			}
			at = arguments.Next
		case at == end,
			s.op == opOne && !m.bind(s.holes[0], binding{from: at, to: m.Nodes[at].Next}),
			s.op == opLeaf && !m.bindParts(s, at):
			return false
		case s.op == opEnter:
			at, parent = at+1, at
		default:
			at, m.end = m.Nodes[at].Next, m.Nodes[at].End
		}
	}
	return true
}

// runMany lets a $$$ take as few nodes as the later steps allow.
func (m *matcher) runMany(pc int, from, parent int32) bool {
	// Unless holes must agree, what fails from one child on fails from a later one.
	dead := &m.deadEnds[pc]
	if !m.repeats && dead.from > 0 && dead.parent == parent && dead.from <= from {
		return false
	}
	to, end, keep := from, m.endOf(parent), len(m.trail)
	if pc+1 == len(m.steps) || m.steps[pc+1].op == opLeave {
		to = end
	}
	for ; ; to = m.Nodes[to].Next {
		if to == end || m.steps[pc+1].op == opMany || m.suits(&m.steps[pc+1], to) {
			if m.bind(m.steps[pc].holes[0], binding{from: from, to: to}) && m.run(pc+1, to, parent) {
				return true
			}
			m.unbind(keep)
		}
		if to == end {
			*dead = deadEnd{parent, from}
			return false
		}
	}
}

// suits reports whether node i is of the sort that a step takes.
func (m *matcher) suits(s *step, i int32) bool {
	n := &m.Nodes[i]
	switch s.op {
	case opOne:
		return m.isCode(i) || s.holes[0].anyNode && !n.Is(syntax.Named|syntax.Missing)
	case opLeaf:
		// A name is the same name whether the grammar calls it a type, a field or a variable.
		if n.Kind != s.kind && (!m.Kinds[s.kind].Identifier || !m.Kinds[n.Kind].Identifier || !m.IsLeaf(i)) {
			return false
		}
		return s.holes != nil || string(trimmed(m.Tree, i).In(m.Text)) == s.parts[0]
	}
	return n.Kind == s.kind && !n.Is(syntax.Missing)
}

// isCode reports whether node i is one that a hole captures.
func (m *matcher) isCode(i int32) bool {
	return m.Nodes[i].Flags&(syntax.Named|syntax.Missing) == syntax.Named && !m.KindOf(i).Comment && !m.Nodes[i].Empty()
}

// mayPass reports whether a step may pass over node i, which does not suit it.
// Comments and line ends never count. Keywords and punctuation that the pattern
// leaves out do not either, unless they stand where it has a hole or a subtree.
func (m *matcher) mayPass(s *step, i int32) bool {
	kind := m.KindOf(i)
	if kind.Named {
		return kind.Comment || m.Nodes[i].Empty()
	}
	return s.op == opToken || s.op == opLeaf || kind.Name == ";" || len(bytes.TrimSpace(m.TextOf(i))) == 0
}

// bindParts matches the holes within a leaf's text, each as short as it can be.
func (m *matcher) bindParts(s *step, i int32) bool {
	if s.holes == nil {
		return true
	}
	span, last := trimmed(m.Tree, i), len(s.holes)
	text, hasPrefix := bytes.CutPrefix(span.In(m.Text), []byte(s.parts[0]))
	text, hasSuffix := bytes.CutSuffix(text, []byte(s.parts[last]))
	if !hasPrefix || !hasSuffix {
		return false
	}
	start := span.Start + uint32(len(s.parts[0]))
	for j, h := range s.holes {
		part, found := text, true
		if j+1 < last {
			part, text, found = bytes.Cut(text, []byte(s.parts[j+1]))
		}
		if !found || !m.bind(h, binding{isPart: true, part: facts.Span{Start: start, End: start + uint32(len(part))}}) {
			return false
		}
		start += uint32(len(part) + len(s.parts[j+1]))
	}
	return true
}

// bind gives a hole its code, which must equal any that its name already has.
func (m *matcher) bind(h hole, b binding) bool {
	if h.name < 0 {
		return true
	}
	if earlier := m.bound[h.name]; earlier.set {
		m.a, m.b = m.appendTokens(m.a[:0], earlier), m.appendTokens(m.b[:0], b)
		return bytes.Equal(m.a, m.b)
	}
	b.set = true
	m.bound[h.name], m.trail = b, append(m.trail, h.name)
	return true
}

// appendTokens writes a binding's code without its layout and comments.
func (m *matcher) appendTokens(out []byte, b binding) []byte {
	token := func(text []byte) {
		if len(text) > 0 {
			out = append(append(out, text...), 0)
		}
	}
	token(b.part.In(m.Text))
	for top := b.from; top < b.to; top = m.Nodes[top].Next {
		if !m.isCode(top) && m.Nodes[b.from].Next != b.to {
			continue // a separator
		}
		at := m.Nodes[top].Start
		for i := top; i < m.Nodes[top].Next; {
			n, kind := &m.Nodes[i], m.KindOf(i)
			if !m.IsLeaf(i) && !kind.Verbatim {
				i++
				continue
			}
			token(bytes.TrimSpace(m.Text[at:n.Start])) // what the grammar hides
			if kind.Verbatim && !kind.Comment {
				token(m.TextOf(i))
			} else if !kind.Comment {
				token(bytes.TrimSpace(m.TextOf(i)))
			}
			at, i = n.End, n.Next
		}
		token(bytes.TrimSpace(m.Text[at:m.Nodes[top].End]))
	}
	return out
}

// result describes the match that started at node i.
func (m *matcher) result(i int32) syntax.Match {
	match := syntax.Match{Span: facts.Span{Start: trimmed(m.Tree, i).Start, End: m.end}}
	for _, name := range m.trail {
		b := m.bound[name]
		if b.isPart {
			match.Captures = syntax.AppendCapture(match.Captures, name, b.part)
		}
		for j := b.from; j < b.to && len(match.Captures) <= syntax.MaxCaptures; j = m.Nodes[j].Next {
			if m.isCode(j) || m.takesToken(name) {
				match.Captures = syntax.AppendCapture(match.Captures, name, trimmed(m.Tree, j))
				match.End = max(match.End, m.Nodes[j].End)
			}
		}
	}
	return match
}

// takesToken reports whether a name belongs to a $$ hole.
func (m *matcher) takesToken(name int) bool {
	return slices.ContainsFunc(m.steps, func(s step) bool { return s.op == opOne && s.holes[0].name == name })
}
