package structure

import (
	"encoding/binary"

	"rts/internal/facts"
	"rts/internal/structure/syntax"
)

// The matches of a file are encoded as varints. Spans are a signed distance from
// the start of the match before, or of their own match, and a length.
//
//	answer:  1 if incomplete, else 0; match...
//	match:   span, number of captures, capture...
//	capture: name, span

// EncodeMatches returns a worker's answer for matches that are in order of their
// start. Incomplete says that the search gave up on some possible ones.
func EncodeMatches(matches []syntax.Match, incomplete bool) []byte {
	out := []byte{0}
	if incomplete {
		out[0] = 1
	}
	span := func(s facts.Span, base uint32) {
		out = binary.AppendVarint(binary.AppendVarint(out, int64(s.Start)-int64(base)), int64(s.End-s.Start))
	}
	var previous uint32
	for _, m := range matches {
		span(m.Span, previous)
		out, previous = binary.AppendVarint(out, int64(len(m.Captures))), m.Start
		for _, c := range m.Captures {
			out = binary.AppendVarint(out, int64(c.Name))
			span(c.Span, m.Start)
		}
	}
	return out
}

// Matches reads a file's matches one at a time, since a page may want few of them.
// Every span that it gives lies in the file, and every name in the plan.
type Matches struct {
	Incomplete bool
	Match      syntax.Match // valid until the next call of Next
	Err        error

	rest            []byte
	textSize, names int64
}

func newMatches(answer []byte, textSize, names int) (*Matches, error) {
	if len(answer) == 0 {
		return nil, errMalformed
	}
	return &Matches{Incomplete: answer[0] != 0, rest: answer[1:], textSize: int64(textSize), names: int64(names)}, nil
}

// Next moves to the next match. It returns false at the end, or with Err set.
func (m *Matches) Next() bool {
	if len(m.rest) == 0 {
		return false
	}
	previous := int64(m.Match.Start)
	m.Match.Span, m.Match.Captures = m.span(previous, previous), m.Match.Captures[:0]
	for range m.number(0, syntax.MaxCaptures+1) {
		name := int(m.number(0, m.names-1))
		m.Match.Captures = append(m.Match.Captures, syntax.Capture{Name: name, Span: m.span(int64(m.Match.Start), 0)})
	}
	return m.Err == nil
}

func (m *Matches) span(base, earliest int64) facts.Span {
	start := base + m.number(earliest-base, m.textSize-base)
	return facts.Span{Start: uint32(start), End: uint32(start + m.number(0, m.textSize-start))}
}

func (m *Matches) number(least, most int64) int64 {
	n, size := binary.Varint(m.rest)
	if size <= 0 || n < least || n > most {
		m.rest, m.Err = nil, errMalformed
		return 0
	}
	m.rest = m.rest[size:]
	return n
}
