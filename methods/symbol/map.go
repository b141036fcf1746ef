package symbol

import (
	"context"
	"fmt"
	"slices"

	"rts/internal/facts"
	"rts/internal/symtab"
	"rts/methods"
	"rts/protocol"
	"rts/workspace"
)

const (
	defaultMapTokens = 2000
	// A map shows between these many of a file's definitions: more where there are few files.
	fewestPerFile, mostPerFile = 4, 32
	// maxMapSymbols bounds the definitions whose use one map looks up. In a larger directory, each file has an equal share.
	maxMapSymbols = 200_000
)

// A mapped file is one with its most used definitions, best first.
type mapped struct {
	file workspace.Parsed
	top  []ranked[symtab.Symbol]
}

// mapDirectory lists a directory's files, the most used first, each with its most used definitions,
// until their text form would take more than room. Files without definitions come last.
func (r *request) mapDirectory(dir string, room int) (result protocol.OutlineResult, err error) {
	var scope workspace.Scope
	if dir != "" {
		scope.Paths = []string{dir}
	}
	total := 0
	for range r.snapshot.Files(scope) {
		total++
	}
	if total == 0 && dir != "" {
		return result, notIndexed(dir, r.snapshot.SkipReason(dir))
	}
	files, err := r.gather(r.snapshot, need{}, scope)
	if err != nil {
		return result, err
	}
	const leastPerEntry, perName = 8, 16
	perFile := min(max(room/max(len(files), 1)/perName-2, fewestPerFile), mostPerFile)
	best, err := r.rankByUse(files, room/leastPerEntry+1, perFile)
	if err != nil {
		return result, err
	}

	reader := r.snapshot.NewReader()
	defer reader.Close()
	replyRoom := protocol.MaxPageBytes
	add := func(m mapped) bool {
		entry := protocol.MapEntry{File: m.file.Path}
		room, replyRoom = room-leastPerEntry-len(entry.File), replyRoom-64-protocol.StringSize(entry.File)
		for _, s := range m.top {
			symbol := describeFromDisk(reader, definition{m.file, s.value}, false)
			room, replyRoom = room-2-len(symbol.QualifiedName), replyRoom-symbolSize(&symbol)
			entry.Symbols, entry.More = append(entry.Symbols, symbol), m.file.Facts.Len()-len(m.top)
		}
		if result.Truncated = replyRoom < 0 || room < 0 && len(result.Map) > 0; !result.Truncated {
			result.Map = append(result.Map, entry)
		}
		return !result.Truncated && r.ctx.Err() == nil
	}
	listed := make(map[string]bool)
	for _, m := range best {
		if listed[m.path] = true; !add(m.value) {
			break
		}
	}
	for f := range r.snapshot.Files(scope) {
		if result.Truncated || !listed[f.Path] && !add(mapped{file: workspace.Parsed{File: f}}) {
			break
		}
	}
	if result.Truncated {
		result.Hints = []string{fmt.Sprintf("%d of %d files are left out. Outline a subdirectory, or raise token_budget.", total-len(result.Map), total)}
	}
	if err := r.ctx.Err(); err != nil {
		return result, err
	}
	return result, r.finish(&result.Paging, scope, len(result.Map))
}

// rankByUse returns the count files whose definitions are most used, each with its perFile most used.
func (r *request) rankByUse(files []workspace.Parsed, count, perFile int) ([]ranked[mapped], error) {
	uses := r.snapshot.UseCounts(files)
	share := max(maxMapSymbols/max(len(files), 1), fewestPerFile)
	list := newShortlist[mapped](min(count, len(files)+1))
	_, err := methods.Scan(r.ctx, r.snapshot, slices.Values(files),
		func(context.Context, *workspace.Reader) func(workspace.Parsed) (mapped, error) {
			return func(f workspace.Parsed) (mapped, error) { return mapped{f, mostUsed(uses, f, share, perFile)}, nil }
		},
		func(f workspace.Parsed, m mapped) bool {
			// The best few definitions stand for the file, so that it does not lead by its size alone.
			cost := fewestPerFile * fileCost(f)
			for _, s := range m.top[:min(len(m.top), fewestPerFile)] {
				cost += min(s.cost, 0)
			}
			list.offer(rank{cost: cost, path: f.Path}, m)
			return true
		})
	return list.best(), err
}

// mostUsed returns the best count of a file's definitions, after looking up the use of about share of them.
func mostUsed(uses workspace.UseCounts, f workspace.Parsed, share, count int) []ranked[symtab.Symbol] {
	const farthest = 4096 // a file with more definitions is a table of them
	list := newShortlist[symtab.Symbol](count)
	module, ordinal := moduleName(f), 0
	for s := range f.Facts.Symbols() {
		if ordinal++; ordinal > min(farthest, 16*share) {
			break
		}
		kind := s.Kind()
		cost := kindCost(kind) / 2
		parent, nested := s.Parent()
		switch {
		case kind == facts.Field || kind == facts.EnumMember || nested && parent.Kind().Callable() || s.Declaration() && kind.IsType():
			if len(list.results) > 0 {
				continue
			}
			cost += costLocal
		case kind != facts.Heading && share > 0:
			share--
			cost -= usage(uses, module, s)
		}
		list.offer(rank{cost: cost, ordinal: ordinal}, s)
	}
	return list.best()
}

// usage weighs how much a definition is used. A bare name may be anyone's, so it counts for less than one that names the
// module, and for less still if it is short or a member's.
func usage(uses workspace.UseCounts, module string, s symtab.Symbol) int {
	const distinctive = 6
	name := s.Name()
	bare := doublings(uses.Files(symtab.UseOf("", name)))
	if bare == 0 {
		return 0
	}
	if s.Kind() != facts.Method && len(name) >= distinctive {
		bare *= 2
	}
	return bare + 4*doublings(uses.Files(symtab.UseOf(module, name)))
}
