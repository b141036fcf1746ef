package symbol

import (
	"context"
	"math"

	"rts/internal/fuzzy"
	"rts/internal/source"
	"rts/methods"
	"rts/protocol"
	"rts/workspace"
)

// FindFiles answers Index.FindFiles. It goes by paths alone, so it lists binary files too.
func FindFiles(ctx context.Context, snapshot *workspace.Snapshot, p protocol.FindFilesParams) (result protocol.FindFilesResult, err error) {
	scope, err := methods.Scope(ctx, snapshot, p.Scope)
	if err != nil {
		return result, err
	}
	cursor, err := decodeRankCursor(p.Cursor)
	if err != nil {
		return result, err
	}
	if protocol.HasWildcards(p.Query) {
		if scope, err = narrowByGlob(ctx, snapshot, scope, p.Query, p.GlobBase); err != nil {
			return result, err
		}
		p.Query = ""
	}
	list := newShortlist[struct{}](p.PageSize() + 1)
	if p.Query == "" {
		rest := scope
		rest.From = cursor.last.path
		err = rankFiles(ctx, snapshot, rest, cursor, list, nil)
	} else {
		err = rankFiles(ctx, snapshot, scope, cursor, list, fuzzy.NewQuery(p.Query))
	}
	if err != nil {
		return result, err
	}

	size := 0
	for _, f := range list.best() {
		const perFile = 16
		if size += perFile + protocol.StringSize(f.path); len(result.Files) == p.PageSize() || size > protocol.MaxPageBytes {
			result.Truncated, result.NextCursor = true, cursor.encode()
			break
		}
		result.Files, cursor.last = append(result.Files, protocol.File{File: f.path}), f.rank
	}
	skips := snapshot.Skipped(scope)
	skips[source.Binary], skips[source.Masked] = 0, 0 // those are listed
	result.Skipped = skips.ByName()
	if len(result.Files) == 0 && p.Cursor == "" {
		result.Hints = methods.ScopeHints(snapshot, scope)
	}
	return result, nil
}

// narrowByGlob returns the part of a scope that matches a glob too.
func narrowByGlob(ctx context.Context, snapshot *workspace.Snapshot, scope workspace.Scope, glob, base string) (workspace.Scope, error) {
	matching, err := methods.Scope(ctx, snapshot, protocol.Scope{Globs: []string{glob}, GlobBase: base})
	if admits := scope.Admits; admits != nil {
		scope.Admits = func(path string) bool { return admits(path) && matching.Admits(path) }
	} else {
		scope.Admits = matching.Admits
	}
	return scope, err
}

// rankFiles offers the list the files that match a query and follow the cursor. With no query, all cost the same.
func rankFiles(ctx context.Context, snapshot *workspace.Snapshot, scope workspace.Scope, cursor rankCursor, list *shortlist[struct{}], query *fuzzy.Query) error {
	var path []byte
	steps := 0
	for f := range snapshot.Files(scope) {
		if steps++; steps%1024 == 1 && ctx.Err() != nil {
			return ctx.Err()
		}
		r := rank{path: f.Path}
		if query != nil {
			var ok bool
			path = append(path[:0], f.Path...)
			if r.cost, ok = query.Path(path, list.worst.cost); !ok || r.cost > list.worst.cost {
				continue
			}
			const weaker = 8 // where a file lies says less about it than about a symbol in it
			r.cost += pathCost(f.Path) / weaker
		} else if list.worst.cost < math.MaxInt32 {
			break // files come in the order of their rank
		}
		if !cursor.gave(r) {
			list.offer(r, struct{}{})
		}
	}
	return nil
}
