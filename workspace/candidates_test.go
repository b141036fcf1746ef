package workspace

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/bitset"
	"rts/internal/ngram"
	"rts/internal/source"
	"rts/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 100) }

// words share no trigram, so the index tells exactly which blocks hold one.
var words = []string{"alpha", "bravo", "delta"}

// drawSnapshot spreads files over segments and the loose list, and leaves dead
// versions of some in other segments. It returns each file's words, a block each;
// a loose file may hold any.
func drawSnapshot(t *rapid.T, b *textBuilder, dir string) (*Snapshot, map[string][]string) {
	paths := []string{"a", "a.b", "a/b", "a/b/c", "a0", "b", "b/a", "c"}
	d, files := (&Snapshot{}).draft(), map[string][]string{}
	for range rapid.IntRange(0, 4).Draw(t, "segments") {
		live := bitset.New(len(paths))
		for _, path := range slices.Sorted(slices.Values(rapid.SliceOfNDistinct(rapid.SampledFrom(paths), 1, 5, rapid.ID).Draw(t, "paths"))) {
			held, text := rapid.SliceOfN(rapid.SampledFrom(words), 0, 3).Draw(t, "words"), ""
			for _, word := range held {
				text += word + strings.Repeat("-", blockSize) + "\n"
			}
			if _, taken := files[path]; !taken {
				files[path] = held
				live.Add(len(b.files))
			}
			b.add(path, source.Stat{}, source.Text{Bytes: []byte(text)})
		}
		segment, err := b.finish(dir, "segment")
		if err != nil {
			t.Fatal(err)
		}
		defer segment.Release()
		d.add(part{text: segment, live: live})
	}
	for _, path := range rapid.SliceOfNDistinct(rapid.SampledFrom(paths), 0, 3, rapid.ID).Draw(t, "loose") {
		files[path] = words
		d.set(path, &looseFile{path: path})
	}
	return d.finish(), files
}

func TestCandidatesEqualALoopOverTheFiles(t *testing.T) {
	builder, dir := new(textBuilder), t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		s, files := drawSnapshot(t, builder, dir)
		defer s.Release()
		scope := Scope{
			Paths: rapid.SampledFrom([][]string{nil, nil, {"a"}, {"a/b", "c"}, {"a.b", "b"}}).Draw(t, "scope"),
			From:  rapid.SampledFrom([]string{"", "", "a/b", "a1", "d"}).Draw(t, "from"),
		}
		first, second := rapid.SampledFrom(words).Draw(t, "first"), rapid.SampledFrom(words).Draw(t, "second")
		reach := Reach(rapid.Bool().Draw(t, "within a file"))

		var want, got, all, listed []string
		for _, path := range slices.Sorted(maps.Keys(files)) {
			under := func(dir string) bool { return strings.HasPrefix(path+"/", dir+"/") }
			if path < scope.From || scope.Paths != nil && !slices.ContainsFunc(scope.Paths, under) {
				continue
			}
			all = append(all, path)
			f, _ := s.Lookup(path)
			if slices.Contains(files[path], first) && slices.Contains(files[path], second) && (reach == WithinFile || first == second || f.loose != nil) {
				want = append(want, path)
			}
		}
		for c := range s.Candidates(ngram.And(ngram.Literal(first, false), ngram.Literal(second, false)), reach, scope) {
			got = append(got, c.Path)
		}
		for f := range s.Files(scope) {
			listed = append(listed, f.Path)
		}
		if !slices.Equal(got, want) || !slices.Equal(listed, all) {
			t.Fatalf("candidates %q of %q; want %q of %q", got, listed, want, all)
		}
	})
}

func TestAScopeThatIsDoneJudgesNoMoreFiles(t *testing.T) {
	s := &Snapshot{loose: []*looseFile{{path: "a"}, {path: "b"}, {path: "c"}}}
	done, judged := make(chan struct{}), ""
	scope := Scope{Done: done, Admits: func(path string) bool {
		if judged += path; path == "b" {
			close(done)
		}
		return false
	}}
	if files := slices.Collect(s.Files(scope)); files != nil || judged != "ab" {
		t.Errorf("judged %q, and selected %v", judged, files)
	}
}
