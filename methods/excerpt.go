package methods

import "unicode/utf8"

// MaxLine is the length of the longest line that a result shows whole.
const MaxLine = 1024

// Ellipsis marks each side on which an excerpt leaves text out.
const Ellipsis = "…"

// An Excerpt is the part of a text from Start to End that a result shows.
type Excerpt struct {
	Text       []byte
	Start, End int
}

// Cut returns all of text if it is within limit, and otherwise a window around
// the range from start to end.
func Cut(text []byte, start, end, limit int) Excerpt {
	const margin = 160
	if len(text) <= limit {
		return Excerpt{text, 0, len(text)}
	}
	from := max(start-margin, 0)
	return Excerpt{text, runeStart(text, from), runeStart(text, min(end+margin, from+limit, len(text)))}
}

// runeStart moves i back to the start of the rune that it lies in.
func runeStart(text []byte, i int) int {
	for back := 1; back < utf8.UTFMax && 0 < i && i < len(text) && !utf8.RuneStart(text[i]); back++ {
		i--
	}
	return i
}

// Partial reports whether the excerpt leaves anything out.
func (e Excerpt) Partial() bool { return e.Start > 0 || e.End < len(e.Text) }

func (e Excerpt) String() string {
	s := string(e.Text[e.Start:e.End])
	if e.Start > 0 {
		s = Ellipsis + s
	}
	if e.End < len(e.Text) {
		s += Ellipsis
	}
	return s
}
