package rundir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Unused is how long a cache outlives the last daemon that held it.
const Unused = 30 * 24 * time.Hour

// Prune removes the caches of other workspaces whose root is gone or that have
// long been unused. One that a daemon holds is left alone.
func (p Paths) Prune() error {
	caches := filepath.Dir(p.Cache)
	entries, err := os.ReadDir(caches)
	errs := []error{err}
	for _, entry := range entries {
		other := Paths{Cache: filepath.Join(caches, entry.Name())}
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), "ws-") || other.Cache == p.Cache || !other.abandoned() {
			continue
		}
		if file, err := lock(other.cacheLock()); err == nil {
			errs = append(errs, os.RemoveAll(other.Cache))
			file.Close()
		}
	}
	return errors.Join(errs...)
}

func (p Paths) abandoned() bool {
	if root := readRecord(p.cacheLock()).Root; root != "" {
		if _, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) {
			return true
		}
	}
	info, err := os.Stat(p.cacheLock())
	if err != nil {
		info, err = os.Stat(p.Cache)
	}
	return err == nil && time.Since(info.ModTime()) > Unused
}
