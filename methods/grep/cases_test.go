package grep_test

import (
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/internal/testenv"
	"rts/protocol"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 50) }

func TestTextCases(t *testing.T) { rtstest.Run(t, "testdata/text/*.txtar") }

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
