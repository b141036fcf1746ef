package prune

import (
	"bytes"
	"slices"

	"rts/internal/literal"
)

// A Filter tests text against a Need. It is safe for concurrent use.
type Filter struct {
	clauses []clause
	folds   bool
}

type clause struct {
	literals []Literal
	finder   *literal.Finder
	words    bool // every literal is a Word
}

// Filter prepares the need for testing.
func (n Need) Filter() *Filter {
	f := &Filter{}
	for _, literals := range n {
		c, needles := clause{literals: literals, words: true}, make([]literal.Needle, len(literals))
		for i, l := range literals {
			needles[i], c.words, f.folds = l.Needle, c.words && l.Word, f.folds || l.Fold
		}
		c.finder = literal.New(needles...)
		f.clauses = append(f.clauses, c)
	}
	return f
}

// Passes reports whether text may hold a match.
func (f *Filter) Passes(text []byte) bool {
	return !slices.ContainsFunc(f.clauses, func(c clause) bool { return c.index(text, 0) < 0 }) || f.blindTo(text)
}

// blindTo reports whether text may spell a folded literal in a way that the
// finders miss.
func (f *Filter) blindTo(text []byte) bool { return f.folds && literal.HasASCIIAlias(text) }

// index returns the first place from an offset on where a literal starts, or -1.
func (c *clause) index(text []byte, from int) int {
	for ; from < len(text); from++ {
		i := c.finder.Index(text[from:])
		if i < 0 {
			break
		}
		if from += i; !c.words || c.isWordAt(text, from) {
			return from
		}
	}
	return -1
}

func (c *clause) isWordAt(text []byte, at int) bool {
	// A digit may end the token before, as in the 1if of Python.
	if at > 0 && isLetter(text[at-1]) {
		return false
	}
	return slices.ContainsFunc(c.literals, func(l Literal) bool {
		rest, ok := bytes.CutPrefix(text[at:], []byte(l.Text))
		return ok && (len(rest) == 0 || !isLetter(rest[0]) && !isDigit(rest[0]))
	})
}

func isLetter(b byte) bool { return b|0x20-'a' < 26 || b == '_' }
func isDigit(b byte) bool  { return b-'0' < 10 }
