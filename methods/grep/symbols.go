package grep

import (
	"context"
	"slices"
	"sync/atomic"

	"rts/internal/source"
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

// maxSymbolBytes is what the page has left of a reply, for the names.
const maxSymbolBytes = protocol.MaxPageBytes - maxPageBytes

// nameSymbols gives the page's matches their enclosing symbols, and reports
// whether it got to them all.
func (p *page) nameSymbols(ctx context.Context) (all bool) {
	if p.NoSymbols || !p.listsMatches() {
		return true
	}
	room := maxSymbolBytes
	var outside []pageFile
	for _, f := range p.files {
		if parsed, ok := p.snapshot.Indexed(f.File); ok {
			room = nameMatches(f.matches, parsed.Facts, room)
		} else if f.Stat().Size <= source.MaxParseSize && len(f.matches) > 0 {
			outside = append(outside, f)
		}
	}
	if outside == nil {
		return true
	}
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
			if all = all && file != nil; file != nil {
				room = nameMatches(f.matches, file.Facts, room)
			}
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
// them in the reply, and returns the room that is left.
func nameMatches(matches []protocol.Match, file symtab.File, room int) int {
	if file.Len() == 0 {
		return room
	}
	const perSymbol = 12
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
			size = perSymbol + protocol.StringSize(name)
		}
		if room -= size; room < 0 {
			break
		}
		matches[i].Symbol = name
	}
	return room
}
