package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// bothWays runs a test with the kernel's path resolution, where there is one, and
// with ours. The working directory is the root, which holds d/f; ../out/f is a
// file outside it.
func bothWays(t *testing.T, test func(t *testing.T, root *Root)) {
	for name, stepwise := range map[string]bool{"default": false, "stepwise": true} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			must(t, os.MkdirAll("root/d", 0o755), os.Mkdir("out", 0o755),
				os.WriteFile("root/d/f", []byte("inside"), 0o644), os.WriteFile("out/f", []byte("outside"), 0o644))
			root, err := OpenRoot("root")
			must(t, err)
			defer root.Close()
			t.Chdir(root.Path())
			root.openat2 = root.openat2 && !stepwise
			test(t, root)
		})
	}
}

func read(root *Root, path string) (string, error) {
	file, err := root.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := file.ReadAll(nil)
	return string(text), err
}

func TestOpenIsConfined(t *testing.T) {
	bothWays(t, func(t *testing.T, root *Root) {
		must(t, os.Symlink("../out", "out"), os.Symlink("d", "in"), os.Symlink("d/f", "link"), os.Symlink("../../out/f", "d/link"),
			unix.Mkfifo("fifo", 0o644), os.WriteFile("caf\xe9", []byte("inside"), 0o644))
		for _, path := range []string{"d/f", "caf\xe9"} {
			if text, err := read(root, path); text != "inside" {
				t.Errorf("%q: %q, %v", path, text, err)
			}
		}
		for _, path := range []string{
			"", ".", "d", "d/", "d//f", "./d/f", "d/../d/f", "../out/f", filepath.Join(root.Path(), "d/f"), "d/f\x00",
			"out/f", "in/f", "link", "d/link", "fifo", "fifo/f", "d/f/g",
		} {
			if text, err := read(root, path); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%q: %q, %v", path, text, err)
			}
		}
		for _, path := range []string{"..", "out", "in", "fifo"} {
			if _, err := root.OpenDir(path); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("directory %q: %v", path, err)
			}
		}
	})
}

func TestADeviceIsNotRead(t *testing.T) {
	bothWays(t, func(t *testing.T, root *Root) {
		if err := unix.Mknod("zero", unix.S_IFCHR|0o644, int(unix.Mkdev(1, 5))); err != nil {
			t.Skip("cannot make a device:", err)
		}
		if _, err := read(root, "zero"); !errors.Is(err, ErrNotRegular) && !errors.Is(err, fs.ErrPermission) {
			t.Error(err)
		}
	})
}

func TestReadsRacedAgainstSymlinkSwapsStayInside(t *testing.T) {
	bothWays(t, func(t *testing.T, root *Root) {
		must(t, os.Symlink("../out", "dirlink"), os.Symlink("../../out/f", "d/filelink"))
		var stop atomic.Bool
		var swapper sync.WaitGroup
		defer swapper.Wait()
		defer stop.Store(true)
		swapper.Go(func() {
			for !stop.Load() {
				for _, pair := range [][2]string{{"d", "dirlink"}, {"d/f", "d/filelink"}} {
					path, link := pair[0], pair[1]
					_, _ = unix.Rename(path, "aside"), unix.Rename(link, path)
					_, _ = unix.Rename(path, link), unix.Rename("aside", path)
				}
			}
		})
		inside, links := 0, 0
		for reads := 0; reads < 100_000 || inside == 0 || links == 0; reads++ {
			switch text, err := read(root, "d/f"); {
			case errors.Is(err, ErrNotBeneath):
				links++
			case text == "inside":
				inside++
			case err == nil:
				t.Fatalf("read %q", text)
			}
		}
		t.Logf("%d reads succeeded and %d met a link", inside, links)
	})
}

func TestReadsFollowTheFilesLength(t *testing.T) {
	bothWays(t, func(t *testing.T, root *Root) {
		file, err := root.Open("d/f")
		must(t, err)
		defer file.Close()
		if n, err := file.ReadAt(make([]byte, 4), 4); n != 2 || !errors.Is(err, io.EOF) {
			t.Errorf("ReadAt past the end: %d, %v", n, err)
		}
		for _, want := range []string{"in", strings.Repeat("grown", 1000), ""} {
			must(t, os.WriteFile("d/f", []byte(want), 0o644))
			if got, err := file.ReadAll([]byte("old")); string(got) != want || err != nil {
				t.Errorf("ReadAll: %d bytes, %v; want %d", len(got), err, len(want))
			}
		}
		must(t, os.Truncate("d/f", MaxFileSize+1))
		if _, err := read(root, "d/f"); !errors.Is(err, ErrTooLarge) {
			t.Errorf("a file over the limit: %v", err)
		}
	})
}

func TestCarriageReturnsAreDroppedAsByAReplace(t *testing.T) {
	for n := range 3 * 3 * 3 * 3 * 3 * 3 * 3 {
		text := strings.NewReplacer("0", "\r", "1", "\n").Replace(strconv.FormatInt(int64(n), 3))
		if got, want := string(dropCarriageReturns([]byte(text))), strings.ReplaceAll(text, "\r\n", "\n"); got != want {
			t.Fatalf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestDecode(t *testing.T) {
	type result struct {
		text                     string
		verbatim, masked, binary bool
	}
	for _, c := range []struct {
		path, raw string
		want      result
	}{
		{"a", "", result{verbatim: true}},
		{"a", "d\xe9j\xe0\r x\n", result{text: "d\xe9j\xe0\r x\n", verbatim: true}},
		{"a", "\xffno mark", result{text: "\xffno mark", verbatim: true}},
		{"a", "\r\na\r\r\nb\nc\r\n\r", result{text: "\na\r\nb\nc\n\r"}},
		{"a", "\xef\xbb\xbfa\xe9\r\n", result{text: "a\xe9\n"}},
		{"a", "\xef\xbb\xbf", result{}},
		{"a", "\xff\xfe\x3e\x04\r\x00\n\x00", result{text: "о\n"}},
		{"a", "\xfe\xff\x04\x3e\x00\r\x00\n\x00", result{text: "о\n\ufffd"}},
		{"a.bin", "a\x00b", result{binary: true}},
		{"a.ts", "a\x00b", result{text: "a\x00b", verbatim: true}},
		{"a", "AKIA" + "0123456789ABCDEF\n", result{text: "AKIA[MASKED]########\n", masked: true}},
	} {
		text := Decode(c.path, []byte(c.raw))
		if got := (result{string(text.Bytes), text.Verbatim, text.Masked, text.Binary}); got != c.want {
			t.Errorf("Decode(%q, %q) = %#v", c.path, c.raw, got)
		}
	}
}
