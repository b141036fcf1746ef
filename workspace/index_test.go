package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rts/internal/ngram"
	"rts/internal/rtstest"
)

// A fixture is a workspace on disk that can be opened again and again.
type fixture struct {
	*testing.T
	*Workspace
	root, cache string
}

func newFixture(t *testing.T, files map[string]string) *fixture {
	f := &fixture{T: t, root: t.TempDir(), cache: t.TempDir()}
	for path, text := range files {
		f.write(path, text)
	}
	f.reopen()
	t.Cleanup(func() { f.Close() })
	return f
}

func (f *fixture) write(path, text string) {
	if err := os.WriteFile(filepath.Join(f.root, path), []byte(text), 0o644); err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) reopen() {
	if f.Workspace != nil {
		f.Close()
	}
	var err error
	if f.Workspace, err = Open(Options{Root: f.root, CacheDir: f.cache}); err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) inspect(look func(*Snapshot)) {
	s, err := f.Snapshot(f.Context())
	if err != nil {
		f.Fatal(err)
	}
	defer s.Release()
	look(s)
}

// settle waits until there is nothing left to index or to merge, and returns the
// segments' names.
func (f *fixture) settle() (names []string) {
	rtstest.Await(f, "the index to settle", func() (done bool) {
		f.inspect(func(s *Snapshot) {
			backlog, _ := s.backlog(time.Now())
			done, names = len(s.loose)+len(backlog) == 0, nil
			for _, p := range s.parts {
				names = append(names, p.text.name)
			}
		})
		return done
	})
	return names
}

func (f *fixture) candidates(text string) (paths []string) {
	f.inspect(func(s *Snapshot) {
		for c := range s.Candidates(ngram.Literal(text, false), WithinLine, Scope{}) {
			paths = append(paths, c.Path)
		}
	})
	return paths
}

func (f *fixture) stored() []string {
	names, _ := filepath.Glob(filepath.Join(f.cache, "*"+textSuffix))
	return names
}

var large = strings.Repeat("filler\n", tinySegment)

func TestARestartReadsOnlyWhatChanged(t *testing.T) {
	f := newFixture(t, map[string]string{"a": "apple\n", "b": "banana\n", "c": "cherry\n", "large": large})
	first := f.settle()
	f.Close()
	f.Workspace = nil
	f.write("b", "bamboo\n") // of the same size
	f.reopen()
	f.inspect(func(s *Snapshot) {
		for file := range s.Files(Scope{}) {
			if kept := file.segment != nil && file.segment.name == first[0]; kept == (file.Path == "b") {
				t.Errorf("%s: kept from the stored index: %v", file.Path, kept)
			}
		}
	})
	f.settle()
	if got := slices.Concat(f.candidates("bamboo"), f.candidates("banana"), f.candidates("cherry")); fmt.Sprint(got) != "[b c]" {
		t.Errorf("candidates %v", got)
	}
}

func TestSmallSegmentsAreMerged(t *testing.T) {
	f := newFixture(t, map[string]string{"large": large})
	for i := range 4 {
		f.settle()
		f.write(fmt.Sprint(i), fmt.Sprintf("edit number %d\n", i))
	}
	if names := f.settle(); len(names) != 2 || len(f.stored()) != 2 {
		t.Errorf("segments %v, stored %v; want the large one and one more", names, f.stored())
	}
	if got := f.candidates("edit number"); fmt.Sprint(got) != "[0 1 2 3]" {
		t.Errorf("candidates %v", got)
	}
}

func TestAMostlyDeadSegmentIsRebuilt(t *testing.T) {
	f := newFixture(t, map[string]string{"a": "apple\n", "large": large})
	first := f.settle()
	if err := os.Remove(filepath.Join(f.root, "large")); err != nil {
		t.Fatal(err)
	}
	if names := f.settle(); slices.Equal(names, first) || len(f.stored()) != 1 || len(f.candidates("apple")) != 1 {
		t.Errorf("segments %v, then %v; stored %v", first, names, f.stored())
	}
}

func TestASnapshotOutlivesItsSegments(t *testing.T) {
	f := newFixture(t, map[string]string{"a": "apple\n", "b": "banana\n"})
	f.settle()
	f.inspect(func(old *Snapshot) {
		f.write("b", "blueberry\n")
		f.settle()
		got := slices.Collect(old.Candidates(ngram.Literal("banana", false), WithinLine, Scope{}))
		if len(got) != 1 {
			t.Fatalf("%d candidates", len(got))
		}
		reader := old.NewReader()
		defer reader.Close()
		var text string
		for chunk := range reader.Chunks(got[0], 0) {
			text += string(chunk.Text)
		}
		if text != "blueberry\n" {
			t.Errorf("read %q from a file that changed after the snapshot", text)
		}
	})
}
