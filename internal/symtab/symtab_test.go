package symtab

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/facts"
	"rts/internal/fuzzy"
	"rts/internal/lang"
	"rts/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 100) }

func names() *rapid.Generator[string] {
	return rapid.OneOf(rapid.StringMatching(`[abB_яЯ]{1,6}`), rapid.StringMatching(`ab{120,140}c{0,200}`))
}

// drawFile draws properly nested definitions, in a file whose lines are all ten bytes long.
func drawFile(t *rapid.T) *facts.File {
	file := &facts.File{Package: rapid.SampledFrom([]string{"", "p"}).Draw(t, "package")}
	var offset uint32
	var draw func(parent int32, most int)
	draw = func(parent int32, most int) {
		for range rapid.IntRange(0, most).Draw(t, "children") {
			offset += rapid.Uint32Range(0, 40).Draw(t, "gap")
			i, start := len(file.Definitions), offset
			d := facts.Definition{
				Name: names().Draw(t, "name"), Owner: rapid.SampledFrom([]string{"", "", "a", "T.U"}).Draw(t, "owner"),
				Kind: facts.Kind(rapid.IntRange(1, int(facts.Heading)).Draw(t, "kind")), Declaration: rapid.Bool().Draw(t, "declaration"),
				Parent: parent, NameOffset: start + 1, Signature: facts.Span{Start: start, End: start + 2},
				StartLine: start/10 + 1, Line: (start+1)/10 + 1, Column: (start+1)%10 + 1,
			}
			if rapid.Bool().Draw(t, "documented") {
				d.Doc.Start = rapid.Uint32Range(0, start+50).Draw(t, "doc")
				d.Doc.End = d.Doc.Start + 5
				file.Prose = append(file.Prose, facts.Span{Start: start + 2, End: start + 3})
			}
			file.Definitions = append(file.Definitions, d)
			offset += 3
			draw(int32(i), most/8)
			file.Definitions[i].Whole = facts.Span{Start: start, End: offset}
			file.Definitions[i].EndLine = (offset-1)/10 + 1
		}
	}
	draw(-1, 64)
	return file
}

func build(t *rapid.T) (*Table, []*facts.File) {
	files := rapid.SliceOfN(rapid.Custom(drawFile), 0, 4).Draw(t, "files")
	return tableOf(t, files...), files
}

func tableOf(t *rapid.T, files ...*facts.File) *Table {
	var b Builder
	for _, file := range files {
		b.Add(Source{Language: lang.Go, Facts: file})
	}
	table, err := Open(b.Finish())
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// enclosing returns the index of the innermost definition that holds offset, or -1.
func enclosing(file *facts.File, offset int) int {
	for i, d := range slices.Backward(file.Definitions) {
		if d.Whole.Contains(uint32(offset)) {
			return i
		}
	}
	return -1
}

func TestTableAgreesWithFacts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table, files := build(t)
		for number, want := range files {
			file := table.File(number)
			if got := file.Facts(); !reflect.DeepEqual(got, want) {
				t.Fatalf("file %d: got %+v, want %+v", number, got, want)
			}
			symbols := slices.Collect(file.Symbols())
			for i, s := range symbols {
				if s.QualifiedName() != want.QualifiedName(i) {
					t.Fatalf("qualified name %q, want %q", s.QualifiedName(), want.QualifiedName(i))
				}
				if !slices.Contains(slices.Collect(table.Named(s.Name())), s) || !slices.Contains(slices.Collect(file.Named(s.Name())), s) {
					t.Fatalf("%q is not found by name", s.Name())
				}
			}
			for offset := range 600 {
				s, _ := file.AtOffset(offset)
				if got := slices.Index(symbols, s); got != enclosing(want, offset) || file.InProse(offset) != want.InProse(uint32(offset)) {
					t.Fatalf("offset %d: symbol %d, prose %v", offset, got, file.InProse(offset))
				}
			}
			for line := 1; line < 60; line++ {
				expected := slices.IndexFunc(symbols, func(s Symbol) bool { return s.StartLine() == line })
				if expected < 0 {
					expected = enclosing(want, 10*(line-1))
				}
				if s, _ := file.AtLine(line); slices.Index(symbols, s) != expected {
					t.Fatalf("line %d: symbol %d, want %d", line, slices.Index(symbols, s), expected)
				}
			}
		}
	})
}

// The lengths and capacities lie on both sides of each condition for the copy of fixed size.
func TestNamesAreReadAsWritten(t *testing.T) {
	name := rapid.StringMatching(`(a{126,130})?[ab]{0,3}(c{12,18})?[dé]`)
	rapid.Check(t, func(t *rapid.T) {
		file := new(facts.File)
		want := rapid.SliceOfNDistinct(name, 1, 3*namesPerBlock, rapid.ID).Draw(t, "names")
		for _, name := range want {
			file.Definitions = append(file.Definitions, facts.Definition{Name: name, Kind: facts.Function, Parent: -1})
		}
		slices.Sort(want)
		prefix := rapid.StringMatching(`x{0,20}`).Draw(t, "prefix")
		buffer := append(make([]byte, 0, rapid.IntRange(0, 200).Draw(t, "capacity")), prefix...)
		r := nameReader{table: tableOf(t, file)}
		for _, index := range rapid.SliceOfN(rapid.IntRange(0, len(want)-1), 20, 60).Draw(t, "indexes") {
			if buffer = r.read(buffer, len(prefix), index); string(buffer) != prefix+want[index] {
				t.Fatalf("name %d is %q, want %q", index, buffer, prefix+want[index])
			}
		}
	})
}

func TestNameSearchEqualsAScan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table, files := build(t)
		typed := names().Draw(t, "typed")
		for _, pattern := range []interface {
			Name([]byte) (int, bool)
			Filter() fuzzy.Filter
		}{fuzzy.NewQuery(typed), fuzzy.NewNear(typed), fuzzy.Glob(strings.ReplaceAll(typed, "_", "*"))} {
			var got, want []string
			filter := pattern.Filter()
			for name := range table.Names(&filter) {
				if _, ok := pattern.Name(name.Text); ok {
					for s := range name.Symbols() {
						got = append(got, s.Name())
					}
				}
			}
			for _, file := range files {
				for _, d := range file.Definitions {
					if _, ok := pattern.Name([]byte(d.Name)); ok {
						want = append(want, d.Name)
					}
				}
			}
			if slices.Sort(want); !slices.Equal(got, want) {
				t.Fatalf("%T: got %q, want %q", pattern, got, want)
			}
		}
	})
}

func TestUsesCountFilesThatMentionButDoNotDefine(t *testing.T) {
	var b Builder
	b.Add(Source{lang.Go, &facts.File{Definitions: []facts.Definition{{Name: "Load", Kind: facts.Function, Parent: -1}}}, []byte("func Load() { Load() }")})
	b.Add(Source{lang.Go, &facts.File{}, []byte("cache.Load(); cache.Load()")})
	b.Add(Source{lang.Go, &facts.File{}, []byte("disk.Load()")})
	b.Add(Source{lang.Go, &facts.File{Prose: []facts.Span{{Start: 0, End: 13}}}, []byte("// cache.Load\n")})
	table, err := Open(b.Finish())
	if err != nil {
		t.Fatal(err)
	}
	got := []int{table.Uses(UseOf("", "Load")), table.Uses(UseOf("cache", "Load")), table.Uses(UseOf("", "Save"))}
	if want := []int{2, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOpenRefusesATruncatedSection(t *testing.T) {
	for section := range secNames {
		var b Builder
		b.Add(Source{})
		sections := b.Finish()
		sections[section] = sections[section][:len(sections[section])-1]
		if _, err := Open(sections); err == nil {
			t.Errorf("section %d: no error", section)
		}
	}
}
