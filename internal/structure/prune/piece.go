package prune

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"rts/internal/facts"
	"rts/internal/lang"
	"rts/internal/structure/syntax"
)

// A Piece is a top-level statement that passes a filter. Its gaps are the
// statements within it that do not, so none of them can hold a match.
//
// Statements parse the same whatever their neighbours, so every match is a node
// of some piece parsed alone and without its gaps. Only a node that spans a gap
// looks different there: see [Excerpt.Harmless].
type Piece struct {
	facts.Span
	Gaps []facts.Span // whole lines, in order
}

// Kept returns how many bytes are left without the gaps.
func (p Piece) Kept() int {
	kept := p.End - p.Start
	for _, gap := range p.Gaps {
		kept -= gap.End - gap.Start
	}
	return int(kept)
}

// Pieces returns the pieces of a file. If ok is false the file must be parsed
// whole: its language is not one that can be split, or its quotes or brackets do
// not pair up.
func (f *Filter) Pieces(id lang.ID, text []byte) (pieces []Piece, ok bool) {
	d := dialectOf(id)
	if d == nil || len(f.clauses) == 0 || f.blindTo(text) {
		return nil, false
	}
	s := splitter{dialect: d, tracker: f.track(text), blocks: []block{{closer: '}'}}, fresh: true}
	ok = s.split()
	return s.pieces, ok
}

// MayHoldJSX reports whether text, in a grammar that has elements, has the end of
// one. It must then not go by pieces, as the lines of an element can look just
// like statements.
func MayHoldJSX(g *syntax.Grammar, text []byte) bool {
	return g.Has("jsx_element", true) && (bytes.Contains(text, []byte("</")) || bytes.Contains(text, []byte("/>")))
}

// SelfContained reports whether a node of this kind either lies within a
// statement or has delimiters of its own around the statements it holds. Only a
// search for such nodes may go by pieces.
func SelfContained(kind string) bool {
	if slices.Contains([]string{"ERROR", "source_file", "translation_unit", "program", "module"}, kind) {
		return false
	}
	return !strings.HasSuffix(kind, "block") && !slices.ContainsFunc(
		[]string{"case", "default", "statement_group", "statement_list", "preproc_if", "preproc_el", "body_declarations"},
		func(part string) bool { return strings.Contains(kind, part) })
}

// An Excerpt is the text of a piece without its gaps.
type Excerpt struct {
	Piece
	Text []byte

	file  []byte
	seams []seam // one for each gap
}

// A seam is where a gap was: text from at on lies shift further on in the file.
type seam struct{ at, shift uint32 }

// Fill makes e the excerpt of a piece of file, reusing e's memory.
func (e *Excerpt) Fill(file []byte, p Piece) {
	*e = Excerpt{Piece: p, Text: e.Text[:0], file: file, seams: e.seams[:0]}
	from := p.Start
	for _, gap := range p.Gaps {
		e.Text, from = append(e.Text, file[from:gap.Start]...), gap.End
		e.seams = append(e.seams, seam{uint32(len(e.Text)), from - uint32(len(e.Text))})
	}
	e.Text = append(e.Text, file[from:p.End]...)
}

// Shift returns what to add to an offset in the excerpt to get one in the file.
func (e *Excerpt) Shift(offset uint32) uint32 {
	if i := e.seamsUpTo(offset); i > 0 {
		return e.seams[i-1].shift
	}
	return e.Start
}

func (e *Excerpt) seamsUpTo(offset uint32) int {
	return sort.Search(len(e.seams), func(i int) bool { return e.seams[i].at > offset })
}

// Harmless returns those gaps that cannot hide part of a match from tree, which
// is the excerpt's: all but the ones within a node that is of one of the kinds
// and passes the filter.
func (e *Excerpt) Harmless(tree *syntax.Tree, kinds []bool, f *Filter) []facts.Span {
	var harmless []facts.Span
	done := 0 // gaps
	for i := int32(0); int(i) < len(tree.Nodes); {
		n := &tree.Nodes[i]
		first, end := e.seamsUpTo(n.Start), e.seamsUpTo(max(n.End, 1)-1)
		switch {
		case first >= end:
			i = n.Next
		case kinds[n.Kind] && f.Passes(e.file[n.Start+e.Shift(n.Start):n.End+e.Shift(n.End-1)]):
			harmless, done, i = append(harmless, e.Gaps[done:first]...), end, n.Next
		default:
			i++
		}
	}
	return append(harmless, e.Gaps[done:]...)
}
