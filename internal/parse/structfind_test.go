package parse

import (
	"os"
	"testing"

	"rts/internal/lang"
	"rts/internal/structure"
)

func newTestSearcher(t testing.TB) *searcher {
	s := newSearcher()
	t.Cleanup(s.reader.close)
	return s
}

func mustCompile(t testing.TB, s *searcher, search structure.Search) *program {
	p := s.compile(search, "")
	if p.Fault != nil {
		t.Fatalf("%s: %v", search.Source, p.Fault)
	}
	t.Cleanup(p.shape.close)
	return p
}

func TestOnlyStatementsThatMayMatchAreParsed(t *testing.T) {
	const text = "package a\n\nfunc a() {\n\tmiss()\n}\n\nfunc b() {\n\tx++\n\tif x {\n\t\tmiss()\n\t\thit(1)\n\t}\n\thits(2)\n}\n"
	s := newTestSearcher(t)
	for source, want := range map[string]string{
		"hit($A)":                "\nfunc b() {\n\tif x {\n\t\thit(1)\n\t}\n}\n",
		"if $C { $$$; hit($A) }": "\nfunc b() {\n\tif x {\n\t\tmiss()\n\t\thit(1)\n\t}\n}\n",
	} {
		s.find(mustCompile(t, s, structure.Search{Language: lang.Go, Source: source, IsPattern: true}), []byte(text))
		if got := string(s.reader.tree.Text); got != want || len(s.matches) != 1 {
			t.Errorf("%s: %d matches after parsing %q", source, len(s.matches), got)
		}
	}
}

// FuzzCodePattern checks that no pattern or text makes the Go side fail, which a
// daemon would take for a crash of the library.
func FuzzCodePattern(f *testing.F) {
	for i, seed := range [][2]string{
		{"f($A, $$$B, \"x$C\")", "func f() {\n\tf(T{\n1,\n}, `a`, \"xy\") /* } */\n}\n"},
		{"def $F($$$): $$$", "@a\ndef f():\n\tif x: '''\n'''\n\telse:\n\t\tpass\n"},
		{"$A $$OP $A", "x = /[/]/;\n{\n`${a + a}`;\n}\n"},
		{"$$$ class $C { $$$ }", "export class A {\nb() {}\n}\n"},
		{"let $A = $B", "fn f<'a>() {\nlet a = r#\"}\"#; /* /* */ */\n}\n"},
		{"for ($$$) { $A }", "#if a\nvoid f() {\nfor (;;) { g(1'0); }\n}\n#endif\n"},
		{"a(); $$$; b()", "void f() {\na(); R\"x(})x\";\nb();\n}\n"},
	} {
		f.Add(uint8(i), seed[0], seed[1])
	}
	s := newTestSearcher(f)
	f.Fuzz(func(t *testing.T, language uint8, source, text string) {
		id := lang.Go + lang.ID(language)%lang.Java
		s.find(s.compile(structure.Search{Language: id, Source: source, IsPattern: true}, ""), []byte(text))
		for _, m := range s.matches {
			if m.Start > m.End || int(m.End) > len(text) {
				t.Errorf("a match at %v in %d bytes", m.Span, len(text))
			}
		}
	})
}

func BenchmarkStructuralSearch(b *testing.B) {
	text, err := os.ReadFile("../structure/prune/split.go")
	if err != nil {
		b.Fatal(err)
	}
	s := newTestSearcher(b)
	for _, source := range []string{"len($A)", "if $C { $$$ }", "$A"} {
		p := mustCompile(b, s, structure.Search{Language: lang.Go, Source: source, IsPattern: true})
		b.Run(source, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				s.find(p, text)
			}
		})
	}
}
