package watch

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 25) }

// pathOf draws a path of up to three of the names.
func pathOf(names ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(names), 1, 3), func(parts []string) string { return strings.Join(parts, "/") })
}

// rulesOf draws a rule file whose patterns are made of the names.
func rulesOf(names ...string) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) (text string) {
		for range rapid.IntRange(1, 5).Draw(t, "rules") {
			text += rapid.SampledFrom([]string{"", "", "!", "/", "!/"}).Draw(t, "start") +
				pathOf(names...).Draw(t, "pattern") +
				rapid.SampledFrom([]string{"\n", "\n", "/\n", " \r\n"}).Draw(t, "end")
		}
		return text
	})
}

func TestFileSetEqualsGits(t *testing.T) {
	testenv.Tool(t, "git")
	home := folder{t, isolate(t)}
	dirs := []string{"a", "b", "a.o", "é"}
	patterns := append([]string{"*", "**", "*.o", "?", "[!a]", "f*", "f", "g.o", "c++"}, dirs...)
	rapid.Check(t, func(t *rapid.T) {
		f := newFolder(t)
		places := append(rapid.SliceOfN(pathOf(dirs...), 2, 6).Draw(t, "directories"), ".")
		for _, dir := range places {
			f.touch(dir+"/f", dir+"/g.o", dir+"/c++")
			if rapid.Bool().Draw(t, "has rules") {
				f.write(dir+"/.gitignore", rulesOf(patterns...).Draw(t, "gitignore"))
			}
		}
		f.sh("git init -q")
		m := f.open(rapid.Bool().Draw(t, "poll"))
		m.expect(f.gitFiles()...)

		f.write(".git/info/exclude", rulesOf(patterns...).Draw(t, "exclude"))
		home.write(".config/git/ignore", rulesOf(patterns...).Draw(t, "global"))
		m.expect(f.gitFiles()...)

		if rapid.Bool().Draw(t, "nested clone") {
			f.touch("b/clone/f", "b/clone/g.o")
			f.sh("git init -q b/clone")
		}
		for _, dir := range rapid.SliceOfN(rapid.SampledFrom(places), 0, 2).Draw(t, "tracked") {
			f.must(f.command("git", "add", "-f", dir+"/g.o").Run())
		}
		m.expect(f.gitFiles()...)
		f.open(true).expect(f.gitFiles()...)
	})
}

// impatient is a context that ends after it has been asked so many times.
type impatient struct {
	context.Context
	turns chan struct{}
}

func (c impatient) Err() error {
	select {
	case c.turns <- struct{}{}:
		return nil
	default:
		return context.Canceled
	}
}

// TestChangesAddUpToAFreshScan is a state machine over the disk. Most actions may
// fail, as when they name what is not there, and then change nothing.
func TestChangesAddUpToAFreshScan(t *testing.T) {
	testenv.Tool(t, "git")
	names := []string{"a", "b", "a.b"}
	anyPath := pathOf(names...)
	bothModes(t, func(t *testing.T, poll bool) {
		home, _ := os.UserHomeDir()
		rapid.Check(t, func(t *rapid.T) {
			f, away, home := newFolder(t), newFolder(t), folder{t, home}
			home.write(".config/rts/deny", "")
			f.sh("git init -q")
			m := f.open(poll)
			existing := func(t *rapid.T) string {
				paths := []string{f.abs("a")}
				_ = filepath.WalkDir(f.dir, func(path string, entry fs.DirEntry, _ error) error {
					if entry.Name() == ".git" {
						return fs.SkipDir
					}
					if path != f.dir {
						paths = append(paths, path)
					}
					return nil
				})
				return paths[rapid.IntRange(0, 50).Draw(t, "existing")%len(paths)]
			}
			fresh := func(t *rapid.T) string {
				path := f.abs(anyPath.Draw(t, "path"))
				_ = os.MkdirAll(filepath.Dir(path), 0o755)
				return path
			}
			version := 0
			write := func(path string) { version++; _ = os.WriteFile(path, fmt.Appendf(nil, "%04d", version), 0o644) }
			git := func(args ...string) { _ = f.command("git", args...).Run() }
			check := func(t *rapid.T) {
				scan := f.open(true)
				m.sync()
				if scan.sync(); !maps.Equal(m.files, scan.files) {
					t.Fatalf("the changes add up to\n%v\nbut a scan finds\n%v", m.files, scan.files)
				}
			}
			t.Repeat(map[string]func(*rapid.T){
				"create":      func(t *rapid.T) { write(fresh(t)); write(fresh(t)) },
				"edit":        func(t *rapid.T) { write(existing(t)) },
				"atomic save": func(t *rapid.T) { path := existing(t); write(path + "~"); _ = os.Rename(path+"~", path) },
				"rename":      func(t *rapid.T) { _ = os.Rename(existing(t), fresh(t)) },
				"delete":      func(t *rapid.T) { _ = os.RemoveAll(existing(t)) },
				"chmod":       func(t *rapid.T) { _ = os.Chmod(existing(t), 0o700) },
				"move out":    func(t *rapid.T) { _ = os.Rename(existing(t), away.abs(rapid.SampledFrom(names).Draw(t, "name"))) },
				"move in":     func(t *rapid.T) { _ = os.Rename(away.abs(rapid.SampledFrom(names).Draw(t, "name")), fresh(t)) },
				"symlink":     func(t *rapid.T) { _ = os.Symlink(away.abs("target"), fresh(t)) },
				"rules": func(t *rapid.T) {
					name := rapid.SampledFrom([]string{".gitignore", ".gitignore", ".rtsignore"}).Draw(t, "file")
					rules := rulesOf(slices.Concat(names, []string{"*.b", "?"})...).Draw(t, "rules")
					_ = os.WriteFile(filepath.Join(filepath.Dir(existing(t)), name), []byte(rules), 0o644)
				},
				"exclude": func(t *rapid.T) { f.write(".git/info/exclude", rulesOf(names...).Draw(t, "rules")) },
				"deny":    func(t *rapid.T) { home.write(".config/rts/deny", rulesOf(names...).Draw(t, "rules")) },
				"track":   func(t *rapid.T) { git("add", "-f", existing(t)) },
				"untrack": func(t *rapid.T) { git("rm", "-rf", "--cached", existing(t)) },
				"clone":   func(t *rapid.T) { git("init", "--template=", existing(t)) },
				"give up early": func(t *rapid.T) {
					turns := make(chan struct{}, rapid.IntRange(0, 3).Draw(t, "turns"))
					changes, _ := m.tree.Sync(impatient{context.Background(), turns})
					m.apply(changes)
				},
				"check":       check,
				"check again": check,
				"sync":        func(*rapid.T) { m.sync() },
			})
			check(t)
		})
	})
}

// TestChangesDuringASyncAreNotLost shuffles a tree while it is being examined.
// Syncs may see any mixture meanwhile, but the first one afterwards must be exact,
// and so must the watches that are left.
func TestChangesDuringASyncAreNotLost(t *testing.T) {
	anyPath := pathOf("a", "b")
	type step struct {
		kind     int
		from, to string
	}
	steps := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) step {
		return step{rapid.IntRange(0, 5).Draw(t, "kind"), anyPath.Draw(t, "from"), anyPath.Draw(t, "to")}
	}), 100, 200)
	bothModes(t, func(t *testing.T, poll bool) {
		rapid.Check(t, func(t *rapid.T) {
			f, steps := newFolder(t), steps.Draw(t, "steps")
			m := f.open(poll)
			var done atomic.Bool
			go func() {
				defer done.Store(true)
				for _, s := range steps {
					from, to := f.abs(s.from), f.abs(s.to)
					switch s.kind {
					case 0, 1:
						_, _ = os.MkdirAll(from, 0o755), os.WriteFile(from+"/f", []byte(s.to), 0o644)
					case 2:
						_, _, _ = os.Rename(from, f.abs("aside")), os.Rename(to, from), os.Rename(f.abs("aside"), to)
					case 3:
						_ = os.Rename(from, to)
					case 4:
						_ = os.WriteFile(from+"/.gitignore", []byte(s.to), 0o644)
					case 5:
						_ = os.RemoveAll(to + "/b")
					}
				}
			}()
			for !done.Load() {
				m.sync()
			}
			m.expect(f.open(true).list()...)
			f.sh("find . -type d -exec sh -c 'for d; do : >$d/late; done' - {} +")
			m.expect(f.open(true).list()...)
		})
	})
}
