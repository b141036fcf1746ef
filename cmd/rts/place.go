package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"rts/client"
	"rts/protocol"
)

// A place translates between the user's paths, which start at the working
// directory, and the daemon's, which start at the root. A user who stands outside
// the workspace is taken to stand at its root.
type place struct {
	root  string
	cwd   string            // canonical
	here  string            // the working directory from the root; "." at the root or outside it
	typed map[string]string // how the user wrote each path argument, by its path from the root
}

// locate chooses the workspace: the one named, else the one around the working
// directory, else the one around the first path if that lies elsewhere.
func locate(workspace string, paths []string) (p place, err error) {
	if p.cwd, err = client.Root("."); err != nil {
		return p, err
	}
	if workspace != "" {
		p.root, err = client.Root(workspace)
	} else {
		p.root, err = client.RootAbove(p.cwd)
	}
	if workspace == "" && len(paths) > 0 {
		first, missing := resolve(p.cwd, paths[0])
		if _, inside := p.fromRoot(first); missing == nil && !inside {
			p.root, err = rootAround(first)
		}
	}
	if err != nil {
		return p, err
	}
	p.here, p.typed = ".", map[string]string{}
	if here, inside := p.fromRoot(p.cwd); inside {
		p.here = here
	}
	return p, nil
}

// rootAround returns the workspace for a path. One file is no reason to index a
// directory, such as /tmp, that is not a repository.
func rootAround(name string) (string, error) {
	if info, err := os.Stat(name); err != nil || info.IsDir() {
		return client.RootAbove(name)
	}
	root, err := client.RootAbove(filepath.Dir(name))
	if _, missing := os.Lstat(filepath.Join(root, ".git")); err == nil && missing != nil {
		return "", fmt.Errorf("%s is in no repository; name its workspace with --workspace DIR", name)
	}
	return root, err
}

func resolve(dir, name string) (string, error) {
	if !filepath.IsAbs(name) {
		name = dir + "/" + name // not cleaned, so that .. applies after symlinks
	}
	return filepath.EvalSymlinks(name)
}

func (p *place) fromRoot(absolute string) (rel string, inside bool) {
	rel, err := filepath.Rel(p.root, absolute)
	return rel, p.root != "" && err == nil && filepath.IsLocal(rel)
}

// add returns the daemon's path for a path argument. Results beneath it are then
// shown as the user wrote it.
func (p *place) add(arg string) (string, error) {
	absolute, err := resolve(p.cwd, arg)
	rel, inside := p.fromRoot(absolute)
	if _, standsInside := p.fromRoot(p.cwd); !inside && !standsInside {
		if other, otherErr := resolve(p.root, arg); otherErr == nil {
			rel, inside = p.fromRoot(other)
			err = nil
		}
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", arg, err)
	}
	if !inside {
		return "", fmt.Errorf("%s is outside the workspace %s; search it with a command of its own", arg, p.root)
	}
	if _, known := p.typed[rel]; !known {
		p.typed[rel] = arg
	}
	return rel, nil
}

// addUnresolved is add for a path whose last element may be missing, or is meant
// itself if it is a symlink.
func (p *place) addUnresolved(arg string) (string, error) {
	dir, name := filepath.Split(strings.TrimRight(arg, "/"))
	parent, err := p.add(filepath.Clean(dir))
	if err != nil || name == ".." {
		return p.add(arg)
	}
	rel := filepath.Join(parent, name)
	p.typed[rel] = arg
	return rel, nil
}

// narrow adds path arguments to a scope. It goes on after a bad one, and returns
// the errors of all.
func (p *place) narrow(scope *protocol.Scope, args []string) error {
	if len(scope.Globs) > 0 && p.here != "." {
		scope.GlobBase = p.here
	}
	var errs []error
	for _, arg := range args {
		if rel, err := p.add(arg); err != nil {
			errs = append(errs, err)
		} else {
			scope.Paths = append(scope.Paths, rel)
		}
	}
	return errors.Join(errs...)
}

// narrowOrHere is narrow, to the working directory if there is no argument.
func (p *place) narrowOrHere(scope *protocol.Scope, args []string) error {
	if len(args) == 0 && p.here != "." {
		scope.Paths = []string{p.here}
	}
	return p.narrow(scope, args)
}

// show returns the user's path for a file of a result.
func (p *place) show(file string) string {
	if arg, ok := p.typed[file]; ok {
		return arg
	}
	for dir := file; dir != "." && len(p.typed) > 0; {
		dir = path.Dir(dir)
		if arg, ok := p.typed[dir]; ok {
			return strings.TrimSuffix(arg, "/") + "/" + strings.TrimPrefix(file, dir+"/")
		}
	}
	if p.here == "." {
		return file
	}
	rel, _ := filepath.Rel(p.here, file)
	return rel
}

// isFile reports whether the daemon's path rel names anything but a directory.
func (p *place) isFile(rel string) bool {
	info, err := os.Stat(filepath.Join(p.root, rel))
	return err == nil && !info.IsDir()
}
