// Package skeleton reduces source text to the part that can define a name, in a form that its grammar parses without errors.
//
// Most of a Go or C file is function bodies, tables and comments. A lexer skips those a hundred times faster than
// tree-sitter parses them, and what is skipped cannot confuse the grammar. Every byte of a skeleton remembers where it
// came from, so whatever is found in the skeleton is reported in the original text.
//
// The package is pure Go and knows no tree and no query.
package skeleton

import (
	"bytes"

	"rts/internal/facts"
)

// Skeleton is the reduced form of one file, and what the lexer learned while making it.
// Its methods Go, C, CPP, Lua and Protobuf each replace the contents and reuse the memory.
type Skeleton struct {
	Text []byte

	// These refer to the original text and are in source order.
	Comments, Strings []facts.Span
	Macros            []Macro
	Imports           []facts.Import

	source []byte
	origin []uint32 // for each byte of Text, its offset in source
	tokens []token
}

// Macro is a #define directive.
type Macro struct{ Whole, Name facts.Span }

// Original returns the span of the original text for a span of Text.
func (s *Skeleton) Original(span facts.Span) facts.Span {
	if span.Empty() {
		return facts.Span{}
	}
	return facts.Span{Start: s.origin[span.Start], End: s.origin[span.End-1] + 1}
}

// standIn appends text in place of a span of the source: its first and last bytes map to those of the span.
func (s *Skeleton) standIn(text string, span facts.Span) {
	s.Text = append(s.Text, text...)
	for range len(text) - 1 {
		s.origin = append(s.origin, span.Start)
	}
	s.origin = append(s.origin, span.End-1)
}

// put appends text that maps to one byte of the source.
func (s *Skeleton) put(text string, offset uint32) {
	s.standIn(text, facts.Span{Start: offset, End: offset + 1})
}

// keep appends token i, after a newline or a space if one stood before it. A literal shrinks to a stand-in.
func (s *Skeleton) keep(i int) {
	t := s.tokens[i]
	if gap := s.gapBefore(i); bytes.IndexByte(gap, '\n') >= 0 {
		s.put("\n", t.Start)
	} else if len(gap) > 0 {
		s.put(" ", t.Start)
	}
	switch t.kind {
	case quoted:
		s.standIn(`"s"`, t.Span)
	case number:
		s.standIn("11", t.Span)
	default:
		s.Text = append(s.Text, t.In(s.source)...)
		for offset := t.Start; offset < t.End; offset++ {
			s.origin = append(s.origin, offset)
		}
	}
}

// body writes the braces that open at token brace, and lets fill write what stands between them.
func (s *Skeleton) body(brace int, fill func(i, end int)) {
	last := s.next(brace) - 1
	s.put("{", s.tokens[brace].Start)
	fill(brace+1, last)
	s.put("}", s.tokens[last].Start)
}

// gapBefore returns the white space, comments and directives before token i.
func (s *Skeleton) gapBefore(i int) []byte {
	if i <= 0 || i >= len(s.tokens) {
		return nil
	}
	return s.source[s.tokens[i-1].End:s.tokens[i].Start]
}

// kind returns the kind of token i, or 0 if there is no such token.
func (s *Skeleton) kind(i int) byte {
	if i < 0 || i >= len(s.tokens) {
		return 0
	}
	return s.tokens[i].kind
}

// text returns the text of token i, or nil if there is no such token.
func (s *Skeleton) text(i int) []byte {
	if i < 0 || i >= len(s.tokens) {
		return nil
	}
	return s.source[s.tokens[i].Start:s.tokens[i].End]
}

func (s *Skeleton) is(i int, text string) bool { return string(s.text(i)) == text }

// next returns the token after token i, or after the group that token i opens.
func (s *Skeleton) next(i int) int { return int(s.tokens[i].last) + 1 }

// find returns the first token of a kind in [i, end) that is outside any group, or end.
func (s *Skeleton) find(kind byte, i, end int) int {
	for i < end && s.tokens[i].kind != kind {
		i = s.next(i)
	}
	return min(i, end)
}

// span covers tokens first to last, inclusive.
func (s *Skeleton) span(first, last int) facts.Span {
	return facts.Span{Start: s.tokens[first].Start, End: s.tokens[last].End}
}
