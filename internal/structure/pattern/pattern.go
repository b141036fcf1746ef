// Package pattern matches code with holes, such as f($A, $$$REST), against syntax
// trees. The notation is ast-grep's. It must not know how a tree is made.
//
// A pattern is not valid code, so its holes are spelled as names and it is set
// in one context after another until it parses. Each such reading is compiled
// to a list of steps that walks a tree in preorder.
package pattern

import (
	"iter"
	"slices"
	"strings"

	"rts/internal/lang"
	"rts/internal/structure/prune"
	"rts/internal/structure/syntax"
)

// The search for unusual spellings is only made for patterns of modest size.
const (
	maxUnusualHoles = 8
	maxUnusualSize  = 512
)

// A Pattern is compiled for one grammar, and serves one goroutine.
type Pattern struct {
	names    []string
	readings []*reading
	matcher  matcher
}

// Compile reads source as code of a language. parse gives the tree of a text,
// which need only last until the next call.
func Compile(id lang.ID, source string, parse func([]byte) *syntax.Tree) (*Pattern, *syntax.Fault) {
	c := compiler{id: id, source: dedent(source), parse: parse, contexts: slices.Concat(contextsOf(id)...)}
	p := &Pattern{}
	c.holes, p.names = findHoles(c.source)
	if c.source == "" || len(c.holes) == 1 && c.holes[0].many && c.holes[0].end-c.holes[0].start == len(c.source) {
		return nil, &syntax.Fault{Message: "it holds no code; write code with holes, such as f($A, $$$)"}
	}
	p.readings = c.read(usualSpellings(c.holes, nameSpellings(id)))
	if len(c.holes) <= maxUnusualHoles && len(c.source) <= maxUnusualSize {
		unusual := unusualSpellings(c.holes, nameSpellings(id))
		switch {
		case p.readings == nil:
			p.readings = c.read(unusual)
		case lackKeyword(p.readings):
			p.readings = append(p.readings, slices.DeleteFunc(c.read(unusual), func(r *reading) bool { return !r.hasKeyword() })...)
		case p.readings[0].conversions > 0:
			p.readings = c.addCalls(p.readings, unusual)
		}
	}
	if p.readings == nil {
		return nil, c.explain()
	}
	p.matcher.bound = make([]binding, len(p.names))
	return p, nil
}

// dedent removes the blank space around source, and the indentation of its
// first line from every line.
func dedent(source string) string {
	source = strings.ReplaceAll(source, "\r\n", "\n")
	code := strings.TrimLeft(source, " \t\n")
	lead := source[:len(source)-len(code)]
	return strings.TrimSpace(strings.ReplaceAll(code, "\n"+lead[strings.LastIndexByte(lead, '\n')+1:], "\n"))
}

type compiler struct {
	id       lang.ID
	source   string
	holes    []hole
	contexts []context
	parse    func([]byte) *syntax.Tree
}

// read returns the readings that say what the pattern means.
func (c *compiler) read(spellings iter.Seq[[]spelling]) (readings []*reading) {
	var run *reading
	for _, context := range c.contexts {
		if readings != nil && !context.also && !lackKeyword(readings) {
			continue
		}
		switch r := c.readIn(context, spellings); {
		case r == nil || slices.ContainsFunc(readings, r.equal):
		case r.isRun:
			if run == nil {
				run = r
			}
		case readings == nil, r.addsTo(readings[0], context):
			readings = append(readings, r)
		}
	}
	if readings == nil && run != nil {
		return []*reading{run}
	}
	return readings
}

// addCalls adds the readings in which some spelling turns a conversion into a call.
func (c *compiler) addCalls(readings []*reading, spellings iter.Seq[[]spelling]) []*reading {
	for s := range spellings {
		for _, r := range c.read(slices.Values([][]spelling{s})) {
			if r.conversions < readings[0].conversions && !slices.ContainsFunc(readings, r.equal) {
				readings = append(readings, r)
			}
		}
	}
	return readings
}

// lackKeyword reports whether the first reading takes a keyword for a name, and
// no other has it as a keyword.
func lackKeyword(readings []*reading) bool {
	return readings[0].mistakesKeyword && !slices.ContainsFunc(readings, (*reading).hasKeyword)
}

// addsTo reports whether r, read in a context, is wanted beside the first reading.
func (r *reading) addsTo(first *reading, c context) bool {
	switch {
	case first.mistakesKeyword && r.hasKeyword():
		return true
	case !c.also, first.isCall, c.typed && !r.hasName:
		return false
	}
	return first.mistakesKeyword || !r.mistakesKeyword
}

// readIn returns the first reading that some spelling has in a context, or nil.
func (c *compiler) readIn(context context, spellings iter.Seq[[]spelling]) *reading {
	for s := range spellings {
		d := newDraft(c.source, c.holes, s, context)
		if tree := c.parse(d.text); !tree.Nodes[0].Is(syntax.HasError) {
			if r := newReading(c.id, d, tree); r != nil {
				return r
			}
		}
	}
	return nil
}

// Names lists the holes that capture.
func (p *Pattern) Names() []string { return p.names }

// Need returns what the text of every match holds.
func (p *Pattern) Need() prune.Need {
	needs := make([]prune.Need, len(p.readings))
	for i, r := range p.readings {
		needs[i] = r.need
	}
	return prune.Or(needs...)
}

// Roots names the kinds of node that a match can be, or none if it can be any
// node or a run of them.
func (p *Pattern) Roots() (kinds []string) {
	for _, r := range p.readings {
		if r.root == "" {
			return nil
		}
		if !slices.Contains(kinds, r.root) {
			kinds = append(kinds, r.root)
		}
	}
	return kinds
}
