package parse

import (
	"flag"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"rts/internal/lang"
)

var (
	benchTree  = flag.String("tree", filepath.Join(build.Default.GOROOT, "src"), "directory that BenchmarkFacts parses")
	benchEvery = flag.Int("every", 10, "BenchmarkFacts parses one in so many files")
)

func BenchmarkFacts(b *testing.B) {
	type file struct {
		id   lang.ID
		path string
		text []byte
	}
	var files []file
	var size, seen int
	err := filepath.WalkDir(*benchTree, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !lang.ByPath(path).Parsed() {
			return err
		}
		if seen++; seen%*benchEvery != 0 {
			return nil
		}
		text, err := os.ReadFile(path)
		if len(text) <= 4<<20 {
			files, size = append(files, file{lang.Detect(path, text), path, text}), size+len(text)
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	p := New()
	defer p.Close()
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, f := range files {
			if _, err := p.Facts(f.id, f.path, f.text); err != nil {
				b.Fatal(err)
			}
		}
	}
}
