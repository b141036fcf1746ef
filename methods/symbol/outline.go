package symbol

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"rts/internal/facts"
	"rts/internal/lang"
	"rts/internal/symtab"
	"rts/protocol"
	"rts/workspace"
)

// Outline answers Index.Outline.
func Outline(ctx context.Context, snapshot *workspace.Snapshot, p protocol.OutlineParams) (protocol.OutlineResult, error) {
	path, err := protocol.RelativePath(snapshot.Root(), p.Path)
	if err != nil {
		return protocol.OutlineResult{}, err
	}
	r := newRequest(ctx, snapshot)
	if _, isFile := snapshot.Lookup(path); !isFile {
		return r.mapDirectory(path, cmp.Or(p.TokenBudget, defaultMapTokens)*protocol.BytesPerToken)
	}
	return r.outlineFile(path, cmp.Or(p.TokenBudget, math.MaxInt32)*protocol.BytesPerToken)
}

// outlineFile lists a file's definitions. If their text form would take more than room, it drops the details first:
// variables and fields before functions and types, and the deeper before the shallower.
func (r *request) outlineFile(path string, room int) (result protocol.OutlineResult, err error) {
	reader := r.snapshot.NewReader()
	defer reader.Close()
	f, text, err := textOfFile(r.snapshot, reader, path)
	if err != nil {
		return result, err
	}
	parsed, err := r.snapshot.Parse(r.ctx, f, text)
	if err != nil {
		return result, err
	}
	symbols := slices.DeleteFunc(slices.Collect(parsed.Facts.Symbols()), repeatsTag)
	slices.SortStableFunc(symbols, func(a, b symtab.Symbol) int { return cmp.Compare(a.FirstLine(), b.FirstLine()) })
	order := make([]int, len(symbols))
	detail := make([]int, len(symbols))
	for i, s := range symbols {
		order[i], detail[i] = i, detailLevel(s)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(detail[a], detail[b]) })

	kept := make(map[int]protocol.Symbol) // by place in the file
	replyRoom := protocol.MaxPageBytes
	for n, i := range order {
		if n%1024 == 0 && r.ctx.Err() != nil {
			return result, r.ctx.Err()
		}
		const perSymbol = 12
		symbol := describe(definition{parsed, symbols[i]}, text, 0, true)
		room -= perSymbol + max(len(symbol.Head()), len(symbol.Kind)+len(symbol.Name))
		if replyRoom -= symbolSize(&symbol); replyRoom < 0 || room < 0 && n > 0 {
			result.Truncated = true
			result.Hints = []string{fmt.Sprintf("%d of %d definitions are left out, from line %d on. Raise token_budget, or use find_symbol with pattern and paths.",
				len(order)-n, len(order), symbols[slices.Min(order[n:])].Line())}
			break
		}
		kept[i] = symbol
	}
	for _, i := range slices.Sorted(maps.Keys(kept)) {
		result.Symbols = append(result.Symbols, kept[i])
	}
	switch {
	case parsed.Facts.Is(symtab.Unparsed):
		result.Hints = []string{unparsedHint(map[string]bool{path: true})}
	case !parsed.Facts.Language().Parsed() && len(text) > 0:
		result.Hints = []string{"The file is in no language that is parsed. Read it by lines."}
	}
	return result, nil
}

// repeatsTag reports whether a symbol is the second x of "typedef struct x {…} x", which tells a reader nothing new.
func repeatsTag(s symtab.Symbol) bool {
	if s.Kind() != facts.Type || s.File().Language().Family() != lang.C {
		return false
	}
	tag, ok := s.File().AtOffset(int(s.Whole().Start))
	return ok && tag.Kind().IsType() && tag.Kind() != facts.Type && tag.Name() == s.Name()
}

// detailLevel is greater the less an outline needs a symbol, and always greater than its parent's.
func detailLevel(s symtab.Symbol) (level int) {
	const deepest = 32
	for depth, ok := 0, true; ok && depth < deepest; depth++ {
		switch s.Kind() {
		case facts.Field, facts.EnumMember, facts.Variable, facts.Constant, facts.Macro:
			level += 3
		default:
			level++
		}
		s, ok = s.Parent()
	}
	return level
}
