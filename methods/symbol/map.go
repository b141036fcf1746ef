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
		return result, notIndexed(r.snapshot, dir)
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
// A quick first round picks the files and definitions that the second weighs with more care.
func (r *request) rankByUse(files []workspace.Parsed, count, perFile int) ([]ranked[mapped], error) {
	uses := r.snapshot.UseCounts(files)
	share := max(maxMapSymbols/max(len(files), 1), fewestPerFile)
	count = min(count, len(files)+1)
	shortlisted, err := bestFiles(r, files, 2*count, func(f workspace.Parsed) mapped {
		return mapped{f, mostUsed(uses, f, share, 2*perFile)}
	})
	if err != nil {
		return nil, err
	}
	return bestFiles(r, shortlisted, count, func(m ranked[mapped]) mapped {
		list, module := newShortlist[symtab.Symbol](perFile), moduleName(m.value.file)
		for _, s := range m.value.top {
			if s.cost < 0 {
				s.cost = mapCost(s.value) - usage(uses, module, s.value, uses.Definitions(s.value.Name()))
			}
			list.offer(s.rank, s.value)
		}
		return mapped{m.value.file, list.best()}
	})
}

// bestFiles weighs items on all cores, and returns the count best.
func bestFiles[T any](r *request, items []T, count int, weigh func(T) mapped) ([]ranked[mapped], error) {
	list := newShortlist[mapped](count)
	_, err := methods.Scan(r.ctx, r.snapshot, slices.Values(items),
		func(context.Context, *workspace.Reader) func(T) (mapped, error) {
			return func(item T) (mapped, error) { return weigh(item), nil }
		},
		func(_ T, m mapped) bool {
			// The best few definitions stand for the file, so that it does not lead by its size alone.
			cost := fileCost(m.file)
			for _, s := range m.top[:min(len(m.top), fewestPerFile)] {
				cost += min(s.cost, 0)
			}
			list.offer(rank{cost: cost, path: m.file.Path}, m)
			return true
		})
	return list.best(), err
}

// mostUsed returns the best count of a file's definitions, after looking up the use of about share of them.
func mostUsed(uses workspace.UseCounts, f workspace.Parsed, share, count int) []ranked[symtab.Symbol] {
	const farthest = 4096 // a file with more definitions is a table of them
	list := newShortlist[symtab.Symbol](count)
	module, ordinal, last := moduleName(f), 0, min(farthest, 16*share)
	for s := range f.Facts.Symbols() {
		if ordinal++; ordinal > last {
			break
		}
		kind, cost := s.Kind(), mapCost(s)
		parent, nested := s.Parent()
		switch {
		case repeatsTag(s):
			continue
		case kind == facts.Field || kind == facts.EnumMember || nested && parent.Kind().Callable() || s.Declaration() && kind.IsType():
			if len(list.results) > 0 {
				continue
			}
			cost += costLocal
		case kind != facts.Heading && share > 0:
			share--
			cost -= usage(uses, module, s, 1)
		}
		list.offer(rank{cost: cost, ordinal: ordinal}, s)
	}
	return list.best()
}

func mapCost(s symtab.Symbol) int { return kindCost(s.Kind()) / 4 }

// usage weighs how much a definition is used. A use that names the module counts most. Bare uses are shared, more than
// in proportion, among the name's definitions, and count for less if the name is short or a member's.
func usage(uses workspace.UseCounts, module string, s symtab.Symbol, definitions int) int {
	const distinctive = 6
	name := s.Name()
	files := uses.Files(symtab.UseOf("", name))
	if files == 0 {
		return 0
	}
	others := max(definitions-1, 1) // one of them may be a prototype
	bare := doublings(files / (others * others))
	if s.Kind() != facts.Method && len(name) >= distinctive {
		bare *= 3
	}
	return bare + 5*doublings(uses.Files(symtab.UseOf(module, name)))
}
