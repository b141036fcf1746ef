package e2e

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// onSmallCache restarts the daemon with an empty cache on a file system of its own.
func (tr *trial) onSmallCache() {
	tr.daemon.Stop()
	if err := unix.Mount("tmpfs", tr.cache(), "tmpfs", 0, "size=8m,mode=700"); err != nil {
		tr.t.Skip("cannot mount a tmpfs:", err)
	}
	tr.t.Cleanup(func() { _ = unix.Unmount(tr.cache(), unix.MNT_DETACH) })
	tr.start()
	tr.settle()
}

func TestACacheThatFillsUp(t *testing.T) {
	tr := newTrial(t, 1)
	tr.onSmallCache()
	fill := func(name string) {
		if os.WriteFile(tr.cache()+"/"+name, make([]byte, 8<<20), 0o600) == nil {
			t.Fatal("the cache is not full")
		}
	}
	fill("in use")
	tr.edit(corpusFiles / 2)
	tr.settle()
	tr.daemon.Stop()
	tr.Remove(tr.cache() + "/rts")
	fill("from the start")
	tr.start()
	tr.settle()
}

func TestAReadOnlyCache(t *testing.T) {
	tr := newTrial(t, 1)
	tr.onSmallCache()
	tr.daemon.Stop()
	tr.must(unix.Mount("", tr.cache(), "", unix.MS_REMOUNT|unix.MS_RDONLY, ""))
	tr.edit(3)
	tr.start()
	tr.settle()
	tr.edit(corpusFiles / 2)
	tr.settle()
}
