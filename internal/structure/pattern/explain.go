package pattern

import (
	"slices"
	"strings"

	"rts/internal/structure/syntax"
)

// explain says what is wrong in the context where the pattern parses furthest.
func (c *compiler) explain() *syntax.Fault {
	offset, problem := -1, "this is not one piece of code"
	for _, context := range c.contexts {
		for s := range usualSpellings(c.holes, nameSpellings(c.id)) {
			d := newDraft(c.source, c.holes, s, context)
			tree := c.parse(d.text)
			i := slices.IndexFunc(tree.Nodes, func(n syntax.Node) bool { return n.Is(syntax.Error | syntax.Missing) })
			if i < 0 || d.sourceOffset(tree.Nodes[i].Start) <= offset || tree.Nodes[i].Start > d.fragment.End {
				continue
			}
			if offset, problem = d.sourceOffset(tree.Nodes[i].Start), "this does not parse"; tree.Nodes[i].Is(syntax.Missing) {
				problem = syntax.Quote(tree.KindOf(int32(i)).Name) + " is missing"
			}
		}
	}
	if at, unpaired := unpairedBracket(c.source); unpaired {
		offset, problem = at, "this bracket has no partner"
	}
	return syntax.FaultAt(c.source, offset,
		"%s; write a whole expression, statement or definition, with $NAME for one node and $$$ for several", problem)
}

// unpairedBracket finds a bracket without a partner, in source without quotes.
func unpairedBracket(source string) (at int, found bool) {
	if strings.ContainsAny(source, "\"'`") {
		return 0, false
	}
	var open []int
	for i := range len(source) {
		switch kind, n := strings.IndexByte("([{)]}", source[i]), len(open); {
		case kind < 0:
		case kind < 3:
			open = append(open, i)
		case n == 0 || source[open[n-1]] != "([{"[kind-3]:
			return i, true
		default:
			open = open[:n-1]
		}
	}
	if len(open) == 0 {
		return 0, false
	}
	return open[len(open)-1], true
}
