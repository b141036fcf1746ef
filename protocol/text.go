package protocol

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The text form is what agents and people read. Results are grouped by file:
//
//	net/conn.go
//	 7: var ErrClosed = errors.New("closed")
//	 in Conn.Read:
//	  41: return 0, ErrClosed
//
// Whatever comes from a file, a name or a request goes through [AppendSafe].

// A Style adapts the text form to its reader. The zero value gives plain text
// with paths relative to the root.
type Style struct {
	Color bool
	Brief bool                     // leave out the text that repeats most, for a reader who pays by the byte
	Path  func(file string) string // how to show a result's path, if not nil
}

// A Color is a terminal escape sequence.
type Color string

// The colours are ripgrep's.
const (
	ColorPath   Color = "\x1b[35m"
	ColorLine   Color = "\x1b[32m"
	ColorMatch  Color = "\x1b[1;31m"
	ColorSymbol Color = "\x1b[36m"
	colorReset  Color = "\x1b[0m"
)

// Append appends text as AppendSafe does, in colour c if the style has colour.
func (s Style) Append(dst []byte, c Color, text string) []byte {
	if !s.Color {
		return AppendSafe(dst, text)
	}
	return append(AppendSafe(append(dst, c...), text), colorReset...)
}

// AppendSafe appends text as one line that cannot drive a terminal. Control
// characters other than tab, the bidirectional overrides and bytes that are not
// UTF-8 are written as Go escapes, such as \x1b.
func AppendSafe(dst []byte, text string) []byte {
	start := 0
	for i := 0; i < len(text); {
		if c := text[i]; c-' ' < 0x7f-' ' || c == '\t' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if size == 1 || r <= 0x9f || 0x202a <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069 {
			quoted := strconv.QuoteToASCII(text[i : i+size])
			dst = append(append(dst, text[start:i]...), quoted[1:len(quoted)-1]...)
			start = i + size
		}
		i += size
	}
	return append(dst, text[start:]...)
}

// SafeLines returns text with AppendSafe applied to each of its lines.
func SafeLines(text string) string {
	var safe []byte
	for line := range strings.SplitSeq(text, "\n") {
		safe = append(AppendSafe(safe, line), '\n')
	}
	return string(safe[:len(safe)-1])
}

// Text is StyledText in the plain style.
func (m Method[P, R]) Text(params *P, result *R) string {
	return m.StyledText(Style{}, params, result)
}

// StyledText returns the whole text form of a result: its body, then its notes.
// It leaves out the cursor, which each client presents in its own way.
func (m Method[P, R]) StyledText(style Style, params *P, result *R) string {
	text := m.AppendBody(nil, style, params, result)
	for _, note := range PagingOf(result).Notes() {
		text = append(append(text, note...), '\n')
	}
	return string(text)
}

// AppendBody appends the lines that show what a result holds, which are none if
// it holds nothing. A result that has no text form is shown as JSON.
func (m Method[P, R]) AppendBody(dst []byte, style Style, params *P, result *R) []byte {
	w := printer{Style: style, out: dst}
	switch r := any(result).(type) {
	case *GrepResult:
		r.print(&w, any(params).(*GrepParams))
	case interface{ print(*printer) }:
		r.print(&w)
	default:
		encoded, _ := m.AppendResult(nil, params, *result) // every result encodes
		w.linef("%s", encoded)
	}
	return w.out
}

// PagingOf returns the Paging of the result that r points to; a blank one if it has none.
func PagingOf[R any](r *R) *Paging {
	if paged, ok := any(r).(interface{ paging() *Paging }); ok {
		return paged.paging()
	}
	return &Paging{}
}

func (p *Paging) paging() *Paging { return p }

// Notes returns safe sentences on what a result leaves out or would have matched.
func (p *Paging) Notes() []string {
	var notes []string
	for _, hint := range p.Hints {
		notes = append(notes, SafeLines(hint))
	}
	if len(p.Skipped) > 0 {
		notes = append(notes, SafeLines("Files skipped: "+tally(p.Skipped)+"."))
	}
	if p.Partial {
		notes = append(notes, "Some files are still being parsed, so results may be missing. Try again, or narrow paths.")
	}
	return notes
}

// tally renders counts as "2 binary, 1 denied".
func tally(counts map[string]int) string {
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[reason], reason))
	}
	return strings.Join(parts, ", ")
}

// Plural renders a count with its noun, which takes "es" after "ch" and else "s".
func Plural(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// A printer writes lines under the headings of their file and enclosing symbol.
type printer struct {
	Style
	out          []byte
	file, symbol string // the headings in force
}

func (w *printer) linef(format string, args ...any) {
	w.out = append(AppendSafe(w.out, fmt.Sprintf(format, args...)), '\n')
}

func (w *printer) path(file string) {
	if w.Path != nil {
		file = w.Path(file)
	}
	w.out = w.Append(w.out, ColorPath, file)
}

// under prints whichever of the two headings has changed.
func (w *printer) under(file, symbol string) {
	if file != w.file {
		w.path(file)
		w.out = append(w.out, '\n')
		w.file, w.symbol = file, ""
	}
	if symbol != w.symbol && symbol != "" {
		w.out = append(w.Append(append(w.out, " in "...), ColorSymbol, symbol), ":\n"...)
	}
	w.symbol = symbol
}

// indent returns what a line starts with under the current headings.
func (w *printer) indent() string {
	if w.symbol != "" {
		return "  "
	}
	return " "
}

// numbered prints a line of a file, after its number and a mark.
func (w *printer) numbered(line int, mark, text string) {
	w.out = w.Append(append(w.out, w.indent()...), ColorLine, strconv.Itoa(line))
	w.out = AppendSafe(w.out, mark)
	if text != "" {
		w.out = AppendSafe(append(w.out, ' '), text)
	}
	w.out = append(w.out, '\n')
}

// clip cuts text to at most n bytes of whole characters, and marks the cut.
func clip(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n] + "…"
}

// oneLine collapses white space, and clips the result to n bytes.
func oneLine(text string, n int) string {
	return clip(strings.Join(strings.Fields(text), " "), n)
}
