package grep

import (
	"bytes"
	"context"
	"slices"

	"rts/internal/regex"
	"rts/internal/source"
	"rts/methods"
	"rts/protocol"
	"rts/workspace"
)

// found is what one file gives to a page.
type found struct {
	count   int              // of its matches from the cursor on
	matches []protocol.Match // the same, if the output lists them
	size    int              // of those in a reply, at most
	unnamed bool             // they lack their symbols, as the index has none for the file yet
}

// A collector turns the byte ranges that match into one file's results after
// another. It serves one goroutine, which takes files in order. So once it has
// listed more than a page, nothing further can be on that page, and it stops.
type collector struct {
	*search
	matcher *regex.Matcher // on the current chunk; nil if there is no text

	listed, size int // the matches that it has listed in all files, and their size

	file  workspace.File
	seen  int // matches in the file, also those of earlier pages
	ties  int // matches that start just where the page does
	found found
	lines lines

	within []lineRange // what within_symbol allows in the file; sorted and disjoint
}

// begin starts on a file, and reports whether it is worth searching.
func (c *collector) begin(ctx context.Context, reader *workspace.Reader, file workspace.File) (bool, error) {
	c.file, c.seen, c.found = file, 0, found{matches: c.found.matches[:0]}
	if c.overflows() {
		return false, nil
	}
	if c.symbolNames == nil {
		return true, nil
	}
	return c.findWithin(ctx, reader, file)
}

func (c *collector) overflows() bool {
	return c.listed > c.PageSize() || c.listed > 1 && c.size > maxPageBytes
}

// setChunk gives the text that the next ranges refer to.
func (c *collector) setChunk(chunk workspace.Chunk) {
	c.lines = lines{text: chunk.Text, number: chunk.Line - 1, end: -1}
}

// add takes the next match, which must not start before the last, and reports
// whether more are wanted. If the match is listed, amend may add to it.
func (c *collector) add(start, end int, amend func(*protocol.Match)) bool {
	if c.lines.seek(start); !c.isWithin(start, end) {
		return true
	}
	line, column := c.lines.number, start-c.lines.start+1
	if c.seen++; !c.reported(line, column) {
		if c.found.count++; c.listsMatches() {
			c.found.matches = append(c.found.matches, protocol.Match{File: c.file.Path, Line: line, Column: column})
			m := &c.found.matches[len(c.found.matches)-1]
			if c.describe(m, start, end); amend != nil {
				amend(m)
			}
			size := replySize(m)
			c.listed, c.size, c.found.size = c.listed+1, c.size+size, c.found.size+size
		}
	}
	return c.seen != c.MaxPerFile && !c.overflows()
}

// reported reports whether an earlier page had the next match, which starts there.
func (c *collector) reported(line, column int) bool {
	if line == c.from.Line && column == c.from.Column && c.file.Path == c.from.Path {
		c.ties++
		return c.ties <= c.from.Rank
	}
	return c.from.Follows(c.file.Path, line, column)
}

// end returns the file's results.
func (c *collector) end() found {
	f := c.found
	if f.matches = slices.Clone(f.matches); len(f.matches) == 0 || c.NoSymbols {
		return f
	}
	if parsed, ok := c.snapshot.Indexed(c.file); ok {
		size, _ := nameMatches(f.matches, parsed.Facts, protocol.MaxPageBytes) // the page ends before the room does
		f.size += size
	} else {
		f.unnamed = c.file.Stat().Size <= source.MaxParseSize
	}
	return f
}

// lines walks forward through the lines of a text.
type lines struct {
	text       []byte
	start, end int // of the current line, without its line end
	number     int
}

// has reports whether offset lies in a line: there is none after a final line end.
func (l *lines) has(offset int) bool {
	return offset < len(l.text) || offset > 0 && l.text[offset-1] != '\n'
}

// seek moves to the line that holds offset.
func (l *lines) seek(offset int) {
	if offset <= l.end {
		return
	}
	passed := l.text[l.end+1 : offset]
	l.number += 1 + bytes.Count(passed, []byte{'\n'})
	l.start = l.end + 1 + bytes.LastIndexByte(passed, '\n') + 1
	l.end = lineEnd(l.text, offset)
}

func lineEnd(text []byte, offset int) int {
	if i := bytes.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i
	}
	return len(text)
}

// preceding returns up to n lines before the current one, each cut to limit.
func (l *lines) preceding(n, limit int) (list []string) {
	for end := l.start - 1; end >= 0 && len(list) < n; {
		start := bytes.LastIndexByte(l.text[:end], '\n') + 1
		list, end = append(list, methods.Cut(l.text[start:end], 0, 0, limit).String()), start-1
	}
	slices.Reverse(list)
	return list
}

// following returns up to n lines after the current one, each cut to limit.
func (l *lines) following(n, limit int) (list []string) {
	for start := l.end + 1; start < len(l.text) && len(list) < n; {
		end := lineEnd(l.text, start)
		list, start = append(list, methods.Cut(l.text[start:end], 0, 0, limit).String()), end+1
	}
	return list
}
