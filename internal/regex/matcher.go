package regex

import (
	"bytes"
	"context"
	"iter"
	"unicode/utf8"

	"rts/internal/literal"
)

// checkEvery is how many bytes a matcher passes between looks at its context.
const checkEvery = 256 << 10

// A Matcher finds a Regex's matches in one text after another. It serves one
// goroutine. Once its context has ended it may find nothing, so a caller must
// check the context before it believes a miss.
type Matcher struct {
	*Regex
	ctx         context.Context
	text        []byte
	filter      *literal.Finder // finder, unless it is wrong for this text
	crowded     int             // up to here, the text is not worth trying in lanes
	ahead, back *dfa
}

// Matcher returns a new matcher that stops when ctx ends.
func (r *Regex) Matcher(ctx context.Context) *Matcher { return &Matcher{Regex: r, ctx: ctx} }

// Reset sets the text to search.
func (m *Matcher) Reset(text []byte) {
	m.text, m.filter, m.crowded = text, m.finder, 0
	if m.folds && literal.HasASCIIAlias(text) {
		m.filter = nil
	}
}

// Match reports whether text holds a match.
func (m *Matcher) Match(text []byte) bool {
	m.Reset(text)
	_, _, ok := m.Find(0)
	return ok
}

// Find returns the leftmost match that starts at or after from.
func (m *Matcher) Find(from int) (start, end int, ok bool) {
	if m.plainLen > 0 && m.filter != nil {
		i := m.filter.IndexUntil(m.ctx, m.text[from:])
		return from + i, from + i + m.plainLen, i >= 0 && m.ctx.Err() == nil
	}
	if m.ahead == nil {
		m.ahead = m.newAhead()
	}
	for end = -1; end < 0; {
		if from = m.skip(from); from < 0 {
			return 0, 0, false
		}
		var resume int
		if end, resume = m.findEnd(from); end < 0 {
			if from = resume; from < 0 {
				return 0, 0, false
			}
		}
	}
	start = m.findStart(from, end)
	return start, end, start >= 0
}

// All yields the start and end of each match from a position on, as
// regexp.FindAllIndex would list them.
func (m *Matcher) All(from int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for last := -1; from <= len(m.text); {
			start, end, ok := m.Find(from)
			if !ok || end != last && !yield(start, end) {
				return
			}
			if from, last = end, end; start == end {
				_, size := utf8.DecodeRune(m.text[end:])
				from += max(size, 1)
			}
		}
	}
}

// AllIn is All for some whole lines of the text, with positions counted in those.
// Unlike a Reset to them and back, it makes no pass over the rest.
func (m *Matcher) AllIn(lines []byte, from int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		text, crowded := m.text, m.crowded
		m.text, m.crowded = lines, 0
		m.All(from)(yield)
		m.text, m.crowded = text, crowded
	}
}

func (m *Matcher) newAhead() *dfa {
	d := newDFA(m.forward())
	switch {
	case m.leading:
		d.idles = func(s state, _ rune) bool { return s.threads == "" }
	case m.finder != nil && !m.options.Multiline:
		d.idles = func(_ state, r rune) bool { return r == '\n' }
	}
	return d
}

// skip returns the first position, from from on, where the required string
// allows a match to start, or -1.
func (m *Matcher) skip(from int) int {
	if m.filter == nil {
		return from
	}
	switch i := m.filter.IndexUntil(m.ctx, m.text[from:]); {
	case i < 0:
		return -1
	case m.leading:
		return from + i
	case m.options.Multiline:
		return from
	default:
		return from + bytes.LastIndexByte(m.text[from:from+i], '\n') + 1
	}
}

// findEnd returns where the leftmost match from a position on ends. Without a
// match it returns -1, and where to resume if it stopped in order to skip.
func (m *Matcher) findEnd(from int) (end, resume int) {
	d, text := m.ahead, m.text
	before, _ := runeBefore(text, from)
	id, end := d.start(before), -1
	lanes := m.finder == nil && !m.options.Multiline
	for at, check := from, from; ; {
		if at >= check {
			if check = at + checkEvery; m.ctx.Err() != nil {
				return -1, -1
			}
		}
		var n int
		if lanes && end < 0 && at >= m.crowded {
			if id, n = d.glideLines(id, text[at:]); n > 0 {
				at += n
				continue
			}
			m.crowded = at + 4*stride
		}
		id, n = d.glide(id, text[at:min(at+4*stride, len(text))])
		at += n
		r, size := runeAt(text, at)
		if id = d.advance(m.ctx, id, r); id == 0 {
			return -1, -1
		}
		s := d.state(id)
		if s.matched {
			end = at
		}
		if at += size; r == edge || s.dead() {
			return end, -1
		}
		if s.idle {
			return -1, at
		}
	}
}

// findStart returns where the longest match that ends at end starts, no earlier
// than from. It returns -1 only if the context has ended.
func (m *Matcher) findStart(from, end int) int {
	if m.back == nil {
		m.back = newDFA(m.backward())
		m.back.longest = true
	}
	d := m.back
	after, _ := runeAt(m.text, end)
	id, start := d.start(after), -1
	for at, steps := end, 1; ; steps++ {
		r, size := runeBefore(m.text, at)
		if id = d.advance(m.ctx, id, r); id == 0 || steps%checkEvery == 0 && m.ctx.Err() != nil {
			return -1
		}
		s := d.state(id)
		if s.matched {
			start = at
		}
		if at <= from || s.dead() {
			return start
		}
		at -= size
	}
}

func runeAt(text []byte, i int) (r rune, size int) {
	if i == len(text) {
		return edge, 0
	}
	return utf8.DecodeRune(text[i:])
}

func runeBefore(text []byte, i int) (r rune, size int) {
	if i == 0 {
		return edge, 0
	}
	return utf8.DecodeLastRune(text[:i])
}
