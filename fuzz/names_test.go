package fuzz

import (
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/methods/grep"
	"rts/methods/symbol"
	"rts/protocol"
)

// FuzzNames gives one string to every param that takes a path, a glob, a symbol
// name or a cursor. No answer may come from outside the root or a denied file.
func FuzzNames(f *testing.F) {
	for _, seed := range []string{
		"a.go", "./sub//b.go", "../outside/leak.go", "out/leak.go", "leak.go", "$ROOT/a.go", "$ROOT/../outside/leak.go", "/", ".env", "sub/.env",
		"T.Show", "a::T#Show", "Sh?w*", "Hidden", ".", "::", "**/*.{go,py}", "![a-", "é\u200d\u202e", "a\x00",
	} {
		f.Add(seed)
	}
	w := rtstest.New(f, programs())
	const canary = "tweety"
	w.Write("sub/b.go", "package b\n\nfunc Use(t a.T) { t.Show(1) }\n")
	for _, path := range []string{"../outside/leak.go", ".env", "sub/.env", "key.pem"} {
		w.Write(path, "package "+canary+"\n\nfunc Hidden() { "+canary+".Show() }\n")
	}
	w.Symlink("../outside", "out")
	w.Symlink("../outside/leak.go", "leak.go")
	w.Symlink(".env", "env.go")
	snapshot := indexed(f, w)

	f.Fuzz(func(t *testing.T, s string) {
		s = strings.ReplaceAll(s, "$ROOT", w.Root)
		check := func(result any, err error) {
			t.Helper()
			text := toJSON(result)
			if err != nil {
				text = err.Error()
			}
			if strings.Contains(text, canary) && !strings.Contains(s, canary) {
				t.Fatalf("%q gives %s", s, text)
			}
		}
		for _, scope := range []protocol.Scope{{Paths: []string{s}}, {Globs: []string{s}}, {Globs: []string{"*/*"}, GlobBase: s}, {Language: []string{s}}} {
			check(ask(t, snapshot, protocol.Grep, grep.Grep, protocol.GrepParams{Text: "Show", Scope: scope}))
		}
		page := protocol.Page{Cursor: s}
		for _, p := range []protocol.GrepParams{{Text: "Show", WithinSymbol: s}, {Text: "Show", Page: page}} {
			check(ask(t, snapshot, protocol.Grep, grep.Grep, p))
		}
		for _, p := range []protocol.FindSymbolParams{{Name: s}, {Pattern: s}, {Query: s}, {Pattern: "*", Page: page}} {
			check(ask(t, snapshot, protocol.FindSymbol, symbol.Find, p))
		}
		for _, p := range []protocol.FindReferencesParams{{Name: s, Depth: 2}, {Name: "Show", Page: page}} {
			check(ask(t, snapshot, protocol.FindReferences, symbol.References, p))
		}
		for _, p := range []protocol.ReadParams{{Name: s}, {File: s}, {File: s, Line: 3}, {File: s, Name: "Hidden"}} {
			check(ask(t, snapshot, protocol.Read, symbol.Read, p))
		}
		for _, p := range []protocol.FindFilesParams{{Query: s}, {Page: page}} {
			check(ask(t, snapshot, protocol.FindFiles, symbol.FindFiles, p))
		}
		check(ask(t, snapshot, protocol.Outline, symbol.Outline, protocol.OutlineParams{Path: s}))
	})
}
