package rundir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// ErrNoWorkspace is the refusal to take / or the home directory for a workspace
// that nobody named.
var ErrNoWorkspace = errors.New("run rts inside a project, or name one with --workspace DIR")

// Root returns the canonical root for a --workspace value, or for the working
// directory if that is empty.
func Root(named string) (string, error) {
	if named == "" {
		return RootAbove(".")
	}
	return canonical(named)
}

// RootAbove returns the repository that encloses dir, or else dir itself, unless
// that is / or the home directory.
func RootAbove(dir string) (string, error) {
	root, err := canonical(dir)
	if err != nil {
		return "", err
	}
	for above := root; above != "/"; above = filepath.Dir(above) {
		if isRepository(above) {
			root = above
			break
		}
	}
	if root == "/" || isHome(root) {
		return "", fmt.Errorf("%q is not taken for a workspace unless it is named: %w", root, ErrNoWorkspace)
	}
	return root, nil
}

// isRepository disregards a .git that a third user has put in a shared
// directory, such as /tmp, which would make all of that the workspace.
func isRepository(dir string) bool {
	git, err := os.Lstat(filepath.Join(dir, ".git"))
	if err != nil || isOwn(git) {
		return err == nil
	}
	info, err := os.Lstat(dir)
	return err == nil && (info.Mode()&os.ModeSticky == 0 || owner(info) == owner(git))
}

func canonical(dir string) (string, error) {
	path := dir
	if !filepath.IsAbs(dir) {
		cwd, err := os.Getwd()
		if err != nil {
			return "", fmt.Errorf("finding the working directory: %w", err)
		}
		path = cwd + "/" + dir // not cleaned, so that .. applies after symlinks
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", fmt.Errorf("workspace %q: %w", dir, err)
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return "", fmt.Errorf("workspace %q is not a directory", dir)
	}
	return path, nil
}

func isHome(dir string) bool {
	home, homeErr := os.Stat(os.Getenv("HOME"))
	info, err := os.Stat(dir)
	return homeErr == nil && err == nil && os.SameFile(home, info)
}
