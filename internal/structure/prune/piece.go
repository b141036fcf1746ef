package prune

import (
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
// looks different there: see [Excerpt.Hides].
type Piece struct {
	facts.Span
	Gaps []facts.Span // whole lines, in order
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
	Text []byte

	file  []byte
	start uint32
	seams []seam
}

// A seam is where a gap was: text from at on lies shift further on in the file.
type seam struct{ at, shift uint32 }

// Fill makes e the excerpt of a piece of file, reusing e's memory.
func (e *Excerpt) Fill(file []byte, p Piece) {
	*e = Excerpt{Text: e.Text[:0], file: file, start: p.Start, seams: e.seams[:0]}
	from := p.Start
	for _, gap := range p.Gaps {
		e.Text, from = append(e.Text, file[from:gap.Start]...), gap.End
		e.seams = append(e.seams, seam{uint32(len(e.Text)), from - uint32(len(e.Text))})
	}
	e.Text = append(e.Text, file[from:p.End]...)
}

// Shift returns what to add to an offset in the excerpt to get one in the file.
func (e *Excerpt) Shift(offset uint32) uint32 {
	if i := sort.Search(len(e.seams), func(i int) bool { return e.seams[i].at > offset }); i > 0 {
		return e.seams[i-1].shift
	}
	return e.start
}

// Hides reports whether a gap may hide part of a match from tree, which is the
// excerpt's: some node of one of the kinds spans a gap and passes the filter.
func (e *Excerpt) Hides(tree *syntax.Tree, kinds []bool, f *Filter) bool {
	for i := range tree.Nodes {
		if n := &tree.Nodes[i]; kinds[n.Kind] && !n.Empty() {
			if first, last := e.Shift(n.Start), e.Shift(n.End-1); first != last && f.Passes(e.file[n.Start+first:n.End+last]) {
				return true
			}
		}
	}
	return false
}
