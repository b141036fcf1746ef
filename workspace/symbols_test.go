package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/internal/symtab"
	"rts/internal/worker"
)

// newParsedFixture returns a fixture whose symbols have been indexed by real workers.
func newParsedFixture(t *testing.T, files map[string]string) (*fixture, *worker.Pool) {
	pool := worker.NewPool(worker.Options{Command: []string{rtstest.Bin(t, "rtsd"), "--worker"}})
	t.Cleanup(pool.Close)
	f := newFixture(t, files)
	f.reopenWith(pool)
	f.settleSymbols()
	return f, pool
}

func (f *fixture) reopenWith(pool *worker.Pool) {
	if f.Workspace != nil {
		f.Close()
	}
	var err error
	if f.Workspace, err = Open(Options{Root: f.root, CacheDir: f.cache, Workers: pool}); err != nil {
		f.Fatal(err)
	}
}

// settleSymbols waits until every file is in the symbol index, and returns what that holds.
func (f *fixture) settleSymbols() string {
	var symbols []string
	rtstest.Await(f, "the symbol index", func() (done bool) {
		f.inspect(func(s *Snapshot) {
			if done = s.Unparsed() == nil && len(s.spares) == 0; !done {
				return
			}
			for file := range s.Files(Scope{}) {
				parsed, _ := s.Indexed(file)
				for symbol := range parsed.Facts.Symbols() {
					symbols = append(symbols, file.Path+":"+symbol.Name())
				}
			}
		})
		return done
	})
	return strings.Join(symbols, " ")
}

func (f *fixture) storedSymbols() []string {
	names, _ := filepath.Glob(filepath.Join(f.cache, "*"+symbolSuffix))
	return names
}

func TestFactsOutliveRestartsRenamesAndMerges(t *testing.T) {
	f, pool := newParsedFixture(t, map[string]string{"a.py": "def apple(): pass\n", "b.py": "def banana(): pass\n"})
	pool.Close() // nothing may need parsing from here on
	f.Close()
	f.Workspace = nil
	if err := os.Rename(filepath.Join(f.root, "a.py"), filepath.Join(f.root, "c.py")); err != nil {
		t.Fatal(err)
	}
	f.reopenWith(pool)
	f.settleSymbols()
	f.write("d.py", "def banana(): pass\n")
	if got := f.settleSymbols(); got != "b.py:banana c.py:apple d.py:banana" || len(f.storedSymbols()) != len(f.stored()) {
		t.Errorf("symbols %q in %v, beside %v", got, f.storedSymbols(), f.stored())
	}
}

func TestADamagedSymbolSegmentIsRebuilt(t *testing.T) {
	f, pool := newParsedFixture(t, map[string]string{"a.py": "def apple(): pass\n"})
	for _, restart := range []bool{false, true} {
		if err := os.Truncate(f.storedSymbols()[0], 100); err != nil {
			t.Fatal(err)
		}
		if restart {
			f.reopenWith(pool)
		}
		if got := f.settleSymbols(); got != "a.py:apple" {
			t.Errorf("restart %v: symbols %q", restart, got)
		}
	}
}

func TestAFileThatKillsItsWorkerIsTriedOnce(t *testing.T) {
	name := strings.Repeat("A", 256) // the parser aborts on a here-document with such a name
	fatal := "f(<<" + name + ")\nx\n" + name + "\n"
	f, pool := newParsedFixture(t, map[string]string{"a.rb": fatal, "b.rb": "def fine; end\n"})
	pool.Close()
	f.reopenWith(pool)
	f.write("copy.rb", fatal)
	if got := f.settleSymbols(); got != "b.rb:fine" {
		t.Errorf("symbols %q", got)
	}
	f.inspect(func(s *Snapshot) {
		files := slices.Collect(s.Unparsable())
		if len(files) != 2 {
			t.Fatalf("unparsable: %v", files)
		}
		if parsed, err := s.Parse(t.Context(), files[0], []byte(fatal)); err != nil || !parsed.Facts.Is(symtab.Unparsed) {
			t.Errorf("parsing it again: %v", err)
		}
	})
}

func TestTheTableCacheIsBounded(t *testing.T) {
	var cache tableCache
	table := symtab.Single(symtab.Source{})
	const count = 4 * generationBytes / (3 << 10)
	for key := range contentKey(count) {
		cache.put(key, table)
		cache.get(0)
	}
	if cache.get(0) == nil || cache.get(1) != nil || cache.get(count-1) == nil {
		t.Error("the cache must keep what is new or in use, and nothing else")
	}
}
