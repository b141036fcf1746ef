package parse

import (
	"bytes"
	"slices"
	"sort"

	"rts/internal/facts"
)

// This file reads what stands around a definition: its lines, its decorators and its doc comment.

func isBlank(c byte) bool { return c <= ' ' }

// trimBlank drops the white space at both ends of a span, which some grammars include in a node.
func trimBlank(s facts.Span, text []byte) facts.Span {
	s.End = min(s.End, uint32(len(text)))
	for s.Start < s.End && isBlank(text[s.Start]) {
		s.Start++
	}
	for s.Start < s.End && isBlank(text[s.End-1]) {
		s.End--
	}
	return s
}

const longestSignature = 2048 // bytes

// parametersEnd returns the end of the parentheses that follow the name before offset, as in "(*f)(int a)" or "F func(a int)".
// It returns offset if there are none before the line ends or a value or a body starts.
func (c *collector) parametersEnd(offset, limit uint32) uint32 {
	depth := 0
	for i := offset; i < min(limit, offset+longestSignature); i++ {
		switch b := c.text[i]; {
		case b == '(':
			depth++
		case b == ')' && depth > 0:
			if depth--; depth == 0 {
				return i + 1
			}
		case depth == 0 && (b == '=' || b == '{' || b == '\n' && c.text[i-1] != ')'):
			return offset
		}
	}
	return offset
}

// lineEnd returns the end of the line that holds offset, but no more than limit, and not far past what a signature can show.
func (c *collector) lineEnd(offset, limit uint32) uint32 {
	limit = max(min(limit, offset+longestSignature), offset)
	if n := bytes.IndexByte(c.text[offset:limit], '\n'); n >= 0 {
		return offset + uint32(n)
	}
	return limit
}

func (c *collector) indexLines() {
	for offset := 0; ; {
		c.lines = append(c.lines, uint32(offset))
		n := bytes.IndexByte(c.text[offset:], '\n')
		if n < 0 {
			return
		}
		offset += n + 1
	}
}

// lineOf returns the line that holds offset. The search starts at line from, which must not be a later one.
func (c *collector) lineOf(offset, from uint32) uint32 {
	rest := c.lines[from:]
	reach := 1
	for reach < len(rest) && rest[reach-1] <= offset {
		reach *= 2
	}
	n, _ := slices.BinarySearch(rest[:min(reach, len(rest))], offset+1)
	return from + uint32(n)
}

func (n *nester) position(d *facts.Definition, end uint32) {
	from := uint32(1)
	if len(n.found) > 0 {
		from = n.found[len(n.found)-1].StartLine
	}
	d.StartLine = n.lineOf(d.Whole.Start, from)
	d.Line, d.EndLine = n.lineOf(d.NameOffset, d.StartLine), n.lineOf(end-1, d.StartLine)
	d.Column = d.NameOffset - n.lines[d.Line-1] + 1
}

// newlinesBetween counts the line ends between two offsets. It returns -1 if more than white space stands there.
func (c *collector) newlinesBetween(start, end uint32) int {
	newlines := 0
	for i := end; i > start; i-- {
		if b := c.text[i-1]; b == '\n' {
			newlines++
		} else if !isBlank(b) {
			return -1
		}
	}
	return newlines
}

// commentBefore returns the index of the last comment that ends at or before offset, or -1.
func (c *collector) commentBefore(offset uint32) int {
	return sort.Search(len(c.comments), func(i int) bool { return c.comments[i].End > offset }) - 1
}

// adjacent reports whether only white space and comments stand between two offsets.
func (c *collector) adjacent(start, end uint32) bool {
	for i := c.commentBefore(end); i >= 0 && c.comments[i].Start >= start && c.newlinesBetween(c.comments[i].End, end) >= 0; i-- {
		end = c.comments[i].Start
	}
	return c.newlinesBetween(start, end) >= 0
}

// attachLeaders extends a definition over the decorators and modifiers before it, and starts its signature after the decorators.
func (c *collector) attachLeaders(m *mark) {
	i := sort.Search(len(c.leaders), func(i int) bool { return c.leaders[i].Start >= m.whole.Start })
	for j := i - 1; j >= 0; j-- {
		if l := c.leaders[j]; l.End <= m.whole.Start && c.adjacent(l.End, m.whole.Start) {
			m.whole.Start, i = l.Start, j
		} else {
			break
		}
	}
	m.signature.Start = m.whole.Start
	for ; i < len(c.leaders) && c.leaders[i].End <= m.name.Start; i++ {
		if l := c.leaders[i]; l.decorator && l.Start >= m.signature.Start && c.adjacent(m.signature.Start, l.Start) {
			m.signature.Start = l.End
		}
	}
	for j := c.commentBefore(m.signature.Start) + 1; j < len(c.comments) && c.newlinesBetween(m.signature.Start, c.comments[j].Start) >= 0; j++ {
		m.signature.Start = c.comments[j].End
	}
}

// docComment returns the comment right above a definition or between its decorators and its head, or else the one at the end of its only line.
func (c *collector) docComment(m *mark) facts.Span {
	if len(c.comments) == 0 {
		return facts.Span{}
	}
	if m.signature.Start > m.whole.Start {
		if doc := c.commentAbove(m.signature.Start); !doc.Empty() || m.role == roleAttribute {
			return doc
		}
	}
	if doc := c.commentAbove(m.whole.Start); !doc.Empty() {
		return doc
	}
	if i := c.commentBefore(m.whole.End) + 1; i < len(c.comments) && m.signature.End == m.whole.End {
		const farthest = 120 // bytes
		if gap := (facts.Span{Start: m.whole.End, End: c.comments[i].Start}); gap.End-gap.Start < farthest && len(bytes.Trim(gap.In(c.text), " \t,;")) == 0 {
			return c.comments[i]
		}
	}
	return facts.Span{}
}

// commentAbove returns the block comment, or the run of line comments, that ends on the line above offset or on its line.
func (c *collector) commentAbove(offset uint32) facts.Span {
	doc := facts.Span{Start: offset}
	for i := c.commentBefore(offset); i >= 0; i-- {
		comment := c.comments[i]
		text := comment.In(c.text)
		block := bytes.HasPrefix(text, []byte("/*"))
		if n := c.newlinesBetween(comment.End, doc.Start); n < 0 || n > 1 || !c.startsLine(comment.Start) || block && doc.End > 0 ||
			bytes.HasPrefix(text, []byte("#!")) {
			break
		}
		doc = facts.Span{Start: comment.Start, End: max(doc.End, comment.End)}
		if block {
			break
		}
	}
	if doc.Empty() {
		return facts.Span{}
	}
	return doc
}

func (c *collector) startsLine(offset uint32) bool {
	before := bytes.TrimRight(c.text[:offset], " \t")
	return len(before) == 0 || before[len(before)-1] == '\n'
}
