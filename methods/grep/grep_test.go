package grep_test

import (
	"context"
	"encoding/json"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/rtstest"
	"rts/protocol"
	"rts/workspace"
)

var background = context.Background()

func write(t rapid.TB, root, path, text string) {
	path = filepath.Join(root, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func open(t rapid.TB, root, cache string) *workspace.Workspace {
	w, err := workspace.Open(workspace.Options{Root: root, CacheDir: cache})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func textReady(t rapid.TB, w *workspace.Workspace) bool {
	snapshot, err := w.Snapshot(background)
	if err != nil {
		t.Fatal(err)
	}
	defer snapshot.Release()
	return snapshot.Status().TextReady
}

func workspaceOf(t *testing.T, files map[string]string) *workspace.Workspace {
	root := t.TempDir()
	for path, text := range files {
		write(t, root, path, text)
	}
	w := open(t, root, t.TempDir())
	t.Cleanup(func() { w.Close() })
	return w
}

func texts(matches []protocol.Match) (list []string) {
	for _, m := range matches {
		list = append(list, m.Text)
	}
	return list
}

func TestACursorFollowsItsLineThroughEdits(t *testing.T) {
	const original = "hit 1\nhit 2\nhit 3\nhit 4\n"
	for name, c := range map[string]struct{ edited, want string }{
		"lines added above":       {"new\nhit 0\n" + original, "hit 3,hit 4"},
		"reported lines removed":  {"hit 3\nhit 4\n", "hit 3,hit 4"},
		"lines added below":       {original + "hit 5\n", "hit 3,hit 4,hit 5"},
		"edits on both sides":     {"hit 2\nhit 3\nhit 5\n", "hit 3,hit 5"},
		"the next line rewritten": {"hit 1\nhit 2\nhit three\nhit 4\n", "hit three,hit 4"},
	} {
		t.Run(name, func(t *testing.T) {
			w := workspaceOf(t, map[string]string{"f.txt": original})
			p := protocol.GrepParams{Text: "hit", Page: protocol.Page{Limit: 2}}
			p.Cursor = page(t, w, p).NextCursor
			write(t, w.Root(), "a.txt", "hit in an earlier file\n")
			write(t, w.Root(), "f.txt", c.edited)
			if got := strings.Join(texts(pages(t, w, p).Matches), ","); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestAPageEndsBeforeTheMessageLimit(t *testing.T) {
	w := workspaceOf(t, map[string]string{"f.txt": strings.Repeat("hit"+strings.Repeat("\x01", 1000)+"\n", 4000)})
	p := protocol.GrepParams{Text: "hit", Page: protocol.Page{Limit: protocol.MaxLimit}}
	first := page(t, w, p)
	if encoded, _ := json.Marshal(first); len(encoded) > protocol.MaxMessage || !first.Truncated {
		t.Errorf("a page of %d bytes, truncated %v", len(encoded), first.Truncated)
	}
	if n := len(pages(t, w, p).Matches); n != 4000 {
		t.Errorf("%d matches in all", n)
	}
}

func TestSpansReferToTheTextAsSent(t *testing.T) {
	w := workspaceOf(t, map[string]string{"f.txt": "d\xe9j\xe0 hit, hit\n" + strings.Repeat("é", 2000) + " hit hit " + strings.Repeat("y", 2000) + "hit\n"})
	matches := page(t, w, protocol.GrepParams{Text: "hit", Spans: true}).Matches
	if len(matches) != 2 || !matches[1].TextCut || matches[1].Column != 4002 {
		t.Fatalf("got %+v", matches)
	}
	for _, m := range matches {
		sent := string([]rune(m.Text))
		if len(m.Spans) != 2 || slices.ContainsFunc(m.Spans, func(s protocol.Span) bool { return sent[s[0]:s[1]] != "hit" }) {
			t.Errorf("spans %v in %q", m.Spans, sent)
		}
	}
}

func TestGlobs(t *testing.T) {
	files := map[string]string{}
	for _, path := range []string{"a.go", "a_test.go", "b.c", "src/a.go", "src/gen/c.go", "web/src/d.ts"} {
		files[path] = "hit\n"
	}
	w := workspaceOf(t, files)
	for globs, want := range map[string]string{
		"*.go":             "[a.go a_test.go src/a.go src/gen/c.go]",
		"*.go !*_test.go":  "[a.go src/a.go src/gen/c.go]",
		"!*.go a_test.go":  "[a_test.go]",
		"*.{c,ts}":         "[b.c web/src/d.ts]",
		"/a.go":            "[a.go]",
		"src/*":            "[src/a.go]",
		"src/**":           "[src/a.go src/gen/c.go]",
		"**/src/**":        "[src/a.go src/gen/c.go web/src/d.ts]",
		"!src":             "[a.go a_test.go b.c]",
		"!gen/ !a*":        "[b.c web/src/d.ts]",
		"!src/** src/a.go": "[src/a.go]",
	} {
		var got []string
		for _, m := range page(t, w, protocol.GrepParams{Text: "hit", Scope: protocol.Scope{Globs: strings.Fields(globs)}}).Matches {
			got = append(got, m.File)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", globs, got, want)
		}
	}
}

// BenchmarkGrep searches Go's own source, from the request to its encoded reply.
func BenchmarkGrep(b *testing.B) {
	w := open(b, filepath.Join(build.Default.GOROOT, "src"), b.TempDir())
	defer w.Close()
	rtstest.Await(b, "the text index", func() bool { return textReady(b, w) })
	for _, text := range []string{"ReadAtLeast", "out of memory", "Errorf", "return"} {
		b.Run(text, func(b *testing.B) {
			p := protocol.GrepParams{Text: text, Page: protocol.Page{Limit: protocol.MaxLimit}}
			var reply []byte
			for b.Loop() {
				reply, _ = protocol.Grep.AppendReply(reply[:0], []byte("1"), &p, page(b, w, p))
			}
			b.SetBytes(int64(len(reply)))
		})
	}
}
