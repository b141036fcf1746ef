// Package lab sets up what the benchmarks share: corpora and peers from package
// registries, the commands built from this tree, and a daemon to call. All of it
// lives in one directory outside the repository, and is fetched only once.
package lab

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Lab is the directory that holds corpora, peers and caches.
type Lab struct{ Dir string }

// Flag returns the lab that the -dir flag names, once flags are parsed.
func Flag() *Lab {
	cache, _ := os.UserCacheDir()
	l := new(Lab)
	flag.StringVar(&l.Dir, "dir", filepath.Join(cache, "rts-bench"), "absolute `directory` for corpora, peers and indexes")
	return l
}

// Path returns a path in the lab.
func (l *Lab) Path(names ...string) string { return filepath.Join(l.Dir, filepath.Join(names...)) }

// Output runs a command in dir and returns what it prints.
func Output(dir string, command ...string) ([]byte, error) {
	cmd := exec.Command(command[0], command[1:]...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, &stderr)
	}
	return out, err
}

func run(dir string, commands ...[]string) error {
	for _, command := range commands {
		if _, err := Output(dir, command...); err != nil {
			return err
		}
	}
	return nil
}

// Once returns the lab's directory of that name. If there is none yet, fill is
// given an empty one, which is kept only if it succeeds.
func (l *Lab) Once(name string, fill func(dir string) error) (string, error) {
	dir := l.Path(name)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	log.Printf("preparing %s", name)
	partial := dir + ".partial"
	if err := errors.Join(os.RemoveAll(partial), os.MkdirAll(partial, 0o755)); err != nil {
		return "", err
	}
	if err := fill(partial); err != nil {
		return "", err
	}
	return dir, os.Rename(partial, dir)
}

// unpack unpacks a Debian package in dir, without installing it.
func unpack(dir, name string) error {
	if err := run(dir, []string{"apt-get", "download", name}); err != nil {
		return err
	}
	archives, _ := filepath.Glob(filepath.Join(dir, "*.deb"))
	for _, archive := range archives {
		if err := errors.Join(run(dir, []string{"dpkg-deb", "-x", archive, "."}), os.Remove(archive)); err != nil {
			return err
		}
	}
	return nil
}

// Debian returns a directory with the files of a Debian package.
func (l *Lab) Debian(name string) (string, error) {
	return l.Once(name, func(dir string) error { return unpack(dir, name) })
}

// Linux returns the root of Debian's Linux 6.1 source.
func (l *Lab) Linux() (string, error) {
	const name = "linux-source-6.1"
	return l.Once(name, func(dir string) error {
		if err := unpack(dir, name); err != nil {
			return err
		}
		const archive = "usr/src/" + name + ".tar.xz"
		return run(dir,
			[]string{"tar", "-xf", archive, "--strip-components=1"},
			[]string{"rm", "-r", "usr/src", "usr/share"},
			// Debian's last rules ignore the whole tree.
			[]string{"sed", "-i", "/^# Debian packaging/,$d", ".gitignore"})
	})
}

// Go returns the root of the source of Go's standard library and tools.
func (l *Lab) Go() (string, error) {
	root, err := Output("", "go", "env", "GOROOT")
	return filepath.Join(string(bytes.TrimSpace(root)), "src"), err
}

// Small returns a project of about 500 files: a module that rts depends on.
func (l *Lab) Small() (string, error) {
	root, err := Output("", "go", "list", "-m", "-f", "{{.Dir}}", "golang.org/x/sys")
	return string(bytes.TrimSpace(root)), err
}

// Conda returns the path of a program from a conda-forge package.
func (l *Lab) Conda(pkg, program string) (string, error) {
	prefix := l.Path("peers", pkg)
	path := filepath.Join(prefix, "bin", program)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	log.Printf("installing %s", pkg)
	return path, run("", []string{"micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", pkg})
}

// GoInstall returns a directory of commands, built from a version of a module.
func (l *Lab) GoInstall(name, version string, packages ...string) (string, error) {
	return l.Once(filepath.Join("peers", name), func(dir string) error {
		command := []string{"env", "GOBIN=" + dir, "go", "install"}
		for _, pkg := range packages {
			command = append(command, pkg+"@"+version)
		}
		return run("", command)
	})
}

// Build builds the commands of this source tree, and returns their directory.
func (l *Lab) Build() (string, error) {
	dir := l.Path("bin")
	return dir, run("", []string{"go", "build", "-o", dir + "/", "rts/cmd/..."})
}
