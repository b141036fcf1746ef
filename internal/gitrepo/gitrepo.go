// Package gitrepo reads the few things in a git repository that decide which
// files git sees: where its index and exclude files are, and what the index
// lists. It never runs git, which would run commands that the repository
// configures, and it trusts nothing that it reads.
//
// It does not know what is in the working tree.
package gitrepo

import (
	"crypto/sha1"
	"crypto/sha256"
	"os"
	"path/filepath"
	"strings"
)

// A ReadFunc returns the content of the file at an absolute path, or nil. Every
// file that Open's result depends on is asked for, whether or not it exists.
type ReadFunc func(path string) []byte

// A Repository says where a working tree's settings are. Paths are absolute.
type Repository struct {
	Index      string
	HashSize   int       // of an object id, in bytes
	IgnoreCase bool      // core.ignoreCase
	Excludes   [2]string // core.excludesFile, then info/exclude, which outranks it
}

// Open reports whether the directory top is the top of a working tree: an
// ordinary one, a linked one or a submodule's.
func Open(top string, read ReadFunc) (Repository, bool) {
	gitDir := resolve(top, ".git")
	if target, ok := strings.CutPrefix(firstLine(read(gitDir)), "gitdir: "); ok {
		gitDir = resolve(top, target)
	}
	head := firstLine(read(gitDir + "/HEAD"))
	if head == "" {
		return Repository{}, false
	}
	common := gitDir
	if target := firstLine(read(gitDir + "/commondir")); target != "" {
		common = resolve(gitDir, target)
	}

	c := config{read: read, gitDir: gitDir, head: head, excludesFile: userFile("ignore")}
	for _, path := range userConfigs() {
		c.load(path, 0)
	}
	c.load(common+"/config", 0)
	if c.perWorktree {
		c.load(gitDir+"/config.worktree", 0)
	}

	repo := Repository{Index: gitDir + "/index", HashSize: sha1.Size, IgnoreCase: c.ignoreCase}
	if c.sha256 {
		repo.HashSize = sha256.Size
	}
	if c.excludesFile != "" {
		repo.Excludes[0] = resolve(top, expandHome(c.excludesFile))
	}
	repo.Excludes[1] = common + "/info/exclude"
	return repo, true
}

// userConfigs lists the configuration files that apply to every repository,
// weakest first.
func userConfigs() []string {
	var paths []string
	if skip := os.Getenv("GIT_CONFIG_NOSYSTEM"); skip == "" || !isTrue(skip) {
		system, ok := os.LookupEnv("GIT_CONFIG_SYSTEM")
		if !ok {
			system = "/etc/gitconfig"
		}
		paths = append(paths, system)
	}
	if global, ok := os.LookupEnv("GIT_CONFIG_GLOBAL"); ok {
		return append(paths, global)
	}
	return append(paths, userFile("config"), expandHome("~/.gitconfig"))
}

func userFile(name string) string {
	if home := ConfigHome(); home != "" {
		return home + "/git/" + name
	}
	return ""
}

// ConfigHome returns $XDG_CONFIG_HOME or its default, which git uses on every
// system. It is "" for a user without a home.
func ConfigHome() string {
	for _, dir := range []string{os.Getenv("XDG_CONFIG_HOME"), expandHome("~/.config")} {
		if filepath.IsAbs(dir) {
			return dir
		}
	}
	return ""
}

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return home + path[1:]
	}
	return path
}

// resolve leaves ".." in place, since only the file system knows what it means
// after a symbolic link.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return strings.TrimSuffix(dir, "/") + "/" + path
}

func firstLine(text []byte) string {
	line, _, _ := strings.Cut(string(text), "\n")
	return strings.TrimSuffix(line, "\r")
}
