package main

import (
	"os"
	"strings"

	"rts/protocol"
)

// flushAt is how much output is gathered before it is written.
const flushAt = 64 << 10

// A grepFormat is one way to print matches: ripgrep's text or its JSON. Each
// method appends to out. Calls for a file come between begin and end, in line order.
type grepFormat interface {
	begin(out []byte, name string) []byte
	match(out []byte, m *protocol.Match, fromLine int) []byte // lines before fromLine are printed already
	context(out []byte, line int, text string) []byte
	end(out []byte) []byte
	finish(out []byte) []byte
}

// A grepOutput feeds pages of matches to a format, so that each line of context
// comes once, even where it is shared across matches or pages.
type grepOutput struct {
	text   *textFormat
	format grepFormat
	show   func(file string) string
	out    []byte

	file  string
	next  int      // the first line of file that is not printed yet
	after []string // context from line next on, held until the next match is known
}

func newGrepOutput(s *session, f *grepFlags, oneFile bool) *grepOutput {
	o := &grepOutput{text: newTextFormat(s, f, oneFile), show: s.place.show}
	o.format = o.text
	if s.json {
		o.format = &jsonFormat{}
	}
	return o
}

// needsSpans reports whether the output marks or splits the matches of a line.
func (o *grepOutput) needsSpans() bool {
	return o.format != o.text || o.text.style.Color || o.text.only || o.text.vimgrep
}

func (o *grepOutput) page(page *protocol.GrepResult) error {
	for _, file := range page.Files {
		o.out = o.text.file(o.out, o.show(file.File), file.Count)
	}
	for i := range page.Matches {
		o.match(&page.Matches[i])
		if len(o.out) >= flushAt {
			if err := o.flush(); err != nil {
				return err
			}
		}
	}
	return o.flush()
}

func (o *grepOutput) match(m *protocol.Match) {
	if m.File != o.file {
		o.endFile()
		o.file, o.next = m.File, 1
		o.out = o.format.begin(o.out, o.show(m.File))
	}
	o.context(o.next, o.after[:max(0, min(len(o.after), m.Line-o.next))])
	o.context(m.Line-len(m.Before), m.Before)
	o.out = o.format.match(o.out, m, o.next)
	if m.EndLine+1 >= o.next { // else it is nested in an earlier match
		o.next, o.after = m.EndLine+1, m.After
	}
}

func (o *grepOutput) context(first int, lines []string) {
	for i, text := range lines {
		if line := first + i; line >= o.next {
			o.out, o.next = o.format.context(o.out, line, text), line+1
		}
	}
}

func (o *grepOutput) endFile() {
	if o.file != "" {
		o.context(o.next, o.after)
		o.out, o.after = o.format.end(o.out), nil
	}
}

func (o *grepOutput) end() error {
	o.endFile()
	o.out = o.format.finish(o.out)
	return o.flush()
}

func (o *grepOutput) flush() (err error) {
	if len(o.out) > 0 {
		_, err = os.Stdout.Write(o.out)
		o.out = o.out[:0]
	}
	return err
}

// lineAt returns the number and text of the line of m that holds a byte offset,
// and the offset at which that line starts.
func lineAt(m *protocol.Match, offset int) (line int, text string, start int) {
	start = strings.LastIndexByte(m.Text[:offset], '\n') + 1
	text, _, _ = strings.Cut(m.Text[start:], "\n")
	return m.Line + strings.Count(m.Text[:start], "\n"), text, start
}
