package protocol

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Scope narrows a search to some files. A file must pass every member given.
type Scope struct {
	Paths    []string `json:"paths,omitempty" range:"0,4096" doc:"Only these files or directories."`
	Globs    []string `json:"globs,omitempty" range:"1,1024" doc:"Only paths that match, as ripgrep's -g; a leading ! excludes."`
	GlobBase string   `json:"glob_base,omitempty" range:"0,4096" mcp:"-" doc:"The directory that globs with a slash are relative to; the root by default."`
	Language []string `json:"language,omitempty" range:"1,64" doc:"Only these languages, such as go or ts."`
}

// Page selects one page of a search's results.
type Page struct {
	Limit  int    `json:"limit,omitempty" range:"1,100000" doc:"Most results in a page; 200 by default."`
	Cursor string `json:"cursor,omitempty" range:"0,16384" doc:"The next_cursor of the previous page."`
}

// PageSize returns Limit, or the default if it is absent.
func (p Page) PageSize() int { return cmp.Or(p.Limit, DefaultLimit) }

// Paging is the part of a search result that says what it leaves out.
type Paging struct {
	Truncated  bool           `json:"truncated,omitempty" doc:"There is more than this reply holds."`
	NextCursor string         `json:"next_cursor,omitempty" doc:"Send as cursor, with the same params, for the next page."`
	Skipped    map[string]int `json:"skipped,omitempty" doc:"Files that could have changed the answer, by reason: binary, too_large, unreadable, denied, masked."`
	Hints      []string       `json:"hints,omitempty" doc:"Sentences on what else would have matched, or how to go on."`
	Partial    bool           `json:"partial,omitempty" doc:"The wait for parsing ran out, so results may be missing."`
}

// RelativePath returns a client's path in the form that results use: clean,
// relative to root, and "" for the root itself. It looks only at the text.
func RelativePath(root, name string) (string, error) {
	if err := CheckTraversal(name); err != nil {
		return "", err
	}
	if strings.ContainsRune(name, 0) {
		return "", Errorf(InvalidParams, "path %s holds a NUL byte; remove it", Quote(name))
	}
	clean := path.Clean(name)
	if clean == "." || clean == root {
		return "", nil
	}
	if !path.IsAbs(clean) {
		return clean, nil
	}
	rel, ok := strings.CutPrefix(clean, strings.TrimSuffix(root, "/")+"/")
	if !ok {
		return "", Errorf(OutOfRoot, "path %s is outside the workspace %s; give a path under it", Quote(name), Quote(root))
	}
	return rel, nil
}

// CheckTraversal refuses a path that has a ".." segment.
func CheckTraversal(name string) error {
	if slices.Contains(strings.Split(name, "/"), "..") {
		return Errorf(PathTraversal, `path %s has a ".." segment; write it without one`, Quote(name))
	}
	return nil
}
