package grep_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"rts/internal/rtstest"
	"rts/protocol"
)

func TestStructuralCases(t *testing.T) { rtstest.Run(t, "testdata/structural/*.txtar") }

func queryIn(language, query string) protocol.GrepParams {
	return protocol.GrepParams{StructuralQuery: query, Scope: protocol.Scope{Language: []string{language}}}
}

func patternIn(language, pattern string) protocol.GrepParams {
	return protocol.GrepParams{CodePattern: pattern, Scope: protocol.Scope{Language: []string{language}}}
}

func TestLargeThingsAreCutAndMarked(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, rtstest.Files{
		"a.py":     "f(" + strings.Repeat("1,", 64) + ")\nf(" + strings.Repeat("1,", 65) + ")\nf('" + strings.Repeat("é", 5000) + "')\n",
		"huge.py":  strings.Repeat("# padding\n", 420_000) + "f(1)\n",
		"other.py": strings.Repeat("# padding\n", 420_000),
	})
	r := rtstest.Call(d, protocol.Grep, patternIn("python", "f($$$ARGS)"))
	if len(r.Matches) != 3 || r.Skipped["too_large"] != 1 {
		t.Fatalf("%d matches, skipped %v", len(r.Matches), r.Skipped)
	}
	for i, m := range r.Matches[:2] {
		if n := len(m.Captures["ARGS"]); n != 64 || m.CapturesCut != (i == 1) {
			t.Errorf("line %d: %d captures, cut %v", m.Line, n, m.CapturesCut)
		}
	}
	if c := r.Matches[2].Captures["ARGS"][0]; len(c.Text) != 8<<10-1 || !c.Cut || !utf8.ValidString(c.Text) {
		t.Errorf("a capture of %d bytes, cut %v", len(c.Text), c.Cut)
	}
}

func TestManyHolesDoNotBacktrackForEver(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, rtstest.Files{"a.py": "f(x, " + strings.Repeat("1, ", 2000) + ")\n"})
	if r := rtstest.Call(d, protocol.Grep, patternIn("python", "f("+strings.Repeat("$$$, 1, ", 20)+"$$$, x)")); len(r.Matches) != 0 || r.Truncated {
		t.Errorf("got %+v", r)
	}
}
