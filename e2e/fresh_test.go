package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/rtstest"
	"rts/internal/testenv"
	"rts/protocol"
)

func bothModes(t *testing.T, test func(t *testing.T, flags ...string)) {
	t.Parallel()
	for _, mode := range []string{"auto", "poll"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			test(t, "--watch", mode)
		})
	}
}

// oneCase makes the harness fail, and clean up after, one case of a property.
type oneCase struct {
	testing.TB
	rapid *rapid.T
}

func (c oneCase) Cleanup(f func())                  { c.rapid.Cleanup(f) }
func (c oneCase) Failed() bool                      { return c.rapid.Failed() }
func (c oneCase) Logf(format string, args ...any)   { c.rapid.Logf(format, args...) }
func (c oneCase) Fatal(args ...any)                 { c.rapid.Fatal(args...) }
func (c oneCase) Fatalf(format string, args ...any) { c.rapid.Fatalf(format, args...) }

// TestEveryAnswerEqualsAFreshScan is a state machine over the disk and the
// daemon. Git says which files count. An action on what is not there fails, and
// changes nothing.
func TestEveryAnswerEqualsAFreshScan(t *testing.T) {
	testenv.Tool(t, "git")
	dirs := rapid.SampledFrom([]string{"p", "q", "p/q", "p/r"})
	files := rapid.Custom(func(t *rapid.T) string {
		return dirs.Draw(t, "dir") + rapid.SampledFrom([]string{"/a.go", "/b.go"}).Draw(t, "name")
	})
	paddings := rapid.SampledFrom([]int{0, 3, 500}) // the last makes several blocks
	rules := rapid.SliceOfN(rapid.SampledFrom([]string{"a.go", "q/", "/q", "!b.go", "p/*", "!p/q"}), 0, 3)
	bothModes(t, func(test *testing.T, flags ...string) {
		rapid.Check(test, func(t *rapid.T) {
			w := newWorld(oneCase{test, t}, flags...)
			w.files = func() []string {
				listed := strings.Fields(w.Git("ls-files", "--cached", "--others", "--exclude-standard"))
				return slices.DeleteFunc(listed, func(path string) bool { _, err := os.Stat(w.Path(path)); return err != nil })
			}
			commit := func() { w.Git("add", "-A"); w.Git("commit", "--allow-empty", "-m", "work") }
			w.Git("init")
			for _, path := range []string{"p/a.go", "p/q/a.go", "p/q/b.go", "q/b.go"} {
				w.Write(path, w.version(3))
			}
			commit()
			w.Git("checkout", "-b", "other")
			w.start()
			w.daemon.WaitReady()

			changes := map[string]func(*rapid.T){
				"write": func(t *rapid.T) { w.Write(files.Draw(t, "file"), w.version(paddings.Draw(t, "padding"))) },
				"atomic save": func(t *rapid.T) {
					path := files.Draw(t, "file")
					w.Write(path+".tmp91", w.version(paddings.Draw(t, "padding")))
					w.Rename(path+".tmp91", path)
				},
				"keep size and mtime": func(t *rapid.T) {
					path := w.Path(files.Draw(t, "file"))
					if info, err := os.Stat(path); err == nil {
						text, _ := os.ReadFile(path)
						w.Write(path, w.version(strings.Count(string(text), "\n")-2))
						w.must(os.Chtimes(path, info.ModTime(), info.ModTime()))
					}
				},
				"rename file": func(t *rapid.T) { _ = os.Rename(w.Path(files.Draw(t, "from")), w.Path(files.Draw(t, "to"))) },
				"rename dir":  func(t *rapid.T) { _ = os.Rename(w.Path(dirs.Draw(t, "from")), w.Path(dirs.Draw(t, "to"))) },
				"delete":      func(t *rapid.T) { w.Remove(rapid.OneOf(files, dirs).Draw(t, "path")) },
				"rules": func(t *rapid.T) {
					path := rapid.SampledFrom([]string{".gitignore", "p/.gitignore", ".git/info/exclude"}).Draw(t, "file")
					w.Write(path, strings.Join(rules.Draw(t, "rules"), "\n"))
				},
				"track":         func(t *rapid.T) { _ = w.Command("git", "add", "-f", dirs.Draw(t, "dir")).Run() },
				"untrack":       func(t *rapid.T) { _ = w.Command("git", "rm", "-rf", "--cached", dirs.Draw(t, "dir")).Run() },
				"switch branch": func(*rapid.T) { commit(); w.Git("checkout", "-f", "-") },
			}
			names := slices.Sorted(maps.Keys(changes))
			actions := maps.Clone(changes)
			actions[""] = func(*rapid.T) { w.check() }
			actions["settle"] = func(*rapid.T) { w.settle() }
			actions["restart"] = func(t *rapid.T) {
				w.daemon.Stop()
				for _, name := range rapid.SliceOfN(rapid.SampledFrom(names), 0, 3).Draw(t, "meanwhile") {
					changes[name](t)
				}
				w.start()
			}
			t.Repeat(actions)
		})
	})
}

func TestAQuerySeesTheWriteJustBeforeIt(t *testing.T) {
	bothModes(t, func(t *testing.T, flags ...string) {
		w := newWorld(t, flags...)
		w.start()
		for range 300 {
			w.Write("p/a.go", w.version(0)) // as long as the last, and within a tick of the clock
			w.equal("grep", w.grep("Sym"), []string{"p/a.go:2:" + symbol(w.serial)})
		}
		want := map[string]string{"auto": "events", "poll": "polling"}[flags[1]]
		if got := w.daemon.WaitReady().Watcher; got != want && runtime.GOOS == "linux" {
			t.Errorf("the watcher is %q, want %q", got, want)
		}
	})
}

func TestReadFindsAFunctionThatHasMoved(t *testing.T) {
	bothModes(t, func(t *testing.T, flags ...string) {
		w := newWorld(t, flags...)
		const function = "func Moved() {\n}\n"
		w.Write("a.go", "package p\n"+function)
		w.start()
		w.daemon.WaitReady()
		w.Write("a.go", "package p\n\n\n"+function)
		items := rtstest.Call(w.daemon, protocol.Read, protocol.ReadParams{Name: "Moved"}).Items
		if len(items) != 1 || items[0].StartLine != 4 || items[0].EndLine != 5 || !strings.HasPrefix(function, items[0].Text) {
			t.Errorf("read: %+v", items)
		}
	})
}

// Files that do not change during the paging must each appear exactly once.
func TestCursorsStayRightAcrossEdits(t *testing.T) {
	bothModes(t, func(t *testing.T, flags ...string) {
		w := newWorld(t, flags...)
		for i := range 30 {
			w.Write(fmt.Sprintf("d%02d/still.go", i), w.version(3))
		}
		want := w.files()
		w.start()
		w.daemon.WaitReady()
		var got []string
		params := protocol.GrepParams{Text: "Sym", Page: protocol.Page{Limit: 3}}
		for page := 0; page == 0 || params.Cursor != ""; page++ {
			result := rtstest.Call(w.daemon, protocol.Grep, params)
			for _, m := range result.Matches {
				if filepath.Base(m.File) == "still.go" {
					got = append(got, m.File)
				} else {
					w.Remove(m.File) // perhaps the one that the cursor names
				}
			}
			w.Write(fmt.Sprintf("d%02d/new.go", page*7%30), w.version(0))
			if params.Cursor = result.NextCursor; page == 5 {
				w.settle()
				w.daemon.Stop()
				w.start()
			}
		}
		w.equal("all pages", got, want)
	})
}

func TestALogWrittenWithoutPauseStarvesNothing(t *testing.T) {
	bothModes(t, func(t *testing.T, flags ...string) {
		w := newWorld(t, flags...)
		log, err := os.Create(w.Path("build.log"))
		w.must(err)
		var writer sync.WaitGroup
		defer writer.Wait()
		defer log.Close()
		writer.Go(func() {
			for err := error(nil); err == nil; {
				_, err = log.WriteAt([]byte("still building\n"), 0)
			}
		})
		w.start()
		w.Write("p/a.go", w.version(3))
		w.check()
		rtstest.Await(t, "the file beside the log to be indexed", func() bool {
			return rtstest.Call(w.daemon, protocol.Status, protocol.StatusParams{}).Progress.TextDone > 0
		})
		w.check()
	})
}

func TestANewDenyRuleHoldsForWhatIsAlreadyIndexed(t *testing.T) {
	bothModes(t, func(t *testing.T, flags ...string) {
		w := newWorld(t, flags...)
		for _, path := range []string{"p/a.go", "p/b.go", "p/c.go"} {
			w.Write(path, w.version(3))
		}
		w.start()
		w.settle()
		deny := w.Home + "/.config/rts/deny"
		w.Write(deny, "a.go\n")
		w.files = func() []string { return []string{"p/b.go", "p/c.go"} }
		w.check()
		w.daemon.Stop()
		w.Write(deny, "c.go\n")
		w.files = func() []string { return []string{"p/a.go", "p/b.go"} }
		w.start()
		w.settle()
	})
}
