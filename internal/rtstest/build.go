package rtstest

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Module returns the root directory of the source tree.
func Module() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(filepath.Dir(filepath.Dir(file)))
}

// Bin returns the path of a command built from this source tree: "rtsd", "rts"
// or "rts-mcp". They lie side by side. GOFLAGS applies, so GOFLAGS=-race puts
// the commands under the race detector too.
func Bin(t testing.TB, name string) string {
	t.Helper()
	dir, err := binDir()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, name)
}

// binDir builds the commands into a directory named after their sources, so the
// test processes of all packages link them once between them.
var binDir = sync.OnceValues(func() (string, error) {
	sources, err := hashSources()
	if err != nil {
		return "", err
	}
	tree := sha256.Sum256([]byte(Module()))
	builds := filepath.Join(os.TempDir(), fmt.Sprintf("rts-test-%d-%x", os.Geteuid(), tree[:4]))
	if err := os.MkdirAll(builds, 0o755); err != nil {
		return "", err
	}
	lock, err := os.Open(builds)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}

	dir := filepath.Join(builds, sources)
	if os.Chtimes(dir, time.Time{}, time.Now()) == nil {
		return dir, nil
	}
	removeStale(builds)
	staging := filepath.Join(builds, "staging")
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-o", staging+"/", "./cmd/...")
	build.Dir, build.Env = Module(), startingEnv
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the commands: %w\n%s", err, output)
	}
	return dir, os.Rename(staging, dir)
})

// startingEnv is the environment before any test changed it, with Go's caches in it.
var startingEnv = os.Environ()

// hashSources also shows `go test` which files a cached result depends on.
func hashSources() (string, error) {
	hash := sha256.New()
	fmt.Fprintln(hash, runtime.Version(), os.Getenv("GOFLAGS"))
	err := filepath.WalkDir(Module(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := entry.Name()
		if entry.IsDir() && path != Module() && (name[0] == '.' || name == "testdata" || name == "bench" || name == "node_modules") {
			return fs.SkipDir
		}
		switch filepath.Ext(name) {
		case ".go", ".s", ".c", ".h", ".scm", ".txt", ".mod":
			if strings.HasSuffix(name, "_test.go") || entry.IsDir() {
				return nil
			}
			text, err := os.ReadFile(path)
			fmt.Fprintf(hash, "%s %d\n%s", path, len(text), text)
			return err
		}
		return nil
	})
	return fmt.Sprintf("%x", hash.Sum(nil)[:8]), err
}

// removeStale removes the builds that no test process has asked for lately.
func removeStale(builds string) {
	entries, _ := os.ReadDir(builds)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 20*time.Minute {
			os.RemoveAll(filepath.Join(builds, entry.Name()))
		}
	}
}
