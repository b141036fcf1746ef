package fuzz

import (
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/methods/grep"
	"rts/protocol"
)

func programs() rtstest.Files {
	return rtstest.Files{
		"a.go": "package a\n\nimport \"fmt\"\n\ntype T struct{ n int }\n\nfunc (t T) Show(é int) { if é > 0 { fmt.Println(é, t.n) } }\n",
		"a.py": "class Cart:\n    def total(self, *xs):\n        return sum(x for x in xs)\n",
		"a.ts": "export const row = (n: number) => fmt(`${n}`, n);\n",
		"a.c":  "static int add(int a, int b) { return a + b; }\n",
	}
}

// FuzzStructural checks that any query or code pattern ends in a coded error, or
// in captures that are really in the file, and that the workers go on serving.
func FuzzStructural(f *testing.F) {
	for language, seed := range []string{
		`(call_expression function: (_) @f arguments: (argument_list . (identifier) @a)) @match`,
		`((identifier) @n (#any-of? @n "xs" "sum") (#is-not? @n error))`,
		`([(identifier) (number)]+ @x (#match? @x "^n"))`,
		`((binary_expression left: _ @l right: _ @r) (#not-eq? @l @r))`,
		`(method_declaration !result)`,
		`((_) @a (#match? @a "("))`,
	} {
		f.Add(seed, false, uint8(language))
	}
	for language, seed := range []string{"fmt.Println($A, $$$REST)", "sum($$$)", "($N: $T) => $BODY", "return $A + $_;", "if $C { $$$ }", "$A"} {
		f.Add(seed, true, uint8(language))
	}

	files := programs()
	snapshot := indexed(f, rtstest.New(f, files))
	languages := []string{"go", "python", "typescript", "c"}
	f.Fuzz(func(t *testing.T, source string, isCode bool, language uint8) {
		params := protocol.GrepParams{StructuralQuery: source, Scope: protocol.Scope{Language: []string{languages[int(language)%len(languages)]}}}
		if isCode {
			params.StructuralQuery, params.CodePattern = "", source
		}
		result, _ := ask(t, snapshot, protocol.Grep, grep.Grep, params)
		for _, match := range result.Matches {
			lines := strings.SplitAfter(files[match.File], "\n")
			for name, captures := range match.Captures {
				for _, c := range captures {
					if rest := strings.Join(lines[c.Line-1:], "")[c.Column-1:]; !strings.HasPrefix(rest, c.Text) {
						t.Fatalf("%q: %s is %+v, but %s has %q there", source, name, c, match.File, rest)
					}
				}
			}
		}
	})
}
