package parse

import (
	"cmp"
	"slices"

	"rts/internal/facts"
)

// A nester takes marks from the outside in, and decides from their surroundings which are definitions and of what.
type nester struct {
	*collector
	found    []facts.Definition
	open     []frame
	assigned map[assignment]bool
}

// A frame is a mark that encloses the current one.
type frame struct {
	*mark
	index int32  // in found, of the innermost definition that this frame is or lies in; or -1
	owner string // of the definitions in a roleScope
}

type assignment struct {
	parent      int32
	owner, name string
}

func (n *nester) place(m *mark) {
	outer := n.enclosing(m)
	if m.kind == 0 {
		n.open = append(n.open, frame{m, outer.index, dotted(m.owner.In(n.text))})
		return
	}
	name, owner := m.name, m.owner
	if m.qualified {
		owner, name = splitQualified(m.name, n.text)
	}
	d := facts.Definition{
		Name: nameText(name.In(n.text), m.kind), Parent: outer.index, Owner: cmp.Or(dotted(owner.In(n.text)), outer.owner),
		Declaration: m.declared, NameOffset: name.Start, Whole: m.whole, Signature: trimBlank(m.signature, n.text), Doc: m.doc,
	}
	if d.Kind = kindInside(outer, m, d.Owner); d.Kind == 0 || d.Name == "" || n.grammar.assigns && !n.firstAssignment(&d) {
		return
	}
	if d.Doc.Empty() {
		d.Doc = n.docComment(m)
	}
	n.position(&d, cmp.Or(m.ownEnd, m.whole.End))
	if m.kind != facts.Macro {
		m.kind = d.Kind
		n.open = append(n.open, frame{mark: m, index: int32(len(n.found))})
	}
	n.found = append(n.found, d)
}

// enclosing closes the frames that do not hold m, and returns the one that m belongs to. At the top level that has no mark.
func (n *nester) enclosing(m *mark) frame {
	for len(n.open) > 0 {
		top := n.open[len(n.open)-1]
		// The definitions in "a, b int" and in "a = b = 0" are siblings.
		sibling := m.kind != 0 && top.whole == m.whole || m.kind == facts.Variable && isValue(top.kind) && top.whole.End == m.whole.End
		if m.whole.End <= top.whole.End && !sibling {
			break
		}
		n.open = n.open[:len(n.open)-1]
	}
	for _, f := range slices.Backward(n.open) {
		// In "typedef struct a {…} b", neither a nor anything beside it is part of b.
		if !m.kind.IsType() || f.kind == 0 || f.name.Start < m.name.Start || f.kind.IsType() && f.kind != facts.Type {
			return f
		}
	}
	return frame{index: -1}
}

// kindInside returns the kind that m has in a frame, or 0 if it is no definition there.
func kindInside(outer frame, m *mark, owner string) facts.Kind {
	var inType, inFunction, inValue bool
	if outer.mark != nil {
		inType = outer.kind.IsType() || outer.role == roleScope
		inFunction = outer.kind.Callable() || outer.role == roleLocal
		inValue = isValue(outer.kind)
	}
	switch {
	case m.kind == facts.Function && inType:
		return facts.Method
	case m.kind == facts.Field, m.kind == facts.Method && m.declared:
		if inFunction || outer.mark == nil && owner == "" {
			return 0 // part of an anonymous type
		}
	case isValue(m.kind) && (inFunction || inValue):
		return 0
	case m.kind == facts.Variable && inType:
		return facts.Field
	}
	return m.kind
}

func isValue(kind facts.Kind) bool {
	return kind == facts.Variable || kind == facts.Constant || kind == facts.Field
}

// firstAssignment reports whether d is anything but a further assignment to a known variable. It makes a name in capitals a constant.
func (n *nester) firstAssignment(d *facts.Definition) bool {
	key := assignment{d.Parent, d.Owner, d.Name}
	if n.assigned[key] && isValue(d.Kind) {
		return false
	}
	if n.assigned == nil {
		n.assigned = make(map[assignment]bool)
	}
	n.assigned[key] = true
	if isValue(d.Kind) && inCapitals(d.Name) {
		d.Kind = facts.Constant
	}
	return true
}
