package segment

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 100) }

func TestOnlyAnUndamagedSegmentOpens(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "s")
	rapid.Check(t, func(t *rapid.T) {
		sections := rapid.SliceOfN(rapid.SliceOfN(rapid.Byte(), 0, 2000), 0, 4).Draw(t, "sections")
		s, err := Write(dir, "s", 7, sections...)
		if err != nil {
			t.Fatal(err)
		}
		defer s.Release()
		if !slices.EqualFunc(s.Sections, sections, bytes.Equal) || !s.Intact() {
			t.Fatalf("read back %v", s.Sections)
		}
		if _, err := Open(dir, "s", 8); !errors.Is(err, ErrInvalid) {
			t.Fatalf("another version: %v", err)
		}
		data := bytes.Clone(s.data)
		if err := os.WriteFile(path+"2", data, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(dir, "s2", 7); !errors.Is(err, ErrInvalid) {
			t.Fatalf("under another name: %v", err)
		}
		at := rapid.IntRange(0, len(data)-1).Draw(t, "at")
		truncate := rapid.Bool().Draw(t, "truncate")
		if data[at] ^= rapid.ByteMin(1).Draw(t, "flip"); truncate {
			data = data[:at]
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(dir, "s", 7); err == nil || truncate && s.Intact() {
			t.Fatal("the damage went unnoticed")
		}
	})
}

func TestASegmentThatCannotBeStoredStaysInMemory(t *testing.T) {
	s, err := Write(filepath.Join(os.DevNull, "dir"), "s", 1, []byte("one"), Bytes([]uint64{2}))
	if err == nil || string(s.Sections[0]) != "one" || Slice[uint64](s.Sections[1])[0] != 2 || !s.Intact() {
		t.Errorf("got %v, %v", s.Sections, err)
	}
	s.Remove()
	s.Release()
}
