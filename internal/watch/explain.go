package watch

import (
	"strings"

	"rts/internal/source"
)

// Explain reports whether the file at a relative path is searched, as of the last
// Sync. If not, it says why, naming the file and line of the rule responsible.
// Whether a file is binary is not known here. A directory is searched if the rules
// let the search enter it.
func (t *Tree) Explain(path string) (searched bool, why string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if why := t.refusal(path); why != "" {
		return false, why
	}
	d, rest := t.top.descend(path)
	i, known := d.findFile(rest)
	if !known {
		why = t.absence(d, rest)
		return why == "", why
	}
	switch d.files[i].skip {
	case source.Denied:
		return false, "denied: it has another name, and " + source.ErrHardLink.Error()
	case source.TooLarge:
		return false, "the " + source.ErrTooLarge.Error()
	case source.Unreadable:
		return false, "it cannot be read"
	}
	return true, ""
}

// Admits reports whether the rules would let a file at a relative path be
// searched, whether or not there is one: the test for an unsaved buffer.
func (t *Tree) Admits(path string) (ok bool, why string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	why = t.refusal(path)
	return why == "", why
}

// refusal returns what the rules hold against path, or "". It does not depend on
// whether the file exists.
func (t *Tree) refusal(path string) string {
	if !source.ValidPath(path) {
		return "it is not a clean path relative to the root"
	}
	d, rest := t.top.descend(path)
	scope, at := d.scope, d.path
	if scope == nil {
		return "its directory cannot be read"
	}
	for {
		name, below, isDir := strings.Cut(rest, "/")
		verdict := scope.Judge(at+name, isDir || d.subdir(name) != nil && at == d.path)
		if !verdict.Counts() || verdict.Denied != nil {
			return t.policy.Explain(verdict)
		}
		if !isDir {
			return ""
		}
		scope, at, rest = scope.Below(verdict), at+name+"/", below
	}
}

// absence says why rest, which no rule refuses as a file, is not a file in d.
// It returns "" for a directory that is searched.
func (t *Tree) absence(d *dir, rest string) string {
	const missing = "there is no such file"
	handle, err := t.root.OpenDir(strings.TrimSuffix(t.relative(d.path), "/"))
	if err != nil {
		return missing
	}
	defer handle.Close()
	name, _, beneath := strings.Cut(rest, "/")
	switch info, err := handle.Stat(name); {
	case err != nil:
	case info.Type == source.Other:
		return t.relative(d.path) + name + " is a symbolic link or special file, and those are not followed"
	case info.Type == source.Directory && !beneath:
		if verdict := d.scope.Judge(d.path+name, true); !verdict.Counts() || verdict.Denied != nil {
			return t.policy.Explain(verdict)
		}
		if below := d.subdir(name); below != nil && below.scope == nil {
			return "it cannot be read"
		}
		return ""
	}
	return missing
}
