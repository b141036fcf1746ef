package symbol

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/rtstest"
	"rts/protocol"
)

// A pager asks for one page, and returns its results as lines.
type pager func(d *rtstest.Daemon, page protocol.Page) (results []string, next string)

func symbolPager(p protocol.FindSymbolParams) pager {
	return func(d *rtstest.Daemon, page protocol.Page) (results []string, next string) {
		p.Page = page
		reply := rtstest.Call(d, protocol.FindSymbol, p)
		for _, s := range reply.Matches {
			results = append(results, s.File+" "+s.QualifiedName)
		}
		return results, reply.NextCursor
	}
}

func referencePager(p protocol.FindReferencesParams) pager {
	return func(d *rtstest.Daemon, page protocol.Page) (results []string, next string) {
		p.Page = page
		reply := rtstest.Call(d, protocol.FindReferences, p)
		for _, r := range reply.References {
			results = append(results, fmt.Sprint(r.File, " ", r.Symbol, " ", r.Column, " ", r.Depth))
		}
		return results, reply.NextCursor
	}
}

func filePager(p protocol.FindFilesParams) pager {
	return func(d *rtstest.Daemon, page protocol.Page) (results []string, next string) {
		p.Page = page
		reply := rtstest.Call(d, protocol.FindFiles, p)
		for _, f := range reply.Files {
			results = append(results, f.File)
		}
		return results, reply.NextCursor
	}
}

// all follows the cursors to the end, and calls between before each page but the first.
func (ask pager) all(d *rtstest.Daemon, limit int, between func()) (results []string, pages int) {
	for page := (protocol.Page{Limit: limit}); ; between() {
		some, next := ask(d, page)
		if results, pages, page.Cursor = append(results, some...), pages+1, next; next == "" {
			return results, pages
		}
	}
}

func TestPagesYieldEachResultOnce(t *testing.T) {
	t.Parallel()
	const count = 24
	files := rtstest.Files{}
	for i := range count {
		files[fmt.Sprintf("%s/m%d.py", []string{"a", "b/c", "tests"}[i%3], i)] = fmt.Sprintf(
			"from m%d import load%[1]d\nclass K%d:\n    def load(self): load%[1]d(); leaf(); leaf()\n    def lead(self): pass\ndef load%[2]d(): load%[1]d(); leaf()\n", i/4, i)
	}
	files["leaf.py"] = "def leaf(): pass\n"
	d := rtstest.Start(t, files)
	d.WaitReady()
	pagers := []pager{
		symbolPager(protocol.FindSymbolParams{Name: "load"}),
		symbolPager(protocol.FindSymbolParams{Pattern: "l*"}),
		symbolPager(protocol.FindSymbolParams{Pattern: "K*.l?ad"}),
		symbolPager(protocol.FindSymbolParams{Query: "ld", Kind: []string{"function", "method"}}),
		referencePager(protocol.FindReferencesParams{Name: "leaf", Depth: 3}),
		filePager(protocol.FindFilesParams{Scope: protocol.Scope{Globs: []string{"m*"}}}),
		filePager(protocol.FindFilesParams{Query: "mpy"}),
	}
	paths := slices.Sorted(func(yield func(string) bool) {
		for path := range files {
			yield(path)
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		ask, limit := pagers[rapid.IntRange(0, len(pagers)-1).Draw(t, "pager")], rapid.IntRange(1, 30).Draw(t, "limit")
		whole, _ := ask.all(d, 10_000, nil)
		if len(whole) < count {
			t.Fatalf("only %d results", len(whole))
		}
		// Edits move lines and change how much names are used, but add no result and take none away.
		edits := 0
		paged, _ := ask.all(d, limit, func() {
			if edits++; edits <= 4 {
				path := rapid.SampledFrom(paths).Draw(t, "edited")
				d.Write(path, strings.Repeat("\n", rapid.IntRange(0, 3).Draw(t, "lines"))+files[path])
				d.Write("uses.py", fmt.Sprintf("K%d.lead\n", rapid.IntRange(0, count).Draw(t, "used")))
			}
		})
		slices.Sort(whole)
		if slices.Sort(paged); !slices.Equal(paged, whole) {
			t.Fatalf("pages gave\n%q, want\n%q", paged, whole)
		}
	})
}

func TestOrderDoesNotDependOnTheLimit(t *testing.T) {
	t.Parallel()
	files := rtstest.Files{"z.py": "from m17 import run\nfrom m9 import run\n"}
	for i := range 20 {
		files[fmt.Sprintf("m%d.py", i)] = "def run(): pass\n"
	}
	d := rtstest.Start(t, files)
	d.WaitReady()
	ask := symbolPager(protocol.FindSymbolParams{Name: "run"})
	whole, _ := ask.all(d, 100, nil)
	if paged, _ := ask.all(d, 1, func() {}); !slices.Equal(paged, whole) || whole[0] != "m17.py run" || whole[1] != "m9.py run" {
		t.Errorf("one at a time %q, at once %q", paged, whole)
	}
}

func TestLargeRepliesEndEarly(t *testing.T) {
	t.Parallel()
	// JSON takes six bytes for each of these.
	filler := strings.Repeat("\x01", 900)
	const count = 3200
	var source strings.Builder
	for i := range count {
		fmt.Fprintf(&source, "// %s\nfunc f%d() { leaf() }\n", filler, i)
	}
	d := rtstest.Start(t, rtstest.Files{
		"defs.go": "package p\n" + source.String(),
		"uses.go": "package p\nfunc g() {\n" + strings.Repeat("stem() // "+filler+"\n", count) + "}\n",
	})
	for _, ask := range []pager{symbolPager(protocol.FindSymbolParams{Pattern: "f*"}), referencePager(protocol.FindReferencesParams{Name: "stem"})} {
		if results, pages := ask.all(d, 100_000, func() {}); len(results) != count || pages < 2 {
			t.Errorf("%d results in %d pages", len(results), pages)
		}
	}
	if outline := rtstest.Call(d, protocol.Outline, protocol.OutlineParams{Path: "defs.go"}); !outline.Truncated || len(outline.Symbols) == 0 {
		t.Errorf("outline of %d symbols, truncated %v", len(outline.Symbols), outline.Truncated)
	}
	if read := rtstest.Call(d, protocol.Read, protocol.ReadParams{Name: "g"}); !read.Truncated || read.Items[0].EndLine < 1000 {
		t.Errorf("read to line %d, truncated %v", read.Items[0].EndLine, read.Truncated)
	}
}
