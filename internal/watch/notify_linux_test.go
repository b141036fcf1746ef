package watch

import (
	"context"
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"rts/internal/testenv"
)

func (m *mirror) watchedDirs() (count int) {
	n := m.tree.events
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, w := range n.watches {
		count += len(w.dirs)
	}
	return count
}

// writeUnheard changes a file in a way that only a sweep finds.
func (m *mirror) writeUnheard(path string) {
	link := newFolder(m.t).abs("link")
	m.must(os.Link(m.abs(path), link))
	m.must(os.WriteFile(link, []byte("written elsewhere"), 0o644))
}

func TestAnIdleSyncAllocatesNothing(t *testing.T) {
	isolate(t)
	m := newFolder(t).open(false)
	m.touch("a/b")
	m.sync()
	if allocs := testing.AllocsPerRun(1000, func() { _, _ = m.tree.Sync(context.Background()) }); allocs > 0 || m.tree.Polling() {
		t.Errorf("%v allocations, polling %v", allocs, m.tree.Polling())
	}
}

func TestIgnoredDirectoriesAreNotWatched(t *testing.T) {
	isolate(t)
	m := newFolder(t).open(false)
	for i := range 2000 {
		m.must(os.MkdirAll(m.abs(fmt.Sprint("deps/", i)), 0o755))
	}
	for rules, want := range map[string]int{"deps": 1, "": 2002, "[0-9]*": 2} {
		m.write(".gitignore", rules)
		if m.sync(); m.watchedDirs() != want {
			t.Errorf("with the rules %q, %d directories are watched, want %d", rules, m.watchedDirs(), want)
		}
	}
}

func TestRunningOutOfWatchesTurnsToPolling(t *testing.T) {
	isolate(t)
	m := newFolder(t).open(false)
	m.touch("a")
	m.expect("a")
	n := m.tree.events
	n.mu.Lock()
	n.limit = len(n.watches) + 1
	n.mu.Unlock()
	m.touch("b/c/d/e")
	m.expect("a", "b/c/d/e")
	m.touch("b/c/d/f")
	m.expect("a", "b/c/d/e", "b/c/d/f")
	if !m.tree.Polling() {
		t.Error("the tree does not say that it polls")
	}
}

func TestAnOverflowingQueueLosesNothing(t *testing.T) {
	isolate(t)
	m := newFolder(t).open(false)
	m.touch("a", "b", "gone")
	m.sync()
	m.tree.events.mu.Lock() // keeps the reader from the queue
	for i := range 20_000 {
		m.must(os.Chmod(m.abs("ab"[i%2:][:1]), 0o644))
	}
	m.sh("rm gone; mkdir new; touch new/c; mkdir -p ~/.config/rts; echo b >~/.config/rts/deny")
	m.tree.events.mu.Unlock()
	m.expect("a", "b:denied", "new/c")
	m.touch("new/d")
	m.expect("a", "b:denied", "new/c", "new/d")
}

func TestGitCommandsCauseNoSweep(t *testing.T) {
	testenv.Tool(t, "git")
	isolate(t)
	f := newFolder(t)
	f.touch("quiet/canary", "a", "b", "c.o")
	f.sh("git init -q; echo '*.o' >.gitignore; git add .gitignore quiet a; git commit -qm.")
	m := f.open(false)
	m.sync()
	m.writeUnheard("quiet/canary")
	for _, script := range []string{"git status", "git add b", "git commit -qm.", "git checkout -qb other", "git config a.b c", "git add -f c.o"} {
		m.sh(script)
		for _, change := range m.sync() {
			if change.Path != "c.o" {
				t.Errorf("%s: %v", script, change)
			}
		}
	}
	m.tree.sweeper.Reset(0)
	for len(m.sync()) == 0 {
		<-m.tree.Wake()
	}
	if size := m.files["quiet/canary"].Stat.Size; size != int64(len("written elsewhere")) {
		t.Errorf("the periodic sweep left a size of %d", size)
	}
}

func TestWakeFollowsAChange(t *testing.T) {
	isolate(t)
	m := newFolder(t).open(false)
	m.sync()
	m.touch("a")
	<-m.tree.Wake()
	m.expect("a")
}

func TestAWriteThroughAMapIsSeenOnceClosed(t *testing.T) {
	isolate(t)
	m := newFolder(t).open(false)
	m.touch("a")
	m.sh("touch -t 200001010000 a")
	m.sync()
	file, err := os.OpenFile(m.abs("a"), os.O_RDWR, 0)
	m.must(err)
	mapped, err := unix.Mmap(int(file.Fd()), 0, 1, unix.PROT_WRITE, unix.MAP_SHARED)
	m.must(err)
	mapped[0] = 'B'
	_, _ = unix.Munmap(mapped), file.Close()
	if changes := m.sync(); len(changes) != 1 {
		t.Errorf("changes: %v", changes)
	}
}
