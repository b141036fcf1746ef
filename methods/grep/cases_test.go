package grep_test

import (
	"slices"
	"strings"
	"testing"

	"rts/internal/regex"
	"rts/internal/rtstest"
	"rts/internal/testenv"
	"rts/protocol"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 50) }

func TestTextCases(t *testing.T) { rtstest.Run(t, "testdata/text/*.txtar") }

func TestTheRegexBudgetIsTheProtocols(t *testing.T) {
	if regex.MaxSize != protocol.MaxRegexBytes {
		t.Errorf("the budget is %d, and the protocol says %d", regex.MaxSize, protocol.MaxRegexBytes)
	}
}

func TestNoSymbolIsLeftOutInSilence(t *testing.T) {
	const lines = 20_000 // whose symbols take over a quarter of a reply
	name := strings.Repeat("f", 200)
	text := "package a\nfunc " + name + "() {\n" + strings.Repeat("g()\n", lines) + "}\n"
	d := rtstest.Start(t, rtstest.Files{"a.go": text})
	d.WaitReady()
	p := protocol.GrepParams{Text: "g()", Page: protocol.Page{Limit: protocol.MaxLimit}}
	unnamed := func(m protocol.Match) bool { return m.Symbol != name }
	if r := rtstest.Call(d, protocol.Grep, p); len(r.Matches) != lines || slices.ContainsFunc(r.Matches, unnamed) {
		t.Errorf("indexed: %d matches, and number %d has no symbol", len(r.Matches), slices.IndexFunc(r.Matches, unnamed))
	}
	rtstest.Call(d, protocol.BufferSet, protocol.BufferSetParams{File: "a.go", Text: text + "\n"})
	if r := rtstest.Call(d, protocol.Grep, p); len(r.Matches) != lines || !slices.ContainsFunc(r.Matches, unnamed) || len(r.Hints) != 1 {
		t.Errorf("in a buffer: %d matches, and the hints %q", len(r.Matches), r.Hints)
	}
}

func TestLongLinesAndLargeFiles(t *testing.T) {
	w := workspaceOf(t, map[string]string{
		"long.txt": strings.Repeat("x", 200_000) + " beacon\nlet beacon;\n",
		"table.c":  strings.Repeat("{ 0x1234, 0x5678, 0x9abc }, \n", 30<<20/29) + "int last_row;",
	})
	check := func() {
		got := texts(page(t, w, protocol.GrepParams{Text: "beacon|last_row", Regex: true}).Matches)
		if want := "…" + strings.Repeat("x", 159) + " beacon,let beacon;,int last_row;"; strings.Join(got, ",") != want {
			t.Errorf("got %.200q", got)
		}
	}
	check()
	rtstest.Await(t, "the text index", func() bool { return textReady(t, w) })
	check()
}
