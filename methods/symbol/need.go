package symbol

import (
	"rts/internal/lexical"
	"rts/internal/literal"
	"rts/internal/ngram"
	"rts/workspace"
)

// A need says which files could hold the symbols that a search is after. The zero need takes all.
type need struct {
	query ngram.Query
	tests []func(text []byte) bool
}

// needWord is met by a text in which the name stands as a whole word.
func needWord(name string) need {
	word := lexical.NewWord(name)
	test := func(text []byte) bool { return word.Index(text, 0) < len(text) }
	return need{ngram.Literal(name, false), []func([]byte) bool{test}}
}

// needLiterals is met by a text that holds them all.
func needLiterals(literals []string) (n need) {
	for _, text := range literals {
		finder := literal.New(literal.Needle{Text: text})
		n.query = ngram.And(n.query, ngram.Literal(text, false))
		n.tests = append(n.tests, func(text []byte) bool { return finder.Index(text) >= 0 })
	}
	return n
}

func (n need) metBy(text []byte) bool {
	for _, test := range n.tests {
		if !test(text) {
			return false
		}
	}
	return true
}

// mayBeIn reads only the blocks of a candidate that the index could not rule out.
func (n need) mayBeIn(reader *workspace.Reader, c workspace.Candidate) bool {
	for chunk := range reader.Chunks(c, 0) {
		if n.metBy(chunk.Text) {
			return true
		}
	}
	return false
}

// textOf returns a candidate's whole text if it meets the need, and otherwise nil.
func (n need) textOf(reader *workspace.Reader, c workspace.Candidate) []byte {
	// A small file costs less to read whole than to open twice.
	const small = 64 << 10
	if c.Narrowed() && c.Stat().Size > small && !n.mayBeIn(reader, c) {
		return nil
	}
	if text, _ := reader.Text(c.File); n.metBy(text) {
		return text
	}
	return nil
}
