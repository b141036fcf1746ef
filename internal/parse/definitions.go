package parse

import (
	"bytes"
	"cmp"
	"slices"

	"rts/internal/facts"
)

// definitions turns the marks and macros into a file's definitions.
func (c *collector) definitions() []facts.Definition {
	c.dropRivals()
	for i := range c.marks {
		if m := &c.marks[i]; m.kind != 0 {
			c.endBeforeRepair(m)
			c.attachLeaders(m)
		}
	}
	c.sortMarks()
	c.extendHeadings()
	c.hoistAttributes()

	n := nester{collector: c, found: make([]facts.Definition, 0, len(c.marks)+len(c.macros))}
	marks := c.marks
	for _, macro := range c.macros {
		for ; len(marks) > 0 && marks[0].whole.Start < macro.Whole.Start; marks = marks[1:] {
			n.place(&marks[0])
		}
		signature := facts.Span{Start: macro.Whole.Start, End: c.lineEnd(macro.Name.End, macro.Whole.End)}
		n.place(&mark{kind: facts.Macro, whole: macro.Whole, name: macro.Name, signature: signature})
	}
	for i := range marks {
		n.place(&marks[i])
	}
	return n.found
}

// dropRivals keeps one mark for each occurrence of a name: that of the earliest pattern, with its optional captures if it has them.
func (c *collector) dropRivals() {
	slices.SortFunc(c.marks, func(a, b mark) int {
		if a.name != b.name {
			return byStart(a.name, b.name)
		}
		return cmp.Or(cmp.Compare(a.trust, b.trust), cmp.Compare(a.pattern, b.pattern), cmp.Compare(b.doc.End, a.doc.End), cmp.Compare(b.owner.End, a.owner.End))
	})
	c.marks = slices.CompactFunc(c.marks, func(a, b mark) bool { return !a.name.Empty() && a.name == b.name })
	c.marks = slices.DeleteFunc(c.marks, func(m mark) bool {
		return m.role == roleIgnored || isValue(m.kind) && importAt(c.imports, m.name.Start) != nil // const fs = require("fs")
	})
}

// sortMarks puts outer marks before inner ones. Of those with one extent the last encloses the text, so a function
// follows the other definitions, and a scope overrides a local one.
func (c *collector) sortMarks() {
	rank := func(m *mark) int {
		switch {
		case m.role == roleScope:
			return 3
		case m.role == roleLocal:
			return 2
		case m.kind.Callable():
			return 1
		}
		return 0
	}
	slices.SortFunc(c.marks, func(a, b mark) int {
		if order := byStart(a.whole, b.whole); order != 0 {
			return order
		}
		return cmp.Or(rank(&a)-rank(&b), cmp.Compare(a.name.Start, b.name.Start))
	})
}

// extendHeadings makes each heading cover its section.
func (c *collector) extendHeadings() {
	type section struct {
		heading *mark
		level   int
	}
	var open []section
	closeFrom := func(level int, end uint32) {
		for ; len(open) > 0 && open[len(open)-1].level >= level; open = open[:len(open)-1] {
			heading := open[len(open)-1].heading
			heading.whole = trimBlank(facts.Span{Start: heading.whole.Start, End: end}, c.text)
		}
	}
	for i := range c.marks {
		if m := &c.marks[i]; m.kind == facts.Heading {
			text := m.whole.In(c.text)
			level := len(text) - len(bytes.TrimLeft(text, "#"))
			if level == 0 { // underlined with = or -
				level = 2 - bytes.Count(text[len(text)-1:], []byte("="))
			}
			closeFrom(level, m.whole.Start)
			open = append(open, section{m, level})
		}
	}
	closeFrom(0, uint32(len(c.text)))
}

// hoistAttributes gives a field that is declared inside a method the extent of that method, which makes the two siblings.
func (c *collector) hoistAttributes() {
	if !slices.ContainsFunc(c.marks, func(m mark) bool { return m.role == roleAttribute }) {
		return
	}
	var open []*mark
	for i := range c.marks {
		m := &c.marks[i]
		for len(open) > 0 && open[len(open)-1].whole.End < m.whole.End {
			open = open[:len(open)-1]
		}
		if n := len(open); m.role == roleAttribute && n >= 2 && open[n-1].kind.Callable() && open[n-2].kind.IsType() {
			m.whole, m.ownEnd = open[n-1].whole, m.whole.End
		} else if m.kind.Callable() || m.kind.IsType() {
			open = append(open, m)
		}
	}
	c.sortMarks()
}
