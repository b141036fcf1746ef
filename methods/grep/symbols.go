package grep

import (
	"context"
	"slices"
	"sync/atomic"

	"rts/internal/symtab"
	"rts/methods"
	"rts/protocol"
	"rts/workspace"
)

// Enclosing symbols must not slow a search down while the symbol index is being
// built. So one page reads and parses only so many bytes for their sake.
const (
	symbolReadBytes  = 8 << 20
	symbolParseBytes = 512 << 10
)

// maxSymbolBytes is what the page has left of a reply, for the names that come late.
const maxSymbolBytes = protocol.MaxPageBytes - maxPageBytes

// nameSymbols gives their enclosing symbols to the matches in files that are not
// parsed yet, and reports whether it got to them all.
func (p *page) nameSymbols(ctx context.Context) (all bool) {
	var outside []pageFile
	for _, f := range p.files {
		if f.unnamed && len(f.matches) > 0 {
			outside = append(outside, f)
		}
	}
	if outside == nil {
		return true
	}
	room := maxSymbolBytes
	var read, parsed atomic.Int64
	all = true
	_, err := methods.Scan(ctx, p.snapshot, slices.Values(outside),
		func(ctx context.Context, reader *workspace.Reader) func(pageFile) (*workspace.Parsed, error) {
			return func(f pageFile) (*workspace.Parsed, error) {
				if !spend(&read, f.Stat().Size, symbolReadBytes) {
					return nil, nil
				}
				text, _ := reader.Text(f.File)
				file, ok := p.snapshot.Recall(f.File, text)
				if ok {
					return &file, nil
				}
				if !spend(&parsed, int64(len(text)), symbolParseBytes) {
					return nil, nil
				}
				file, err := p.snapshot.Parse(ctx, f.File, text)
				return &file, err
			}
		},
		func(f pageFile, file *workspace.Parsed) bool {
			if file == nil {
				all = false
				return true
			}
			taken, fit := nameMatches(f.matches, file.Facts, room)
			room, all = room-taken, all && fit
			return true
		})
	return all && err == nil
}

// spend adds n to spent, unless that would pass the budget.
func spend(spent *atomic.Int64, n, budget int64) bool {
	if spent.Add(n) > budget {
		spent.Add(-n)
		return false
	}
	return true
}

// nameMatches sets the symbols of one file's matches while there is room for
// them in the reply, and returns how much they take and whether all did fit.
func nameMatches(matches []protocol.Match, file symtab.File, room int) (taken int, fit bool) {
	if file.Len() == 0 {
		return 0, true
	}
	var (
		last symtab.Symbol
		name string
		size int
	)
	for i := range matches {
		s, ok := file.AtLine(matches[i].Line)
		if !ok {
			continue
		}
		if s != last {
			last, name = s, s.QualifiedName()
			size = symbolSize(name)
		}
		if taken+size > room {
			return taken, false
		}
		matches[i].Symbol, taken = name, taken+size
	}
	return taken, true
}

// symbolSize bounds the bytes that a match's symbol takes in a reply.
func symbolSize(name string) int {
	if name == "" {
		return 0
	}
	return len(`,"symbol":`) + protocol.StringSize(name)
}
