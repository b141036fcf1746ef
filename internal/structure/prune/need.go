// Package prune finds the text that a structural search has to parse: the files,
// and then the statements, that hold the strings which every match must hold.
// It knows how some languages delimit statements, but no grammar.
package prune

import (
	"cmp"
	"slices"
	"strings"

	"rts/internal/lang"
	"rts/internal/literal"
	"rts/internal/ngram"
)

// Dropping a clause only lets more text through, so both bounds are safe.
const (
	maxClauses = 8
	maxChoices = 256
)

// A Literal is a string that a match may have to hold.
type Literal struct {
	literal.Needle
	Word bool // it is a whole name, not part of a longer one
}

// A Need is what the text of every match holds: one literal from each clause,
// the rarest clause first. The zero Need is met by any text.
type Need [][]Literal

// AnyOf is met by text that holds one of the literals.
func AnyOf(literals ...Literal) Need {
	if len(literals) == 0 || len(literals) > maxChoices || slices.ContainsFunc(literals, func(l Literal) bool { return l.Text == "" }) {
		return nil
	}
	return Need{literals}
}

// Implied returns what any text holds that meets q.
func Implied(q ngram.Query) Need {
	needles, _ := q.Needles()
	literals := make([]Literal, len(needles))
	for i, needle := range needles {
		literals[i].Needle = needle
	}
	return AnyOf(literals...)
}

// Text returns a literal for a node's exact text.
func Text(text string, isIdentifier bool) Literal {
	return Literal{literal.Needle{Text: text}, isIdentifier && consistsOf(text, wordBytes)}
}

// Token returns what a keyword or operator of the given name needs. A grammar may
// give a token a name that is not its spelling, as it does for "# if", so only
// words are trusted, and operators in the languages that this package can read.
func Token(id lang.ID, name string) Need {
	switch {
	case consistsOf(name, wordBytes):
		return AnyOf(Literal{Needle: literal.Needle{Text: name, Fold: id == lang.PHP}})
	case consistsOf(name, "+-*/%&|^!=<>?:.[(") && dialectOf(id) != nil:
		return AnyOf(Text(name, false))
	}
	return nil
}

const wordBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

func consistsOf(s, set string) bool { return strings.Trim(s, set) == "" }

// And is met by text that meets every need.
func And(needs ...Need) (all Need) {
	for _, clause := range slices.Concat(needs...) {
		if !all.has(clause) {
			all = append(all, clause)
			slices.SortStableFunc(all, func(a, b []Literal) int { return cmp.Compare(frequency(a), frequency(b)) })
			all = all[:min(len(all), maxClauses)]
		}
	}
	return all
}

// Or is met by text that meets some need, and perhaps by other text.
func Or(needs ...Need) Need {
	if len(needs) == 0 {
		return nil
	}
	common := slices.Clone(needs[0])
	var rarest []Literal
	for _, need := range needs {
		if len(need) == 0 {
			return nil
		}
		common = slices.DeleteFunc(common, func(clause []Literal) bool { return !need.has(clause) })
		for _, l := range need[0] {
			if len(rarest) <= maxChoices && !slices.Contains(rarest, l) {
				rarest = append(rarest, l)
			}
		}
	}
	return And(common, AnyOf(rarest...))
}

func (n Need) has(clause []Literal) bool {
	return slices.ContainsFunc(n, func(c []Literal) bool { return slices.Equal(c, clause) })
}

func frequency(clause []Literal) (sum float64) {
	for _, l := range clause {
		sum += l.Frequency()
	}
	return sum
}

// Query returns the need for the text index, to be met within a file.
func (n Need) Query() ngram.Query {
	clauses := make([]ngram.Query, len(n))
	for i, clause := range n {
		choices := make([]ngram.Query, len(clause))
		for j, l := range clause {
			choices[j] = ngram.Literal(l.Text, l.Fold)
		}
		clauses[i] = ngram.Or(choices...)
	}
	return ngram.And(clauses...)
}
