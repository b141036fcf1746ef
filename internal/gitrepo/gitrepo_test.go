package gitrepo

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"rts/internal/testenv"
)

func git(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.Command(testenv.Tool(t, "git"), args...)
	cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %q: %v", args, err)
	}
	return string(out)
}

func TestSettingsAreReadAsGitReadsThem(t *testing.T) {
	const text = "\ufeff# comment\r\n[Core]\r\n\tExcludesFile = ~/a b  ; comment\r\n  flag\n" +
		`[includeIf "gitdir:~/x]#/"] path = " quoted\t\"#" tail\` + "\n more\n[a] # comment\nempty =\nlast=1"
	t.Chdir(t.TempDir())
	if err := os.WriteFile("config", []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for s := range settings(text) {
		got.WriteString(strings.Replace(s.section+"."+s.subsection+"."+s.name, "..", ".", 1) + "=" + s.value + "\n")
	}
	if want := strings.Replace(git(t, "config", "-f", "config", "--list"), "flag\n", "flag=true\n", 1); got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}

func TestIncludesEnd(t *testing.T) {
	reads := 0
	repo, ok := Open("/top", func(string) []byte {
		reads++
		return []byte("[core]excludesFile=rules\n[include]\n" + strings.Repeat("path=again\n", 50))
	})
	if !ok || repo.Excludes[0] != "/top/rules" || reads > 2*maxConfigFiles {
		t.Errorf("%+v, %v after %d reads", repo, ok, reads)
	}
}

// zeros is a sparse file that starts with a header.
type zeros []byte

func (header zeros) ReadAt(p []byte, offset int64) (int, error) {
	clear(p)
	copy(p, header[min(offset, int64(len(header))):])
	return len(p), nil
}

func TestAnEndlessIndexIsRefused(t *testing.T) {
	for _, c := range []struct {
		entries uint32
		size    int64
	}{{1, 1 << 50}, {maxEntries + 1, 12 + 64*(maxEntries+1) + 20}} {
		header := binary.BigEndian.AppendUint32([]byte("DIRC\x00\x00\x00\x02"), c.entries)
		if err := ReadIndex(io.NewSectionReader(zeros(header), 0, c.size), 20, nil, func(Entry) {}); !errors.Is(err, ErrBadIndex) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestADamagedIndexIsRefusedOrRead(t *testing.T) {
	t.Chdir(t.TempDir())
	git(t, "init")
	want := []string{"a", "ab", "b"}
	for _, path := range want {
		git(t, "update-index", "--add", "--cacheinfo", "100644,"+strings.Repeat("1", 40)+","+path)
	}
	read := func(index []byte) (paths []string, err error) {
		open := func(string) (*io.SectionReader, error) { return nil, os.ErrNotExist }
		err = ReadIndex(io.NewSectionReader(bytes.NewReader(index), 0, int64(len(index))), 20, open, func(e Entry) {
			paths = append(paths, string(e.Path))
		})
		return paths, err
	}
	for _, version := range []string{"2", "4"} {
		git(t, "update-index", "--index-version", version)
		index, _ := os.ReadFile(".git/index")
		if got, err := read(index); err != nil || !slices.Equal(got, want) {
			t.Errorf("version %s: %q, %v", version, got, err)
		}
		for i := range index {
			if _, err := read(index[:i]); !errors.Is(err, ErrBadIndex) {
				t.Errorf("version %s cut at %d: %v", version, i, err)
			}
			damaged := bytes.Clone(index)
			damaged[i] ^= 0xff
			if got, err := read(damaged); err != nil && !errors.Is(err, ErrBadIndex) || len(got) > len(want) {
				t.Errorf("version %s damaged at %d: %q, %v", version, i, got, err)
			}
		}
	}
}
