package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"rts/internal/rtstest"
)

const corpusFiles = 120

// A trial is a world that faults are dealt to.
type trial struct {
	*world
	*rand.Rand
	faults int
}

// newTrial starts a daemon on a new corpus and waits for its index. RTS_FAULTS
// sets the number of faults, and is also the seed.
func newTrial(t *testing.T, faults int) *trial {
	t.Parallel()
	faults, err := strconv.Atoi(cmp.Or(os.Getenv("RTS_FAULTS"), strconv.Itoa(faults)))
	if err != nil {
		t.Fatalf("RTS_FAULTS must be a number: %v", err)
	}
	tr := &trial{world: newWorld(t), Rand: rand.New(rand.NewPCG(uint64(faults), 0)), faults: faults}
	tr.edit(corpusFiles)
	tr.start()
	tr.settle()
	return tr
}

// edit rewrites n files. A few go into a segment of their own, and over a quarter
// of them have the others' segment merged with theirs.
func (tr *trial) edit(n int) {
	for _, i := range tr.Perm(corpusFiles)[:n] {
		tr.Write(fmt.Sprintf("d%d/f%d.go", i%7, i), tr.version(tr.IntN(400)))
	}
}

func (tr *trial) cache() string { return tr.Home + "/.cache" }

func (tr *trial) indexFiles() []string {
	paths, _ := filepath.Glob(tr.cache() + "/rts/*/index/*")
	return paths
}

func TestKillsLeaveNoWrongAnswer(t *testing.T) {
	tr := newTrial(t, 6)
	midWrite := 0
	for fault := range tr.faults {
		switch fault % 3 {
		case 0: // building
			tr.daemon.Kill()
			tr.Remove(tr.cache())
			tr.start()
		case 1: // updating
			tr.edit(3)
		case 2: // merging
			tr.edit(corpusFiles / 2)
		}
		tr.awaitAMoment()
		tr.daemon.Kill()
		if slices.ContainsFunc(tr.indexFiles(), func(path string) bool { return strings.HasSuffix(path, ".tmp") }) {
			midWrite++
		}
		tr.edit(tr.IntN(2))
		tr.start()
		tr.settle()
	}
	t.Logf("%d of %d kills interrupted the writing of a segment", midWrite, tr.faults)
}

// awaitAMoment returns at a random point of indexing. Half of them are just as
// a file appears in the index or leaves it, which chance alone would rarely hit.
func (tr *trial) awaitAMoment() {
	deadline, changes := time.Now().Add(time.Duration(tr.IntN(400))*time.Millisecond), -1
	if tr.IntN(2) == 0 {
		deadline, changes = time.Now().Add(time.Second), 1+tr.IntN(3)
	}
	for last := tr.indexFiles(); changes != 0 && time.Now().Before(deadline); {
		if now := tr.indexFiles(); !slices.Equal(now, last) {
			last, changes = now, changes-1
		}
	}
}

// damages returns ways to damage a file, given its content.
func (tr *trial) damages() map[string]func(path string, data []byte) {
	patch := func(path string, at int, data []byte) {
		if file, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
			_, _ = file.WriteAt(data, int64(at))
			_ = file.Close()
		}
	}
	flip := func(path string, data []byte, at int) { patch(path, at, []byte{data[at] ^ 1<<tr.IntN(8)}) }
	return map[string]func(string, []byte){
		"flip a bit":    func(path string, data []byte) { flip(path, data, tr.IntN(len(data))) },
		"flip a header": func(path string, data []byte) { flip(path, data, tr.IntN(min(64, len(data)))) },
		"zero a range": func(path string, data []byte) {
			at := tr.IntN(len(data))
			patch(path, at, make([]byte, min(8192, len(data)-at)))
		},
		"zero, keeping the mtime": func(path string, data []byte) {
			if info, err := os.Stat(path); err == nil {
				patch(path, len(data)/4, make([]byte, len(data)-len(data)/4))
				_ = os.Chtimes(path, info.ModTime(), info.ModTime())
			}
		},
		"append":           func(path string, data []byte) { patch(path, len(data), data[:tr.IntN(len(data))]) },
		"truncate":         func(path string, data []byte) { _ = os.Truncate(path, int64(tr.IntN(len(data)))) },
		"empty":            func(path string, _ []byte) { _ = os.Truncate(path, 0) },
		"delete":           func(path string, _ []byte) { _ = os.Remove(path) },
		"make a directory": func(path string, _ []byte) { _, _ = os.Remove(path), os.MkdirAll(path+"/inner", 0o700) },
		"make a FIFO":      func(path string, _ []byte) { _, _ = os.Remove(path), syscall.Mkfifo(path, 0o600) },
	}
}

func TestDamagedIndexFilesLeaveNoWrongAnswer(t *testing.T) {
	tr := newTrial(t, 24)
	damages := tr.damages()
	seen := map[string][]byte{} // every segment so far, by path
	pick := func() string { return slices.Sorted(maps.Keys(seen))[tr.IntN(len(seen))] }
	damages["overwrite with another"] = func(path string, _ []byte) { _ = os.WriteFile(path, seen[pick()], 0o600) }
	damages["bring back old ones"] = func(string, []byte) {
		for range 4 {
			path := pick()
			if _, err := os.Lstat(path); err != nil {
				_ = os.WriteFile(path, seen[path], 0o600)
			}
		}
	}
	names := slices.Sorted(maps.Keys(damages))
	for fault := range tr.faults {
		name, running := names[fault/2%len(names)], fault%2 == 0
		if !running {
			tr.daemon.Stop()
		}
		var present []string
		for _, path := range tr.indexFiles() {
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
				continue
			}
			if data, _ := os.ReadFile(path); len(data) > 0 {
				present, seen[path] = append(present, path), data
			}
		}
		if len(present) > 0 {
			path := present[tr.IntN(len(present))]
			t.Logf("%s: %s, daemon running: %v", filepath.Base(path), name, running)
			damages[name](path, seen[path])
		}
		if !running {
			tr.edit([]int{0, 1, corpusFiles / 2}[tr.IntN(3)])
			tr.start()
		}
		tr.settle()
	}
}

func TestACacheDeletedInUse(t *testing.T) {
	tr := newTrial(t, 1)
	tr.Remove(tr.cache())
	tr.check()
	tr.edit(corpusFiles / 2)
	tr.settle()
	rtstest.Await(t, "the index to be stored again", func() bool { return len(tr.indexFiles()) > 0 })
	tr.daemon.Stop()
	tr.start()
	tr.settle()
}
