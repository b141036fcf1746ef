package methods

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"rts/protocol"
)

// Bounds on the work that globs can ask for, for each file.
const (
	maxGlobs        = 256
	maxAlternatives = 256 // that one glob's braces may spell out
	maxWildcards    = 4   // ** in one glob
)

// globs select paths as ripgrep's -g does. The last glob that matches decides.
// An excluded directory takes all below it along. If any glob includes, a file
// must match one.
type globs struct {
	base               string // with a final slash, or empty
	list               []glob // the last first
	includes, excludes bool
}

type glob struct {
	pattern  string
	excludes bool
	anchored bool // it matches a path from the base, not just a name
	dirOnly  bool
	suffix   bool // it is * and then pattern, which is plain
}

func parseGlobs(patterns []string, base string) (*globs, error) {
	if len(patterns) > maxGlobs {
		return nil, protocol.Errorf(protocol.InvalidParams, "%d globs are too many; give at most %d", len(patterns), maxGlobs)
	}
	gs := &globs{base: strings.TrimPrefix(base+"/", "/")}
	for _, text := range slices.Backward(patterns) {
		var g glob
		g.pattern, g.excludes = strings.CutPrefix(text, "!")
		g.pattern, g.dirOnly = strings.CutSuffix(g.pattern, "/")
		g.anchored = strings.Contains(g.pattern, "/")
		g.pattern = strings.TrimPrefix(strings.TrimPrefix(g.pattern, "./"), "/")
		if !doublestar.ValidatePattern(g.pattern) {
			return nil, protocol.Errorf(protocol.InvalidParams, `glob %s is malformed; close each [ and {, or escape it with \`, protocol.Quote(text))
		}
		if alternatives(g.pattern) > maxAlternatives || strings.Count(g.pattern, "**") > maxWildcards {
			return nil, protocol.Errorf(protocol.InvalidParams, "glob %s is too complex; use fewer {} and **", protocol.Quote(text))
		}
		if strings.HasSuffix(g.pattern, "/**") {
			g.pattern += "/*" // what is inside a directory, and not the directory itself
		}
		if rest, ok := strings.CutPrefix(g.pattern, "*"); ok && !g.anchored && !strings.ContainsAny(rest, `*?[{\`) {
			g.pattern, g.suffix = rest, true
		}
		gs.list = append(gs.list, g)
		gs.includes, gs.excludes = gs.includes || !g.excludes, gs.excludes || g.excludes
	}
	return gs, nil
}

// alternatives bounds how many patterns a glob's braces stand for.
func alternatives(pattern string) int {
	n := 1
	for _, group := range strings.Split(pattern, "{")[1:] {
		n = min(n*(1+strings.Count(group, ",")), maxAlternatives+1)
	}
	return n
}

func (gs *globs) admit(path string) bool {
	path = strings.TrimPrefix(path, gs.base)
	for end := 0; gs.excludes && end < len(path); end++ {
		if path[end] == '/' {
			if g := gs.match(path[:end], true); g != nil && g.excludes {
				return false
			}
		}
	}
	if g := gs.match(path, false); g != nil {
		return !g.excludes
	}
	return !gs.includes
}

func (gs *globs) match(path string, isDir bool) *glob {
	name := path[strings.LastIndexByte(path, '/')+1:]
	for i := range gs.list {
		g, subject := &gs.list[i], name
		if g.anchored {
			subject = path
		}
		switch {
		case g.dirOnly && !isDir:
		case g.suffix && strings.HasSuffix(name, g.pattern), !g.suffix && doublestar.MatchUnvalidated(g.pattern, subject):
			return g
		}
	}
	return nil
}
