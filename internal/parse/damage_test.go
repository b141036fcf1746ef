package parse

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"rts/internal/facts"
	"rts/internal/lang"
	"rts/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 100) }

// Half-edited files are the rule in a workspace. Whatever is cut out of a file or moved in it, its facts keep their invariants and survive encoding.
func TestFactsOfEditedFilesAreWellFormed(t *testing.T) {
	p := New()
	defer p.Close()
	for _, id := range lang.All() {
		if !id.Parsed() {
			continue
		}
		_, archive := factsCase(t, id)
		sources := rapid.SampledFrom(sourcesOf(archive))
		t.Run(id.String(), rapid.MakeCheck(func(t *rapid.T) {
			source := sources.Draw(t, "source")
			text := edited(t, source)
			before := bytes.Clone(text)
			f, err := p.Facts(id, source.Name, text)
			if err != nil || !bytes.Equal(text, before) {
				t.Fatalf("error %v, or the text was changed", err)
			}
			checkInvariants(t, f, text)
			encoded, _ := f.AppendBinary(nil)
			var decoded facts.File
			if err := decoded.UnmarshalBinary(encoded); err != nil || !bytes.Equal(describe(f, text), describe(&decoded, text)) {
				t.Fatalf("encoding changed the facts, or failed: %v", err)
			}
		}))
	}
}

func edited(t *rapid.T, source txtar.File) []byte {
	text := bytes.Clone(source.Data)
	for range rapid.IntRange(1, 6).Draw(t, "edits") {
		from := rapid.IntRange(0, len(text)).Draw(t, "from")
		to := rapid.IntRange(from, len(text)).Draw(t, "to")
		moved := bytes.Clone(text[from:to])
		text = slices.Delete(text, from, to)
		if rapid.Bool().Draw(t, "paste") {
			text = slices.Insert(text, rapid.IntRange(0, len(text)).Draw(t, "at"), moved...)
		}
	}
	return text
}

func TestASyntaxErrorHidesNoLaterDefinition(t *testing.T) {
	p := New()
	defer p.Close()
	for _, c := range []struct{ path, text, want string }{
		{"brace.go", "package p\nfunc a() {\n\tif x {\n\t\tvar local int\n}\nfunc b() {}\n", "a b"},
		{"value.go", "package p\nvar v = 1 +\nfunc b() {}\n", "v b"},
		{"brace.c", "void a(void)\n{\n\tif (x) {\n\tint local;\n}\nint b(void) { }\n", "a b"},
		{"glob.sh", "[[ $OS == *@(a|b)* ]] || return 1\n\nf()\n{\n  [[ $c == -* ]] && g\n}\n", "f"},
		{"call.py", "def a():\n    x = f(1,\n\nclass B:\n    def c(self):\n        pass\n", "a B B.c"},
		{"last.swift", "func a() {}\n\nf({e=", "a"},
		{"call.ts", "class A {\n  b() {\n    f(1, {\n  }\n  c() {\n  }\n}\n\nfunction d() {}\n", "A A.b A.c d"},
		{"macro.rs", "pub macro weak {\n    (fn $name:ident($($t:ty),*)) => (\n        let ref $name: A<fn($($t),*)> = 1;\n    )\n}\n\nstruct B;\n", "B"},
		{"branch.cs", "class A\n{\n\tvoid B()\n\t{\n#if X\n\t\tif(a) {\n#else\n\t\tif(b) {\n#endif\n\t\t}\n\t}\n\tvoid C() { }\n}\n", "A A.B A.C"},
	} {
		f, err := p.Facts(lang.ByPath(c.path), c.path, []byte(c.text))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for i := range f.Definitions {
			got = append(got, f.QualifiedName(i))
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: got %q, want %q", c.path, got, c.want)
		}
	}
}

// A pattern that matches a member together with the path after the list would not finish this.
func TestEveryMemberOfALongImportListIsFound(t *testing.T) {
	const members = 5000
	p := New()
	defer p.Close()
	f, err := p.Facts(lang.TypeScript, "a.ts", []byte("import {"+strings.Repeat("a as b,", members)+"} from 'm'"))
	if err != nil || len(f.Imports) != members || f.Imports[members-1].Path != "m" {
		t.Fatalf("error %v, or imports are missing", err)
	}
}

func TestRespellingsKeepOffsets(t *testing.T) {
	for _, id := range lang.All() {
		if g := grammarOf(id, ""); g != nil && g.respell != nil {
			_, archive := factsCase(t, id)
			text := txtar.Format(archive)
			if respelt := g.respell(text); len(respelt) != len(text) || bytes.Equal(respelt, text) {
				t.Errorf("%s: the respelling changes the length of the language's case, or nothing", id)
			}
		}
	}
}
