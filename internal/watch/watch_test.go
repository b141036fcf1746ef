package watch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"rts/internal/source"
	"rts/internal/testenv"
)

func TestEveryWriteIsSeenAtOnce(t *testing.T) {
	bothModes(t, func(t *testing.T, poll bool) {
		m := newFolder(t).open(poll)
		for size := range 1000 {
			path := fmt.Sprint("d", size%7, "/f")
			m.write(path, string(make([]byte, size)))
			if changes := m.sync(); len(changes) != 1 || changes[0].Path != path || changes[0].Stat.Size != int64(size) {
				t.Fatalf("after writing %d bytes to %s: %v", size, path, changes)
			}
		}
	})
}

func TestAWriteThroughOneNameChangesTheOthers(t *testing.T) {
	bothModes(t, func(t *testing.T, poll bool) {
		m := newFolder(t).open(poll)
		m.touch("a/x", "b/y")
		m.sync()
		m.sh("ln a/x b/x; echo more >>b/x")
		if m.sync(); m.files["a/x"].Stat != m.files["b/x"].Stat {
			t.Errorf("the two names differ: %v", m.files)
		}
		m.sh("echo '*.o' >.gitignore; ln b/y y.o; : >y.o")
		if m.sync(); m.files["b/y"].Stat.Size != 0 {
			t.Errorf("a write through an ignored name was missed: %v", m.files)
		}
	})
}

func TestAVanishedRoot(t *testing.T) {
	for _, script := range []string{"rm -r up/root", "mv up/root old; mkdir up/root", "mv up down", "mv up/root old; ln -s ../old up/root"} {
		bothModes(t, func(t *testing.T, poll bool) {
			f := newFolder(t)
			f.touch("up/root/a")
			m := f.in("up/root").open(poll)
			m.expect("a")
			f.sh(script)
			for range 2 {
				if _, err := m.tree.Sync(context.Background()); !errors.Is(err, ErrVanished) {
					t.Errorf("after %s: %v", script, err)
				}
			}
		})
	}
}

func TestARootThatComesBack(t *testing.T) {
	bothModes(t, func(t *testing.T, poll bool) {
		f := newFolder(t)
		f.touch("root/a")
		m := f.in("root").open(poll)
		m.expect("a")
		f.sh("mv root away; touch away/b")
		_, _ = m.tree.Sync(context.Background())
		f.sh("mv away root")
		m.expect("a", "b")
	})
}

func TestADenyFileThatCannotBeReadStopsTheSearch(t *testing.T) {
	bothModes(t, func(t *testing.T, poll bool) {
		m := newFolder(t).open(poll)
		m.touch("a")
		m.expect("a")
		m.sh("mkdir -p ~/.config/rts; dd if=/dev/null of=$HOME/.config/rts/deny bs=1 seek=5000000")
		for range 2 {
			if _, err := m.tree.Sync(context.Background()); err == nil {
				t.Fatal("Sync went on without the deny rules")
			}
		}
		m.sh("echo a >~/.config/rts/deny")
		m.expect("a:denied")
		m.sh("ln -sf unmounted/deny ~/.config/rts/deny")
		if _, err := m.tree.Sync(context.Background()); err == nil {
			t.Fatal("Sync took a broken link for no rules")
		}
		m.sh("rm ~/.config/rts/deny")
		m.expect("a")
	})
}

func TestARuleFilePastTheLimitsExcludesNothing(t *testing.T) {
	isolate(t)
	m := newFolder(t).open(false)
	m.touch("a")
	for rule, limit := range map[string]int{"a\n": 100_000, "a*\n": 10_000, "?**\n!.*\n": 2_500} {
		m.write(".gitignore", strings.Repeat(rule, limit))
		m.expect(".gitignore")
		m.write(".gitignore", strings.Repeat(rule, limit+1))
		m.expect(".gitignore", "a")
	}
}

func TestTheRuleFilesOfAllDirectoriesAreBoundedTogether(t *testing.T) {
	isolate(t)
	m := newFolder(t).open(false)
	applied := func(dir string) bool {
		m.touch(dir + "/a")
		m.write(dir+"/.gitignore", "a"+strings.Repeat("\n", 100_000))
		return !slices.Contains(m.list(), dir+"/a")
	}
	for i := range 11 {
		if got := applied(fmt.Sprint(i)); got != (i < 10) {
			t.Errorf("file %d: applied = %v", i, got)
		}
	}
	m.sh("rm -r 0 1/.gitignore")
	m.sync()
	if !applied("2") || !applied("x") || !applied("y") || applied("z") {
		t.Error("the room of the two files that went is not given to exactly two others")
	}
}

func TestAShortageOfDescriptorsIsAnErrorAndNotAnAnswer(t *testing.T) {
	testenv.Tool(t, "git")
	bothModes(t, func(t *testing.T, poll bool) {
		f := newFolder(t)
		f.touch("a.o", "d/b", "d/c.o", "d/e")
		f.sh("git init -q; git add a.o; echo '*.o' >.gitignore; echo e >d/.ignore")
		var normal syscall.Rlimit
		f.must(syscall.Getrlimit(syscall.RLIMIT_NOFILE, &normal))
		for spare := range uint64(4) {
			m := f.open(poll)
			lowestFree, err := syscall.Dup(0)
			f.must(err)
			_ = syscall.Close(lowestFree)
			f.must(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: uint64(lowestFree) + spare, Max: normal.Max}))
			changes, err := m.tree.Sync(context.Background())
			f.must(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &normal))
			if m.apply(changes); err == nil && len(changes) != 4 {
				t.Errorf("with %d descriptors to spare: %v", spare, changes)
			}
			m.expect(".gitignore", "a.o", "d/.ignore", "d/b")
		}
	})
}

func TestUnreadableFilesAndDirectories(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can read everything")
	}
	bothModes(t, func(t *testing.T, poll bool) {
		m := newFolder(t).open(poll)
		m.touch("a", "d/b", "d/e/c")
		m.expect("a", "d/b", "d/e/c")
		m.sh("chmod 0 a d")
		m.expect("a:unreadable", "d/:unreadable")
		m.sh("chmod 400 a d")
		m.expect("a", "d/b:unreadable", "d/e/:unreadable")
		m.sh("chmod 700 d")
		m.expect("a", "d/b", "d/e/c")
	})
}

func TestSyncReturnsWhileALogIsWrittenWithoutPause(t *testing.T) {
	bothModes(t, func(t *testing.T, poll bool) {
		m := newFolder(t).open(poll)
		var stop atomic.Bool
		var writers sync.WaitGroup
		defer writers.Wait()
		defer stop.Store(true)
		for _, name := range []string{"1.log", "2.log"} { // two, so that the kernel cannot merge their events
			log, err := os.Create(m.abs(name))
			m.must(err)
			writers.Go(func() {
				for !stop.Load() {
					_, _ = log.WriteAt([]byte("line\n"), 0)
				}
				_ = log.Close()
			})
		}
		for size := range 100 {
			m.write("a", string(make([]byte, size)))
			if m.sync(); m.files["a"].Stat.Size != int64(size) {
				t.Fatalf("write %d was missed", size)
			}
		}
	})
}

func TestPathsInAGitIndexLeadNowhere(t *testing.T) {
	testenv.Tool(t, "git")
	bothModes(t, func(t *testing.T, poll bool) {
		f := newFolder(t)
		f.touch("outside", "root/xx/outside", "root/xgit/config", "root/link/outside")
		root := f.in("root")
		root.sh("git init -q; echo '*' >.gitignore")
		m := root.open(poll)
		m.expect()
		root.sh(`git add -f xx xgit link; rm -r link; ln -s .. link
			LC_ALL=C sed 's|xx/outside|../outside|; s|xgit/config|.git/config|' .git/index >.git/new; mv .git/new .git/index`)
		m.expect()
		root.open(poll).expect()
	})
}

func TestHardLinksCannotBeOpenedWhileTheDenyFileHasRules(t *testing.T) {
	isolate(t)
	m := newFolder(t).open(false)
	m.sh("mkdir -p ~/.config/rts; echo private >~/.config/rts/deny; touch a")
	m.expect("a")
	m.sh("ln a private")
	if _, err := m.tree.root.Open("a"); !errors.Is(err, source.ErrHardLink) {
		t.Errorf("Open before the next Sync: %v", err)
	}
}

// BenchmarkSync runs on $RTS_BENCH_TREE, which it does not change, or else on a
// generated tree.
func BenchmarkSync(b *testing.B) {
	isolate(b)
	generated := newFolder(b)
	for i := range 2000 {
		generated.touch(fmt.Sprintf("d%d/e%d/file%d.go", i%10, i%100, i))
	}
	large := generated
	if dir := os.Getenv("RTS_BENCH_TREE"); dir != "" {
		large = folder{b, dir}
	}
	steady := func(name string, f folder, poll bool, change func()) {
		b.Run(name, func(b *testing.B) {
			m := f.open(poll)
			defer m.tree.Close()
			m.sync()
			m.files = nil
			for b.Loop() {
				change()
				_, _ = m.tree.Sync(context.Background())
			}
		})
	}
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			tree := large.open(false).tree
			_, _ = tree.Sync(context.Background())
			b.StopTimer()
			_ = tree.Close()
			b.StartTimer()
		}
	})
	steady("idle", large, false, func() {})
	steady("sweep", large, true, func() {})
	file, err := os.Create(generated.abs("d0/e0/edited"))
	generated.must(err)
	defer file.Close()
	steady("write", generated, false, func() { _, _ = file.WriteAt([]byte("x"), 0) })
}
