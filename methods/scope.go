package methods

import (
	"context"
	"slices"
	"strings"

	"rts/internal/lang"
	"rts/protocol"
	"rts/workspace"
)

// Scope checks a request's scope and translates it for the snapshot.
// It may stop selecting files once ctx ends.
func Scope(ctx context.Context, snapshot *workspace.Snapshot, p protocol.Scope) (scope workspace.Scope, err error) {
	scope.Done = ctx.Done()
	for _, name := range p.Paths {
		path, err := protocol.RelativePath(snapshot.Root(), name)
		if err != nil {
			return scope, err
		}
		scope.Paths = append(scope.Paths, path)
	}
	if slices.Sort(scope.Paths); slices.Contains(scope.Paths, "") {
		scope.Paths = nil
	}
	for _, name := range p.Language {
		id, ok := lang.Lookup(name)
		if !ok {
			return scope, unknownLanguage(name)
		}
		if !slices.Contains(scope.Languages, id) {
			scope.Languages = append(scope.Languages, id)
		}
	}
	if len(p.Globs) > 0 {
		base, err := protocol.RelativePath(snapshot.Root(), p.GlobBase)
		if err != nil {
			return scope, err
		}
		globs, err := parseGlobs(p.Globs, base)
		if err != nil {
			return scope, err
		}
		scope.Admits = globs.admit
	}
	return scope, nil
}

func unknownLanguage(name string) error {
	var known []string
	for _, id := range lang.All() {
		known = append(known, id.String())
	}
	slices.Sort(known)
	return protocol.Errorf(protocol.UnknownLanguage, "unknown language %s; use globs, or one of %s", protocol.Quote(name), strings.Join(known, ", "))
}

// ScopeHints says what is wrong with a scope, if anything is.
func ScopeHints(snapshot *workspace.Snapshot, scope workspace.Scope) (hints []string) {
	const maxHints = 3
	scope.From = ""
	for _, path := range scope.Paths {
		if len(hints) < maxHints && isEmpty(snapshot, workspace.Scope{Paths: []string{path}}) {
			hints = append(hints, "No file is searched at "+protocol.Quote(path)+": it is missing, ignored or denied; `rts status PATH` names the rule.")
		}
	}
	if hints == nil && (scope.Admits != nil || scope.Languages != nil) && isEmpty(snapshot, scope) {
		hints = append(hints, "No file is in scope; check globs and language.")
	}
	return hints
}

func isEmpty(snapshot *workspace.Snapshot, scope workspace.Scope) bool {
	for range snapshot.Files(scope) {
		return false
	}
	return true
}
