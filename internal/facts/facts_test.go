package facts

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

func sample() *File {
	return &File{
		Package: "a.b",
		Definitions: []Definition{
			{Name: "Door", Kind: Class, Parent: -1, Owner: "house", Whole: Span{10, 100}, Doc: Span{0, 9}, NameOffset: 16, Line: 2, Column: 7, StartLine: 2, EndLine: 9},
			{Name: "open", Kind: Method, Parent: 0, Declaration: true, Whole: Span{20, 40}, Signature: Span{22, 39}, NameOffset: 25, Line: 4, StartLine: 3, EndLine: 4},
			{Name: "WIDE", Kind: Macro, Parent: 0, Whole: Span{50, 60}},
		},
		Imports: []Import{{Span{1, 2}, "p", "n", "alias"}},
		Prose:   []Span{{0, 9}, {30, 32}},
	}
}

func TestLookups(t *testing.T) {
	f := sample()
	for i, want := range []string{"house.Door", "house.Door.open", "WIDE"} {
		if got := f.QualifiedName(i); got != want {
			t.Errorf("definition %d is %q, want %q", i, got, want)
		}
	}
	for offset, want := range map[uint32]bool{0: true, 9: false, 31: true, 32: false} {
		if f.InProse(offset) != want {
			t.Errorf("InProse(%d) is not %v", offset, want)
		}
	}
}

func TestEncoding(t *testing.T) {
	data, _ := sample().AppendBinary(nil)
	var f File
	if err := f.UnmarshalBinary(data); err != nil || !reflect.DeepEqual(&f, sample()) {
		t.Fatalf("decoded %+v, %v", f, err)
	}
	for i := range data {
		if f.UnmarshalBinary(data[:i]) == nil {
			t.Errorf("the first %d bytes decode", i)
		}
		damaged := append([]byte(nil), data...)
		damaged[i] = 0x7f
		if f.UnmarshalBinary(damaged) != nil {
			continue
		}
		for j, d := range f.Definitions {
			if int(d.Parent) >= j {
				t.Errorf("damage at byte %d gives definition %d the parent %d", i, j, d.Parent)
			}
		}
	}
}

func TestDisplayText(t *testing.T) {
	display := func(show func([]byte, Span) string, raw string) string {
		return show([]byte(raw), Span{0, uint32(len(raw))})
	}
	for raw, want := range map[string]string{
		"/**\n * One.\n *\n * Two.\n */": "One.\n\nTwo.",
		"/// One.\n  /// Two.":           "One.\nTwo.",
		"# caf\xe9":                      "caf\uFFFD",
		"r'''One.\n    Two.'''":          "One.\nTwo.",
		"/**/":                           "",
	} {
		if got := display(DocText, raw); got != want {
			t.Errorf("DocText(%q) = %q, want %q", raw, got, want)
		}
	}
	if got := display(SignatureText, "func f(\n\ta int,\n) {"); got != "func f(a int)" {
		t.Errorf("signature %q", got)
	}
	if got := display(SignatureText, "x"+strings.Repeat("é", 5000)); len(got) > maxSignature+len("…") || !utf8.ValidString(got) || !strings.HasSuffix(got, "…") {
		t.Errorf("a long signature became %q", got)
	}
}
