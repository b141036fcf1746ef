package parse

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"rts/internal/facts"
	"rts/internal/lang"
)

var updateFacts = flag.Bool("update", false, "rewrite the expected facts in testdata/facts")

// TestFacts checks each source file in testdata/facts against the section "<its name>.facts" that follows it.
func TestFacts(t *testing.T) {
	p := New()
	defer p.Close()
	for _, id := range lang.All() {
		if !id.Parsed() {
			continue
		}
		t.Run(id.String(), func(t *testing.T) {
			path, archive := factsCase(t, id)
			before := txtar.Format(archive)
			sources := sourcesOf(archive)
			archive.Files = nil
			for _, source := range sources {
				if got := lang.Detect(source.Name, source.Data); got != id {
					t.Fatalf("%s is detected as %q", source.Name, got)
				}
				f, err := p.Facts(id, source.Name, source.Data)
				if err != nil {
					t.Fatal(err)
				}
				checkInvariants(t, f, source.Data)
				archive.Files = append(archive.Files, source, txtar.File{Name: source.Name + ".facts", Data: describe(f, source.Data)})
			}
			if after := txtar.Format(archive); *updateFacts {
				if err := os.WriteFile(path, after, 0o644); err != nil {
					t.Fatal(err)
				}
			} else if !bytes.Equal(before, after) {
				t.Errorf("facts differ; if the new ones are right, run with -update\n%s", diff.Diff("want", before, "got", after))
			}
		})
	}
}

func factsCase(t testing.TB, id lang.ID) (path string, archive *txtar.Archive) {
	path = filepath.Join("testdata", "facts", id.String()+".txtar")
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, archive
}

func sourcesOf(archive *txtar.Archive) (sources []txtar.File) {
	for _, file := range archive.Files {
		if !strings.HasSuffix(file.Name, ".facts") {
			sources = append(sources, file)
		}
	}
	return sources
}

func describe(f *facts.File, text []byte) []byte {
	var b bytes.Buffer
	if f.Package != "" {
		fmt.Fprintf(&b, "package %s\n", f.Package)
	}
	for _, imp := range f.Imports {
		fmt.Fprintf(&b, "import %q %q as %q\n", imp.Path, imp.Name, imp.Alias)
	}
	for i, d := range f.Definitions {
		kind := d.Kind.String()
		if d.Declaration {
			kind += " declaration"
		}
		fmt.Fprintf(&b, "%d:%d %d-%d %s %s | %s", d.Line, d.Column, d.StartLine, d.EndLine, kind, f.QualifiedName(i), facts.SignatureText(text, d.Signature))
		if !d.Doc.Empty() {
			fmt.Fprintf(&b, " | %q", facts.DocText(text, d.Doc))
		}
		b.WriteByte('\n')
	}
	b.WriteString("prose")
	for _, span := range f.Prose {
		const shown = 24
		fmt.Fprintf(&b, " «%.*s»", shown, strings.ReplaceAll(string(span.In(text)), "\n", "⏎"))
	}
	b.WriteByte('\n')
	return b.Bytes()
}

// checkInvariants checks what the comments of package facts promise.
func checkInvariants(t interface{ Fatalf(string, ...any) }, f *facts.File, text []byte) {
	lineOf := func(offset uint32) uint32 { return uint32(bytes.Count(text[:offset], []byte("\n")) + 1) }
	for i, d := range f.Definitions {
		switch {
		case d.Name == "" || d.Kind.String() == "":
			t.Fatalf("%+v has no name or kind", d)
		case int(max(d.Whole.End, d.Signature.End, d.Doc.End)) > len(text) || !d.Whole.Contains(d.NameOffset):
			t.Fatalf("%+v is out of bounds", d)
		case i > 0 && d.Whole.Start < f.Definitions[i-1].Whole.Start:
			t.Fatalf("%+v is out of order", d)
		case int(d.Parent) >= i || d.Parent >= 0 && d.Whole.End > f.Definitions[d.Parent].Whole.End:
			t.Fatalf("%+v is not inside its parent", d)
		case d.Line != lineOf(d.NameOffset) || d.StartLine != lineOf(d.Whole.Start) || d.EndLine < d.Line || d.EndLine > lineOf(d.Whole.End-1),
			d.EndLine < lineOf(d.Whole.End-1) && !isValue(d.Kind):
			t.Fatalf("%+v has wrong lines", d)
		case int(d.Column) != int(d.NameOffset)-bytes.LastIndexByte(text[:d.NameOffset], '\n'):
			t.Fatalf("%+v has a wrong column", d)
		}
	}
	var end uint32
	for _, span := range f.Prose {
		if span.Start < end || span.Empty() || int(span.End) > len(text) {
			t.Fatalf("prose %v is out of order or bounds", span)
		}
		end = span.End
	}
}
