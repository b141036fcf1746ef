package watch

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/source"
)

// isolate gives the test a home of its own, so that neither git nor the tree
// reads the user's settings.
func isolate(t testing.TB) (home string) {
	home = t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, name := range []string{"GIT_CONFIG_GLOBAL", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"} {
		t.Setenv(name, "")
		_ = os.Unsetenv(name)
	}
	return home
}

// bothModes runs a test on events and on polling.
func bothModes(t *testing.T, test func(t *testing.T, poll bool)) {
	t.Run("events", func(t *testing.T) { isolate(t); test(t, false) })
	t.Run("poll", func(t *testing.T) { isolate(t); test(t, true) })
}

type tb interface {
	rapid.TB
	Cleanup(func())
}

// A folder is a directory that a test changes.
type folder struct {
	t   tb
	dir string
}

func newFolder(t tb) folder {
	dir, err := os.MkdirTemp("", "watch")
	f := folder{t, dir}
	f.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return f
}

func (f folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f folder) abs(path string) string { return filepath.Join(f.dir, path) }

func (f folder) in(path string) folder { return folder{f.t, f.abs(path)} }

func (f folder) write(path, text string) {
	f.t.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.abs(path)), 0o755))
	f.must(os.WriteFile(f.abs(path), []byte(text), 0o644))
}

func (f folder) touch(paths ...string) {
	f.t.Helper()
	for _, path := range paths {
		f.write(path, "beacon\n")
	}
}

// sh runs a script that the test itself spells out.
func (f folder) sh(script string) {
	f.t.Helper()
	if out, err := f.command("sh", "-ec", script).CombinedOutput(); err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (f folder) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = f.dir
	cmd.Env = append(os.Environ(), "GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com",
		"GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com", "GIT_LITERAL_PATHSPECS=1")
	return cmd
}

// gitFiles returns the regular files that git sees, in nested repositories too.
func (f folder) gitFiles() []string {
	f.t.Helper()
	out, err := f.command("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").Output()
	f.must(err)
	var files []string
	for path := range strings.SplitSeq(string(out), "\x00") {
		info, err := os.Lstat(f.abs(path))
		if path == "" || err != nil {
			continue
		}
		if info.Mode().IsRegular() {
			files = append(files, path)
		} else if _, err := os.Stat(f.abs(path + "/.git")); err == nil {
			for _, inner := range f.in(path).gitFiles() {
				files = append(files, filepath.Join(path, inner))
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// A mirror is a Tree and the sum of the changes that it has reported.
type mirror struct {
	folder
	tree  *Tree
	files map[string]Change
}

func (f folder) open(poll bool) *mirror {
	f.t.Helper()
	root, err := source.OpenRoot(f.dir)
	f.must(err)
	tree, err := Open(root, Options{Poll: poll})
	f.must(err)
	f.t.Cleanup(func() { _, _ = tree.Close(), root.Close() })
	return &mirror{f, tree, map[string]Change{}}
}

func (m *mirror) sync() []Change {
	m.t.Helper()
	changes, err := m.tree.Sync(context.Background())
	m.must(err)
	m.apply(changes)
	return changes
}

func (m *mirror) apply(changes []Change) {
	m.t.Helper()
	for i, c := range changes {
		if i > 0 && changes[i-1].Path >= c.Path {
			m.t.Fatalf("%q is reported after %q", c.Path, changes[i-1].Path)
		}
		if m.files[c.Path] = c; c.Removed {
			delete(m.files, c.Path)
		}
	}
}

// list syncs and returns the paths, each followed by any reason to skip it.
func (m *mirror) list() []string {
	m.t.Helper()
	m.sync()
	paths := slices.Sorted(maps.Keys(m.files))
	for i, path := range paths {
		if skip := m.files[path].Skip; skip != source.None {
			paths[i] += ":" + skip.String()
		}
	}
	return paths
}

func (m *mirror) expect(want ...string) {
	m.t.Helper()
	if got := m.list(); !slices.Equal(got, want) {
		m.t.Fatalf("files:\n got %q\nwant %q", got, want)
	}
}
