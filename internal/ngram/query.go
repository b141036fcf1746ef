package ngram

import (
	"slices"
	"strconv"
	"strings"

	"rts/internal/literal"
)

type op uint8

const (
	opAnd op = iota
	opOr
	opLiteral
)

// A Query is a condition on the strings that some text holds. The zero Query
// is All.
type Query struct {
	op     op
	needle literal.Needle
	terms  []Query
}

// All is met by any text.
func All() Query { return Query{} }

// IsAll reports whether q rules nothing out.
func (q Query) IsAll() bool { return q.op == opAnd && len(q.terms) == 0 }

// Literal is met by text that holds s. With fold, s's ASCII letters stand for
// every rune that Unicode folds to them.
func Literal(s string, fold bool) Query {
	// Blocks end at line ends, so only a string within one line is sure to lie in one block.
	var lines []Query
	for line := range strings.SplitSeq(s, "\n") {
		if line != "" {
			lines = append(lines, Query{op: opLiteral, needle: literal.Needle{Text: line, Fold: fold}})
		}
	}
	return And(lines...)
}

// And is met by text that meets every term.
func And(terms ...Query) Query { return combine(opAnd, terms) }

// Or is met by text that meets some term.
func Or(terms ...Query) Query {
	if slices.ContainsFunc(terms, Query.IsAll) {
		return All()
	}
	return combine(opOr, terms)
}

// maxAndTerms bounds the cost of a query. Dropping a term of an And only lets
// more text through.
const maxAndTerms = 32

func combine(op op, terms []Query) Query {
	q := Query{op: op}
	for _, term := range terms {
		flat := []Query{term}
		if term.op == op {
			flat = term.terms
		}
		for _, t := range flat {
			if op == opOr || len(q.terms) < maxAndTerms && !slices.ContainsFunc(q.terms, t.equal) {
				q.terms = append(q.terms, t)
			}
		}
	}
	if len(q.terms) == 1 {
		return q.terms[0]
	}
	return q
}

func (q Query) equal(r Query) bool {
	return q.op == r.op && q.needle == r.needle && slices.EqualFunc(q.terms, r.terms, Query.equal)
}

// longestFirst returns the terms with the longest strings, which rule out most, in front.
func (q Query) longestFirst() []Query {
	terms := slices.Clone(q.terms)
	slices.SortStableFunc(terms, func(a, b Query) int { return len(b.needle.Text) - len(a.needle.Text) })
	return terms
}

// maxNeedles is how many strings a literal.Finder can tell apart at speed.
const maxNeedles = 32

// Needles returns a few strings, as rare as q allows, of which any text that
// meets q holds one, and an estimate of how often they occur. It returns none
// if there is no such set.
func (q Query) Needles() (needles []literal.Needle, frequency float64) {
	if q.op == opLiteral {
		return []literal.Needle{q.needle}, q.needle.Frequency()
	}
	for _, term := range q.terms {
		n, f := term.Needles()
		switch {
		case q.op == opOr && (n == nil || len(needles)+len(n) > maxNeedles):
			return nil, 0
		case q.op == opOr:
			needles, frequency = append(needles, n...), frequency+f
		case n != nil && (needles == nil || f < frequency):
			needles, frequency = n, f
		}
	}
	return needles, frequency
}

// String prints q with a space for And, | for Or and ~ before a folded string.
func (q Query) String() string {
	switch {
	case q.IsAll():
		return "all"
	case q.op == opLiteral && q.needle.Fold:
		return "~" + strconv.Quote(q.needle.Text)
	case q.op == opLiteral:
		return strconv.Quote(q.needle.Text)
	}
	terms := make([]string, len(q.terms))
	for i, term := range q.terms {
		terms[i] = term.String()
	}
	if q.op == opOr {
		return "(" + strings.Join(terms, "|") + ")"
	}
	return strings.Join(terms, " ")
}
