package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/internal/testenv"
	"rts/protocol"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 4) }

// A world is a workspace of generated Go files, and its daemon while one runs.
type world struct {
	*rtstest.Workspace
	t      testing.TB
	flags  []string
	daemon *rtstest.Daemon
	files  func() []string // those that count, found without rts
	serial int             // of the latest version of any file
}

func newWorld(t testing.TB, flags ...string) *world {
	w := &world{Workspace: rtstest.New(t, nil), t: t, flags: flags}
	w.files = func() []string {
		paths, _ := filepath.Glob(w.Root + "/*/*.go")
		for i, path := range paths {
			paths[i] = path[len(w.Root)+1:]
		}
		return paths
	}
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) start() { w.daemon = w.Start(w.flags...) }

func symbol(serial int) string { return fmt.Sprintf("Sym%06d", serial) }

// version returns a text that defines a symbol which no other text does. Its
// length depends only on the number of lines of padding.
func (w *world) version(padding int) string {
	w.serial++
	lines := slices.Repeat([]string{"// " + strings.Repeat("padding ", 12) + "\n"}, padding)
	lines = slices.Insert(lines, w.serial*37%(padding+1), "func "+symbol(w.serial)+"() {}\n")
	return "package p\n" + strings.Join(lines, "")
}

// scan returns "file:line:symbol" for each definition on the disk, in order.
func (w *world) scan() (found []string) {
	paths := w.files()
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		text, err := os.ReadFile(w.Path(path))
		w.must(err)
		if before, after, ok := strings.Cut(string(text), "func "); ok {
			found = append(found, fmt.Sprintf("%s:%d:%s", path, strings.Count(before, "\n")+1, after[:len(symbol(0))]))
		}
	}
	return found
}

// check compares the daemon's answers with a scan: for all symbols, and for a
// few, present or not, that the index must pick out.
func (w *world) check() {
	w.t.Helper()
	want := w.scan()
	for _, name := range []string{symbol(w.serial), "Sym", symbol(w.serial - 1), symbol(w.serial / 2), symbol(w.serial)[:8]} {
		want := slices.DeleteFunc(slices.Clone(want), func(line string) bool { return !strings.Contains(line, ":"+name) })
		w.equal("grep "+name, w.grep(name), want)
		if name == "Sym" || name == symbol(w.serial) {
			slices.Sort(want)
			w.equal("find "+name, w.find(name+"*"), want)
		}
	}
}

func (w *world) equal(query string, got, want []string) {
	w.t.Helper()
	if !slices.Equal(got, want) {
		only := func(a, b []string) []string {
			return slices.DeleteFunc(slices.Clone(a), func(line string) bool { return slices.Contains(b, line) })
		}
		w.t.Fatalf("%s: %d results for %d; missing %q, wrong %q", query, len(got), len(want), only(want, got), only(got, want))
	}
}

func (w *world) grep(text string) (found []string) {
	w.t.Helper()
	params := protocol.GrepParams{Text: text, Page: protocol.Page{Limit: 50}}
	for {
		result := rtstest.Call(w.daemon, protocol.Grep, params)
		for _, m := range result.Matches {
			name := strings.TrimSuffix(strings.TrimPrefix(m.Text, "func "), "() {}")
			if m.Symbol != "" && !strings.HasSuffix(m.Symbol, name) {
				name += " inside " + m.Symbol
			}
			found = append(found, fmt.Sprintf("%s:%d:%s", m.File, m.Line, name))
		}
		if params.Cursor = result.NextCursor; params.Cursor == "" {
			return found
		}
	}
}

func (w *world) find(pattern string) (found []string) {
	w.t.Helper()
	var result protocol.FindSymbolResult
	rtstest.Await(w.t, "an answer that is not partial", func() bool {
		var err error
		result, err = rtstest.Try(w.daemon, protocol.FindSymbol, protocol.FindSymbolParams{Pattern: pattern, Page: protocol.Page{Limit: 100_000}})
		if err != nil && protocol.CodeOf(err) == protocol.IndexNotReady {
			return false
		}
		w.must(err)
		return !result.Partial
	})
	for _, s := range result.Matches {
		found = append(found, fmt.Sprintf("%s:%d:%s", s.File, s.Line, s.Name))
	}
	slices.Sort(found)
	return found
}

// indexed reports whether every file, edited ones too, is in the index.
func (w *world) indexed() bool {
	status := rtstest.Call(w.daemon, protocol.Status, protocol.StatusParams{})
	p := status.Progress
	return status.State == protocol.StateReady && p.TextDone == p.TextTotal && p.SymbolsDone == p.SymbolsTotal
}

// settle checks the answers, then again once they all come from the index.
func (w *world) settle() {
	w.t.Helper()
	w.check()
	rtstest.Await(w.t, "the index", w.indexed)
	w.check()
}
