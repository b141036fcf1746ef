package query

import (
	"testing"

	"rts/internal/lang"
	"rts/internal/structure/syntax"
)

var needs = map[string]string{
	`(call) @c`:                                            `all`,
	`((identifier) @x (#eq? @x "open"))`:                   `"open"`,
	`((identifier) @x (#not-eq? @x "open"))`:               `all`,
	`((identifier) @x (#any-of? @x "open" "close"))`:       `("close"|"open")`,
	`((identifier) @x (#any-of? @x "open" ""))`:            `all`,
	`((identifier) @x (#match? @x "^(?i)test[A-Z]"))`:      `~"TEST"`,
	`(call (identifier)? @x (#eq? @x "open"))`:             `all`,
	`(call (identifier)+ @x (#eq? @x "open"))`:             `"open"`,
	`(call [(identifier) @x (string)] (#eq? @x "open"))`:   `all`,
	`(call [(number) @x (string) @x] (#eq? @x "open"))`:    `"open"`,
	`(call ((comment)? (identifier)) @x (#eq? @x "open"))`: `all`,
	`(statement "defer") (statement "go")`:                 `("defer"|"go")`,
	`(statement "defer") (call)`:                           `all`,
	`(statement "defer"* "\n" "not in")`:                   `all`,
	`(statement "defer" @k (#is? @k missing))`:             `all`,
}

func TestNeed(t *testing.T) {
	for source, want := range needs {
		q, fault := Compile(lang.Go, &syntax.Grammar{}, source)
		if fault != nil {
			t.Errorf("%s: %v", source, fault)
		} else if got := q.Need().Query().String(); got != want {
			t.Errorf("%s needs %s, want %s", source, got, want)
		}
	}
}

// FuzzShape checks that the library is only given what is itself a query, with
// the same patterns and no predicate.
func FuzzShape(f *testing.F) {
	for source := range needs {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		q, fault := Compile(lang.Go, &syntax.Grammar{}, source)
		if fault != nil {
			return
		}
		clauses, fault := parse(q.Shape())
		if fault != nil || len(clauses) != len(q.predicates) {
			t.Fatalf("the shape %q has %d patterns: %v", q.Shape(), len(clauses), fault)
		}
		for _, c := range clauses {
			if c.calls != nil {
				t.Errorf("the shape %q has a predicate", q.Shape())
			}
		}
		for offset := range q.Shape() {
			_ = q.Explain(UnknownNode, offset)
		}
	})
}
