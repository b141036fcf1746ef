package main

import (
	"os"
	"strconv"
	"strings"

	"rts/protocol"
)

// textFormat prints matches as ripgrep does.
type textFormat struct {
	*grepFlags
	style                    protocol.Style
	showNames, showNumbers   bool
	headings, exactNames     bool
	hasContext, startedAFile bool

	name []byte // the current file's, ready to print
	last int    // the last line printed of it, or 0
}

func newTextFormat(s *session, f *grepFlags, oneFile bool) *textFormat {
	terminal := isTerminal(os.Stdout)
	chosen := func(flag string, otherwise bool) bool { return flag == "yes" || flag == "" && otherwise }
	f.column = f.column || f.vimgrep
	t := &textFormat{
		grepFlags:   f,
		style:       protocol.Style{Color: s.color.enabled() && (!f.vimgrep || s.color != "")},
		showNames:   chosen(f.names, !oneFile || f.vimgrep),
		showNumbers: chosen(f.numbers, terminal || f.column),
		exactNames:  f.null && !terminal,
		hasContext:  f.params.Before+f.params.After > 0,
	}
	t.headings = chosen(f.heading, terminal) && t.showNames && !f.vimgrep
	return t
}

// appendName appends a file's name and what ends it.
func (t *textFormat) appendName(out, name []byte, end byte) []byte {
	if t.null {
		end = 0
	}
	return append(append(out, name...), end)
}

func (t *textFormat) setName(name string) {
	if t.exactNames && !t.style.Color {
		t.name = append(t.name[:0], name...)
	} else {
		t.name = t.style.Append(t.name[:0], protocol.ColorPath, name)
	}
}

// file prints one line of -l or -c.
func (t *textFormat) file(out []byte, name string, count int) []byte {
	t.setName(name)
	if t.mode == protocol.OutputFiles {
		return t.appendName(out, t.name, '\n')
	}
	if t.showNames {
		out = t.appendName(out, t.name, ':')
	}
	return append(strconv.AppendInt(out, int64(count), 10), '\n')
}

func (t *textFormat) begin(out []byte, name string) []byte {
	t.setName(name)
	if t.startedAFile && t.headings {
		out = append(out, '\n')
	} else if t.startedAFile && t.hasContext {
		out = append(out, "--\n"...)
	}
	t.startedAFile, t.last = true, 0
	if t.headings {
		out = t.appendName(out, t.name, '\n')
	}
	return out
}

func (t *textFormat) end(out []byte) []byte    { return out }
func (t *textFormat) finish(out []byte) []byte { return out }

func (t *textFormat) context(out []byte, line int, text string) []byte {
	return append(protocol.AppendSafe(t.prefix(out, line, 0, "", '-'), text), '\n')
}

func (t *textFormat) match(out []byte, m *protocol.Match, fromLine int) []byte {
	if (t.only || t.vimgrep) && len(m.Spans) > 0 {
		return t.eachSpan(out, m)
	}
	line, start := m.Line, 0
	for text := range strings.SplitSeq(m.Text, "\n") {
		if line >= fromLine {
			out = t.marked(t.prefix(out, line, m.Column, m.Symbol, ':'), text, start, m.Spans)
		}
		line, start = line+1, start+len(text)+1
	}
	return out
}

// eachSpan prints a line for every match: with -o its text, else its whole line.
func (t *textFormat) eachSpan(out []byte, m *protocol.Match) []byte {
	line, text, start := lineAt(m, 0)
	for _, span := range m.Spans {
		if span[0] > start+len(text) {
			line, text, start = lineAt(m, span[0])
		}
		column := span[0] - start + 1
		if !t.only {
			out = t.marked(t.prefix(out, line, column, m.Symbol, ':'), text, start, []protocol.Span{span})
			continue
		}
		for i, part := range strings.Split(strings.TrimSuffix(m.Text[span[0]:span[1]], "\n"), "\n") {
			out = append(t.style.Append(t.prefix(out, line+i, column, m.Symbol, ':'), protocol.ColorMatch, part), '\n')
		}
	}
	return out
}

// prefix prints what stands before a line's text; column is 0 for context.
func (t *textFormat) prefix(out []byte, line, column int, symbol string, separator byte) []byte {
	if t.hasContext && t.last > 0 && line > t.last+1 {
		out = append(out, "--\n"...)
	}
	t.last = max(t.last, line)
	if t.showNames && !t.headings {
		out = t.appendName(out, t.name, separator)
	}
	if t.showNumbers && t.style.Color {
		out = append(t.style.Append(out, protocol.ColorLine, strconv.Itoa(line)), separator)
	} else if t.showNumbers {
		out = append(strconv.AppendInt(out, int64(line), 10), separator)
	}
	if t.column && column > 0 {
		out = append(strconv.AppendInt(out, int64(column), 10), separator)
	}
	if t.symbols && column > 0 {
		out = append(t.style.Append(out, protocol.ColorSymbol, symbol), separator)
	}
	return out
}

// marked prints a line, with the spans in colour. They count from offset bytes
// before the line.
func (t *textFormat) marked(out []byte, text string, offset int, spans []protocol.Span) []byte {
	done := 0
	if t.style.Color {
		for _, span := range spans {
			if start, end := max(span[0]-offset, done), min(span[1]-offset, len(text)); start < end {
				out = t.style.Append(protocol.AppendSafe(out, text[done:start]), protocol.ColorMatch, text[start:end])
				done = end
			}
		}
	}
	return append(protocol.AppendSafe(out, text[done:]), '\n')
}
