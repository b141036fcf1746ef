package grep

import (
	"unicode/utf8"

	"rts/methods"
	"rts/protocol"
)

// Limits on the text of one match, which keep it within a reply.
const (
	maxLines     = 8 << 10 // of a match that spans several
	maxFullLines = 1 << 20 // with full_lines; its context may take as much again
	maxSpans     = 100_000
)

// describe fills in the text of a match that starts in the current line.
func (c *collector) describe(m *protocol.Match, start, end int) {
	first, last := c.lines, c.lines
	last.seek(max(start, end-1)) // a final line end does not begin another line
	m.EndLine = last.number

	limit, contextLimit := methods.MaxLine, methods.MaxLine
	if c.FullLines {
		limit, contextLimit = maxFullLines, max(contextLimit, maxFullLines/max(c.before+c.after, 1))
	} else if last.number > first.number {
		limit = maxLines
	}
	end = min(end, last.end)
	shown := methods.Cut(first.text[first.start:last.end], start-first.start, end-first.start, limit)
	if c.Spans {
		m.Spans = c.spans(&shown, start, end)
	}
	m.Text, m.TextCut = shown.String(), shown.Partial()
	m.Before, m.After = first.preceding(c.before, contextLimit), last.following(c.after, contextLimit)
}

// spans returns the ranges that match in what is shown of the current line,
// starting with the given one. If they are too many, it shows less.
func (c *collector) spans(shown *methods.Excerpt, start, end int) []protocol.Span {
	base := c.lines.start
	spans := []protocol.Span{{start - base, min(end-base, shown.End)}}
	if !c.Multiline && !c.Structural() {
		for start, end := range c.matcher.AllIn(shown.Text, start-base) {
			if start == spans[0][0] {
				continue
			}
			if len(spans) == maxSpans {
				shown.End = min(shown.End, start)
			}
			if start >= shown.End && shown.End < len(shown.Text) {
				break
			}
			spans = append(spans, protocol.Span{start, min(end, shown.End)})
		}
	}
	asSent(spans, *shown)
	return spans
}

// asSent turns offsets in an excerpt's text into offsets in what a client gets,
// where U+FFFD stands for each byte that is not UTF-8.
func asSent(spans []protocol.Span, shown methods.Excerpt) {
	at, sent := shown.Start, 0
	if shown.Start > 0 {
		sent = len(methods.Ellipsis)
	}
	for i := range spans {
		for side, offset := range spans[i] {
			for at < offset {
				r, size := utf8.DecodeRune(shown.Text[at:])
				at, sent = at+size, sent+utf8.RuneLen(r)
			}
			spans[i][side] = sent
		}
	}
}

// replySize bounds the bytes that a match takes in a reply.
func replySize(m *protocol.Match) int {
	const perMatch, perSpan, perCapture = 100, 18, 64
	size := perMatch + protocol.StringSize(m.File) + protocol.StringSize(m.Text) + symbolSize(m.Symbol) + perSpan*len(m.Spans)
	for _, lines := range [...][]string{m.Before, m.After} {
		for _, line := range lines {
			size += protocol.StringSize(line) + 1
		}
	}
	for name, captures := range m.Captures {
		for _, capture := range captures {
			size += perCapture + protocol.StringSize(name) + protocol.StringSize(capture.Text)
		}
	}
	return size
}
