// Package ignore matches paths against one file of rules in gitignore syntax.
//
// It does no I/O and does not know how several files of rules combine, nor that
// an excluded directory hides its contents: callers ask about each directory on
// the way down.
package ignore

import (
	"slices"
	"strings"
)

// A Rule is one line of a rule file.
type Rule struct {
	Source  string // the file's name, as given to Parse
	Line    int
	Text    string
	Negated bool // it brings a path back

	dirOnly  bool
	anchored bool // matched against the whole path, not its last name
	glob     *Glob
}

// Rules are the rules of one file. They are safe for concurrent use, and a nil
// *Rules matches nothing.
//
// Nearly all real rules are a plain name, a plain path or "*.suffix". Those are
// found by look-up, so their number does not matter.
type Rules struct {
	fold       bool
	names      map[string][]*Rule
	paths      map[string][]*Rule
	extensions map[string][]*Rule // globs that end in a plain extension, by that extension
	others     []*Rule
}

// Parse reads rules as git does. With fold, ASCII case is ignored. A malformed
// pattern matches nothing. Parse returns nil if there is no rule.
func Parse(source string, text []byte, fold bool) *Rules {
	rules := &Rules{fold: fold, names: map[string][]*Rule{}, paths: map[string][]*Rule{}, extensions: map[string][]*Rule{}}
	number, found := 0, false
	for line := range strings.SplitSeq(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		number++
		line, _, _ = strings.Cut(strings.TrimSuffix(line, "\r"), "\x00")
		if line = trimSpaces(line); line != "" && line[0] != '#' {
			rules.add(&Rule{Source: source, Line: number, Text: line})
			found = true
		}
	}
	if !found {
		return nil
	}
	return rules
}

// trimSpaces drops the trailing spaces that no backslash protects.
func trimSpaces(line string) string {
	end := 0
	for i := 0; i < len(line); i++ {
		if line[i] == '\\' {
			i++
		} else if line[i] == ' ' {
			continue
		}
		end = min(i+1, len(line))
	}
	return line[:end]
}

func (r *Rules) add(rule *Rule) {
	pattern := rule.Text
	pattern, rule.Negated = strings.CutPrefix(pattern, "!")
	pattern, rule.dirOnly = strings.CutSuffix(pattern, "/")
	if name, ok := strings.CutPrefix(pattern, "**/"); ok && !strings.Contains(name, "/") {
		pattern = name
	}
	rule.anchored = strings.Contains(pattern, "/")
	glob := NewGlob(strings.TrimPrefix(pattern, "/"), r.fold)
	switch ext := extension(glob.suffix); {
	case glob.malformed:
	case glob.plain && rule.anchored:
		r.paths[glob.prefix] = append(r.paths[glob.prefix], rule)
	case glob.plain:
		r.names[glob.prefix] = append(r.names[glob.prefix], rule)
	case ext != "":
		rule.glob = glob
		r.extensions[ext] = append(r.extensions[ext], rule)
	default:
		rule.glob = glob
		r.others = append(r.others, rule)
	}
}

// extension returns path's last name from its last dot on, or "".
func extension(path string) string {
	for i := len(path) - 1; i >= 0 && path[i] != '/'; i-- {
		if path[i] == '.' {
			return path[i:]
		}
	}
	return ""
}

// Match returns the last rule that matches path itself, or nil. The path is
// relative to the directory that the rules belong to.
func (r *Rules) Match(path string, isDir bool) *Rule {
	if r == nil {
		return nil
	}
	if r.fold {
		path = lower(path)
	}
	name := path[strings.LastIndexByte(path, '/')+1:]
	var last *Rule
	for _, candidates := range [...][]*Rule{r.names[name], r.paths[path], r.extensions[extension(name)], r.others} {
		for _, rule := range slices.Backward(candidates) {
			if last != nil && rule.Line < last.Line {
				break
			}
			subject := name
			if rule.anchored {
				subject = path
			}
			if (isDir || !rule.dirOnly) && (rule.glob == nil || rule.glob.match(subject)) {
				last = rule
				break
			}
		}
	}
	return last
}

// Excludes reports whether r is a rule that leaves a path out. r may be nil.
func (r *Rule) Excludes() bool { return r != nil && !r.Negated }

func lower(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] = c + 'a' - 'A'
		}
	}
	return string(b)
}
