package query

import (
	"cmp"
	"slices"
	"strings"

	"rts/internal/structure/syntax"
)

// A Refusal is the library's reason not to compile a shape, by its own numbers.
type Refusal int

// The refusals that have an explanation of their own.
const (
	UnknownNode  Refusal = 2
	UnknownField Refusal = 3
	Impossible   Refusal = 5
)

// Explain turns a refusal at an offset in the shape into a fault in the source.
func (q *Query) Explain(refusal Refusal, offset int) *syntax.Fault {
	var at origin
	for _, o := range q.origins {
		if o.inShape <= offset {
			at = o
		}
	}
	switch refusal {
	case UnknownNode:
		named := !strings.HasPrefix(q.source[at.inSource:], `"`)
		return q.faultAt(at.inSource, "%s has no such node%s", q.id, q.suggestNode(at.name, named))
	case UnknownField:
		return q.faultAt(at.inSource, "%s has no such field%s", q.id, suggest(at.name, q.grammar.Fields))
	case Impossible:
		return q.faultAt(at.inSource, "this can never stand here in %s; check the parent node, the field and the order of the children", q.id)
	}
	return q.faultAt(at.inSource, "this is not valid in a query")
}

func (q *Query) suggestNode(name string, named bool) string {
	switch {
	case name == "MISSING":
		return "; use (_ _ @node (#is? @node missing))"
	case named && q.grammar.Has(name, false):
		return `; it is a token, so write "` + name + `"`
	case !named && q.grammar.Has(name, true):
		return "; it is a named node, so write (" + name + ")"
	}
	var names []string
	for _, kind := range q.grammar.Kinds {
		if kind.Name != "" && kind.Named == named {
			names = append(names, kind.Name)
		}
	}
	return suggest(name, names)
}

// suggest returns the end of a sentence that lists the names nearest to a wrong one.
func suggest(wrong string, names []string) string {
	const most, longest = 3, 64
	if len(names) == 0 {
		return ""
	}
	wrong = wrong[:min(len(wrong), longest)]
	scores := make(map[string]float64, len(names))
	for _, name := range names {
		scores[name] = likeness(wrong, name)
	}
	names = slices.Clone(names)
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	names = slices.Compact(names)
	names = names[:min(len(names), most)]
	for i, name := range names {
		names[i] = syntax.Quote(name)
	}
	return "; the nearest are " + strings.Join(names, ", ")
}

// likeness scores the pairs of adjacent letters that two names share. Unlike an
// edit distance it suits a wrong word order as well as a slip. A shared word
// counts for more the earlier it comes in the wrong name.
func likeness(wrong, name string) float64 {
	a, b, shared := "_"+wrong+"_", "_"+name+"_", 0
	for i := range len(a) - 1 {
		if strings.Contains(b, a[i:i+2]) {
			shared++
		}
	}
	score := 2 * float64(shared) / float64(len(a)+len(b))
	for i, word := range strings.Split(wrong, "_") {
		if strings.Contains(b, "_"+word+"_") {
			score += 0.2 / float64(i+1)
		}
	}
	return score
}
