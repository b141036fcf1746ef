package grep

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sort"

	"rts/internal/source"
	"rts/internal/symtab"
	"rts/methods"
	"rts/workspace"
)

// A lineRange is the lines of a definition, inclusive.
type lineRange struct{ first, last int }

// findWithin sets the ranges that within_symbol allows in a file, and reports
// whether there are any. It has the file parsed only if that could matter.
func (c *collector) findWithin(ctx context.Context, reader *workspace.Reader, file workspace.File) (bool, error) {
	parsed, ok := c.snapshot.Indexed(file)
	if !ok {
		text, _ := reader.Text(file)
		if !bytes.Contains(text, []byte(c.symbolNames[0].Own)) || c.matcher != nil && !c.Structural() && !c.matcher.Match(text) {
			return false, nil
		}
		var err error
		if parsed, err = c.snapshot.Parse(ctx, file, text); err != nil {
			return false, err
		}
	}
	if parsed.Facts.Is(symtab.Unparsed) {
		if file.Stat().Size > source.MaxParseSize {
			reader.Skips[source.TooLarge]++
		} else {
			reader.Skips[source.Unreadable]++
		}
	}
	var all []lineRange
	for _, s := range methods.Definitions(parsed, c.symbolNames) {
		all = append(all, lineRange{s.FirstLine(), s.EndLine()})
	}
	slices.SortFunc(all, func(a, b lineRange) int { return cmp.Compare(a.first, b.first) })
	c.within = c.within[:0]
	for _, r := range all {
		if n := len(c.within); n > 0 && r.first <= c.within[n-1].last {
			c.within[n-1].last = max(c.within[n-1].last, r.last)
		} else {
			c.within = append(c.within, r)
		}
	}
	return len(c.within) > 0, nil
}

// isWithin reports whether within_symbol allows a match that starts in the current line.
func (c *collector) isWithin(start, end int) bool {
	if c.symbolNames == nil {
		return true
	}
	i := sort.Search(len(c.within), func(i int) bool { return c.within[i].last >= c.lines.number })
	if i == len(c.within) || c.within[i].first > c.lines.number {
		return false
	}
	last := c.lines
	last.seek(max(start, end-1))
	return last.number <= c.within[i].last
}
