package rundir

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// private gives the test an environment of its own, under the directory returned.
func private(t *testing.T) string {
	base, err := os.MkdirTemp("/tmp", "rts") //nolint:usetesting // t.TempDir is too long for a socket
	if err == nil {
		base, err = filepath.EvalSymlinks(base)
	}
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(base) })
	for name, dir := range map[string]string{"HOME": "home", "XDG_RUNTIME_DIR": "run", "XDG_CACHE_HOME": "cache", "TMPDIR": "tmp"} {
		must(t, os.Mkdir(filepath.Join(base, dir), 0o700))
		t.Setenv(name, filepath.Join(base, dir))
	}
	return base
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func giveAway(t *testing.T, path string) {
	if os.Lchown(path, 54321, 54321) != nil {
		t.Skip("only root can make another user's file")
	}
}

func pathsFor(t *testing.T, root string) Paths {
	t.Helper()
	paths, err := For(root)
	must(t, err)
	return paths
}

func TestRoot(t *testing.T) {
	base := private(t)
	for _, dir := range []string{"repo/.git", "repo/a/b", "plain/sub"} {
		must(t, os.MkdirAll(filepath.Join(base, dir), 0o755))
	}
	must(t, os.Symlink("repo/a/b", base+"/link"))
	must(t, os.WriteFile(base+"/file", nil, 0o644))
	for _, c := range []struct{ cwd, named, want string }{
		{"repo/a/b", "", "repo"},
		{"link", "", "repo"},
		{"plain/sub", "", "plain/sub"},
		{"repo", "../plain", "plain"},
		{"plain", "../link", "repo/a/b"},
		{"link", "..", "repo/a"},
		{"home", ".", "home"},
		{"home", "", "--workspace DIR"},
		{"../..", "", "--workspace DIR"},
		{"", "file", "not a directory"},
		{"", "missing", "no such file"},
	} {
		t.Chdir(filepath.Join("/tmp", filepath.Base(base), c.cwd))
		got, err := Root(c.named)
		if got != filepath.Join(base, c.want) && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("in %s, Root(%q) = %q, %v; want %s", c.cwd, c.named, got, err, c.want)
		}
	}
}

func TestAnotherUserCannotWidenTheRoot(t *testing.T) {
	base := private(t)
	for _, dir := range []string{"shared/.git", "shared/mine", "mounted/.git", "mounted/sub"} {
		must(t, os.MkdirAll(filepath.Join(base, dir), 0o755))
	}
	must(t, os.Chmod(base+"/shared", os.ModeSticky|0o777))
	giveAway(t, base+"/shared/.git")
	giveAway(t, base+"/mounted/.git")
	for dir, want := range map[string]string{"/shared/mine": "/shared/mine", "/mounted/sub": "/mounted"} {
		if got, err := RootAbove(base + dir); got != base+want {
			t.Errorf("RootAbove(%s) = %q, %v; want %s", dir, got, err, want)
		}
	}
}

func TestSocketIsAlwaysInAPrivateDirectory(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(t *testing.T, base string)
		under   string
	}{
		"usual":    {func(*testing.T, string) {}, "run"},
		"unset":    {func(t *testing.T, _ string) { t.Setenv("XDG_RUNTIME_DIR", "") }, "tmp"},
		"too long": {func(t *testing.T, base string) { t.Setenv("XDG_RUNTIME_DIR", base+"/"+strings.Repeat("x", 90)) }, "tmp"},
		"open":     {func(t *testing.T, base string) { must(t, os.Mkdir(base+"/run/rts", 0o755)) }, "run"},
		"symlink":  {func(t *testing.T, base string) { must(t, os.Symlink(base+"/home", base+"/run/rts")) }, "tmp"},
		"foreign": {func(t *testing.T, base string) {
			must(t, os.Mkdir(base+"/run/rts", 0o700))
			giveAway(t, base+"/run/rts")
		}, "tmp"},
	} {
		t.Run(name, func(t *testing.T) {
			base := private(t)
			c.prepare(t, base)
			dir := filepath.Dir(pathsFor(t, "/ws").Socket)
			info, err := os.Lstat(dir)
			must(t, err)
			if filepath.Dir(dir) != filepath.Join(base, c.under) || info.Mode() != os.ModeDir|0o700 {
				t.Errorf("the socket is in %s (%v), want a private directory under %s", dir, info.Mode(), c.under)
			}
		})
	}
}

func TestCacheIsAlwaysInAPrivateDirectory(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(t *testing.T, usual, elsewhere string)
		under   string
	}{
		"usual":     {func(*testing.T, string, string) {}, ""},
		"open":      {func(t *testing.T, usual, _ string) { must(t, os.Mkdir(usual, 0o755)) }, ""},
		"moved":     {func(t *testing.T, usual, elsewhere string) { must(t, os.Symlink(elsewhere, usual)) }, "disk"},
		"foreign":   {func(t *testing.T, usual, _ string) { must(t, os.Mkdir(usual, 0o777)); giveAway(t, usual) }, "tmp"},
		"misguided": {func(t *testing.T, usual, elsewhere string) { must(t, os.Symlink(elsewhere, usual)); giveAway(t, usual) }, "tmp"},
	} {
		t.Run(name, func(t *testing.T) {
			base := private(t)
			want, err := os.UserCacheDir()
			must(t, errors.Join(err, os.MkdirAll(want, 0o700), os.MkdirAll(base+"/disk/caches", 0o755)))
			c.prepare(t, want+"/rts", base+"/disk/caches")
			if c.under != "" {
				want = filepath.Join(base, c.under)
			}
			dir := filepath.Dir(pathsFor(t, "/ws").Cache)
			info, err := os.Lstat(dir)
			must(t, err)
			if filepath.Dir(dir) != want || info.Mode() != os.ModeDir|0o700 || !isOwn(info) {
				t.Errorf("the cache is in %s (%v), want a private directory under %s", dir, info.Mode(), want)
			}
		})
	}
}

func serve(t *testing.T, paths Paths) *Claim {
	claim, err := paths.Claim(7)
	must(t, err)
	listener, err := net.Listen("unix", paths.Socket)
	must(t, err)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	t.Cleanup(func() { listener.Close(); claim.Release() })
	return claim
}

// A killed daemon's child keeps the locks and the socket for a moment, and accepts nothing.
func TestClaimOutwaitsADyingHolder(t *testing.T) {
	private(t)
	paths := pathsFor(t, "/ws")
	dying, err := paths.Claim(1)
	must(t, err)
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: paths.Socket})
	must(t, err)
	socket, err := listener.File()
	must(t, err)
	go func() {
		// Die once the claimant's connection is in the backlog.
		waiting := []unix.PollFd{{Fd: int32(socket.Fd()), Events: unix.POLLIN}}
		for waiting[0].Revents == 0 {
			_, _ = unix.Poll(waiting, -1)
		}
		socket.Close()
		listener.Close()
		dying.Release()
	}()
	claim, err := paths.Claim(2)
	must(t, err)
	claim.Release()
}

func TestClaimHoldsAcrossEnvironments(t *testing.T) {
	for _, differing := range []string{"XDG_RUNTIME_DIR", "XDG_CACHE_HOME"} {
		t.Run(differing, func(t *testing.T) {
			base := private(t)
			first := pathsFor(t, "/ws")
			serve(t, first)
			t.Setenv(differing, base+"/other")
			second := pathsFor(t, "/ws")
			if _, err := second.Claim(7); !errors.Is(err, ErrRunning) {
				t.Errorf("a second claim gives %v", err)
			}
			conn, record, err := second.Dial()
			must(t, err)
			conn.Close()
			if want := (Record{Build: 7, Socket: first.Socket, Root: "/ws"}); record != want {
				t.Errorf("found %+v, want %+v", record, want)
			}
		})
	}
}

func TestRenew(t *testing.T) {
	base := private(t)
	paths := pathsFor(t, "/ws")
	claim := serve(t, paths)
	must(t, os.RemoveAll(base+"/cache"))
	if !claim.Renew() || readRecord(paths.cacheLock()).Socket != paths.Socket {
		t.Error("a deleted cache does not get its lock back")
	}
	must(t, os.Remove(paths.Socket))
	if claim.Renew() {
		t.Error("the claim stands without a socket")
	}
}

func TestPruneRemovesOnlyAbandonedCaches(t *testing.T) {
	base := private(t)
	longAgo := time.Now().Add(-Unused - time.Hour)
	caches := make(map[string]Paths)
	for _, name := range []string{"recent", "gone", "old", "old but held"} {
		paths := pathsFor(t, filepath.Join(base, name))
		caches[name] = paths
		claim, err := paths.Claim(1)
		must(t, err)
		if name == "old but held" {
			defer claim.Release()
		} else {
			claim.Release()
		}
		if name != "gone" {
			must(t, os.Mkdir(paths.Root, 0o755))
		}
		if strings.HasPrefix(name, "old") {
			must(t, os.Chtimes(paths.cacheLock(), longAgo, longAgo))
		}
	}
	must(t, pathsFor(t, base).Prune())
	for name, kept := range map[string]bool{"recent": true, "gone": false, "old": false, "old but held": true} {
		if _, err := os.Stat(caches[name].Cache); (err == nil) != kept {
			t.Errorf("%s: kept = %v", name, err == nil)
		}
	}
}
