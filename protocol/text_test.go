package protocol

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestTextForms(t *testing.T) {
	tests := []struct{ name, got, want string }{
		{"grep groups by file and symbol", Grep.Text(&GrepParams{}, &GrepResult{
			Matches: []Match{
				{File: "a.go", Line: 2, EndLine: 2, Text: "\tx := 1", Symbol: "F"},
				{File: "a.go", Line: 3, EndLine: 3, Text: "\tx++", Symbol: "F"},
				{File: "a.go", Line: 9, EndLine: 9, Text: "var x"},
				{File: "b\n.go", Line: 1, EndLine: 1, Text: "x\x1b[2J é\u202e"},
			},
			Paging: Paging{Skipped: map[string]int{"denied": 1, "binary": 2}},
		}), "a.go\n in F:\n  2: x := 1\n  3: x++\n 9: var x\nb\\n.go\n 1: x\\x1b[2J é\\u202e\nFiles skipped: 2 binary, 1 denied.\n"},
		{"overlapping context is shown once", Grep.Text(&GrepParams{}, &GrepResult{Matches: []Match{
			{File: "a", Line: 2, EndLine: 2, Text: "x", Before: []string{"1"}, After: []string{"3", "x"}},
			{File: "a", Line: 4, EndLine: 4, Text: "x", Before: []string{"x", "3"}, After: []string{"5"}},
		}}), "a\n 1- 1\n 2: x\n 3- 3\n 4: x\n 5- 5\n"},
		{"a long brief list has signatures only for overloads and values", FindSymbol.StyledText(Style{Brief: true}, &FindSymbolParams{}, &FindSymbolResult{Matches: []Symbol{
			{File: "a", StartLine: 1, Kind: "method", QualifiedName: "A.f", Signature: "f(int)"},
			{File: "a", StartLine: 2, Kind: "method", QualifiedName: "A.f", Signature: "f(long)"},
			{File: "a", StartLine: 3, Kind: "method", QualifiedName: "B.f", Signature: "f()"},
			{File: "a", StartLine: 4, Kind: "function", QualifiedName: "f", Signature: "f()"},
			{File: "b", StartLine: 5, Kind: "function", QualifiedName: "f", Signature: "f()"},
			{File: "c", StartLine: 6, Kind: "constant", QualifiedName: "f", Signature: "f = 1"},
		}}), "a\n 1 method A.f: f(int)\n 2 method A.f: f(long)\n 3 method B.f\n 4 function f\nb\n 5 function f\nc\n 6 constant f: f = 1\n"},
		{"a brief grep does not head a definition's own line", Grep.StyledText(Style{Brief: true}, &GrepParams{}, &GrepResult{Matches: []Match{
			{File: "a", Line: 1, EndLine: 1, Text: "def f():", Symbol: "f"},
			{File: "a", Line: 2, EndLine: 2, Text: "  f()", Symbol: "f"},
		}}), "a\n 1: def f():\n in f:\n  2: f()\n"},
		{"count", Grep.Text(&GrepParams{Output: OutputCount}, &GrepResult{TotalMatches: 2, TotalFiles: 1}), "2 matches in 1 file\n"},
		{"outline nests", Outline.Text(&OutlineParams{}, &OutlineResult{Symbols: []Symbol{
			{File: "a.py", Name: "A", QualifiedName: "A", StartLine: 1, EndLine: 3, Signature: "class A"},
			{File: "a.py", Name: "f", QualifiedName: "A.f", StartLine: 2, EndLine: 3, Signature: "def f(\n  self)"},
			{File: "a.py", Name: "N", QualifiedName: "N", Kind: "constant", StartLine: 5, EndLine: 5},
		}}), "a.py\n 1-3 class A\n  2-3 def f( self)\n 5 constant N\n"},
		{"read numbers lines", Read.Text(&ReadParams{}, &ReadResult{Items: []ReadItem{
			{File: "a.go", StartLine: 7, EndLine: 8, Symbol: "F", Text: "func F() {\n}\n"},
		}}), "a.go 7-8 F\n7\tfunc F() {\n8\t}\n"},
	}
	for _, test := range tests {
		if test.got != test.want {
			t.Errorf("%s:\n%s\nwant:\n%s", test.name, test.got, test.want)
		}
	}
}

func TestSafeTextHoldsNoControlCharacter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		safe := string(AppendSafe(nil, text))
		if !utf8.ValidString(safe) || strings.ContainsFunc(safe, func(r rune) bool { return r != '\t' && unicode.IsControl(r) }) {
			t.Fatalf("%q became %q", text, safe)
		}
	})
}
