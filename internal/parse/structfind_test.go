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
