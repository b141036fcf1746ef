package fileset

import (
	"bytes"
	"hash/maphash"

	"rts/internal/gitrepo"
)

// The ways in which a path can be tracked.
const (
	trackedFile      = iota + 1
	trackedDir       // holds a tracked file or submodule
	trackedSubmodule // its own repository decides what counts in it
)

// maxTracked bounds a set to 64 MiB. A path adds each directory above it, so the
// number of an index's entries does not.
const maxTracked = 6_000_000

// A trackedSet holds an index's paths as keyed 62-bit hashes, in an
// open-addressed table: some 16 bytes a path, and nothing from an index that
// could be taken for a file name. A collision, which the random key leaves to
// chance, would add one ignored file to the set.
type trackedSet struct {
	seed     maphash.Seed
	fold     bool
	slots    []uint64 // a power of two of them; 0 is free
	count    int
	lastDir  []byte      // whose ancestors have been added
	previous *trackedSet // while the set is being filled
}

func newTrackedSet(fold bool) *trackedSet {
	return &trackedSet{seed: maphash.MakeSeed(), fold: fold, slots: make([]uint64, 256)}
}

// successor returns an empty set whose add reports the paths that s lacks.
func (s *trackedSet) successor() *trackedSet {
	return &trackedSet{seed: s.seed, fold: s.fold, slots: make([]uint64, len(s.slots)), previous: s}
}

func (s *trackedSet) key(path []byte, kind uint64) uint64 {
	if s.fold {
		path = bytes.ToLower(path)
	}
	return maphash.Bytes(s.seed, path)<<2 | kind
}

// slot returns where key is, or where it belongs.
func (s *trackedSet) slot(key uint64) *uint64 {
	for i := key >> 2; ; i++ {
		if slot := &s.slots[i&uint64(len(s.slots)-1)]; *slot == key || *slot == 0 {
			return slot
		}
	}
}

func (s *trackedSet) has(path string, kind uint64) bool {
	return *s.slot(s.key([]byte(path), kind)) != 0
}

func (s *trackedSet) full() bool { return s.count >= maxTracked }

// add records an entry and its directories, and reports whether it is new.
func (s *trackedSet) add(entry gitrepo.Entry) bool {
	if s.full() {
		return false
	}
	if dir := entry.Path[:bytes.LastIndexByte(entry.Path, '/')+1]; !bytes.Equal(dir, s.lastDir) {
		s.lastDir = append(s.lastDir[:0], dir...)
		for end := len(dir) - 1; end > 0 && s.insert(s.key(dir[:end], trackedDir)); {
			end = bytes.LastIndexByte(dir[:end], '/')
		}
	}
	key := s.key(entry.Path, trackedFile)
	if entry.Submodule {
		key = s.key(entry.Path, trackedSubmodule)
	}
	return s.insert(key) && (s.previous == nil || *s.previous.slot(key) == 0)
}

func (s *trackedSet) insert(key uint64) bool {
	slot := s.slot(key)
	if *slot != 0 {
		return false
	}
	*slot = key
	if s.count++; s.count > len(s.slots)/4*3 {
		old := s.slots
		s.slots = make([]uint64, 2*len(old))
		for _, key := range old {
			if key != 0 {
				*s.slot(key) = key
			}
		}
	}
	return true
}
