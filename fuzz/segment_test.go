package fuzz

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"rts/internal/segment"
)

// FuzzSegment opens any bytes as a segment. As they are, they must be refused or
// be the segment that was written. With their checksum put right, which takes
// them past the first guard, whatever is accepted must lie within the file.
func FuzzSegment(f *testing.F) {
	const name, version, checksumAt, checkedFrom = "segment", 7, 8, 16
	dir := f.TempDir()
	sections := [][]byte{[]byte("first"), {}, bytes.Repeat([]byte{0xAB}, 16)}
	written, err := segment.Write(dir, name, version, sections...)
	if err != nil {
		f.Fatal(err)
	}
	written.Release()
	whole, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range [][]byte{whole, whole[:len(whole)-8], whole[:32], whole[:9], append(slices.Clone(whole), 0), {}} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, file []byte, seal bool) {
		file = slices.Clone(file)
		if seal && len(file) >= checkedFrom {
			binary.NativeEndian.PutUint64(file[checksumAt:], xxh3.HashSeed(file[checkedFrom:], xxh3.HashString(name)))
		}
		if err := os.WriteFile(filepath.Join(dir, name), file, 0o600); err != nil {
			t.Fatal(err)
		}
		s, err := segment.Open(dir, name, version)
		if err != nil {
			if bytes.Equal(file, whole) {
				t.Fatal(err)
			}
			return
		}
		defer s.Release()
		if !seal && !slices.EqualFunc(s.Sections, sections, bytes.Equal) {
			t.Fatalf("a damaged segment is read as %q", s.Sections)
		}
		for _, section := range s.Sections {
			if !bytes.Contains(file, section) {
				t.Fatalf("section %q is not in the file", section)
			}
		}
	})
}
