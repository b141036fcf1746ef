package fileset

import (
	"fmt"
	"strings"

	"rts/internal/ignore"
)

// A Verdict is what the rules say about one directory entry.
type Verdict struct {
	Excluded *ignore.Rule // the entry is not in the file set
	Denied   *ignore.Rule // it is, but must not be read
	Forced   bool         // git ignores it, and it counts only because it is tracked
	gitDir   bool
	ignored  *ignore.Rule // for what is beneath a forced directory
}

// Counts reports whether the entry is in the file set, denied or not.
func (v Verdict) Counts() bool { return v.Excluded == nil && !v.gitDir }

// SameBelow reports whether two verdicts on a directory hand down the same rules.
func (v Verdict) SameBelow(w Verdict) bool {
	return (v.ignored == nil) == (w.ignored == nil) && (v.Denied == nil) == (w.Denied == nil)
}

// Judge applies the rules to an entry of the scope's directory. The path has no
// trailing slash, and need not exist.
func (s *Scope) Judge(path string, isDir bool) Verdict {
	if strings.HasSuffix(path, "/.git") {
		return Verdict{gitDir: true}
	}
	if rule := s.extra.match(path, isDir); rule.Excludes() {
		return Verdict{Excluded: rule, Denied: s.denied}
	}
	v := s.judgeByGit(path, isDir)
	if v.Denied = s.denied; v.Denied == nil && v.Counts() {
		v.Denied = s.policy.deny.match(path, len(s.policy.root), isDir)
	}
	return v
}

func (s *Scope) judgeByGit(path string, isDir bool) Verdict {
	rule := s.ignored
	if rule == nil {
		if rule = s.git.match(path, isDir); !rule.Excludes() {
			return Verdict{}
		}
	}
	for c := s.repo; c != nil; c = c.outer {
		tracked, rel := c.tracked(), path[len(c.top):]
		switch {
		case isDir && tracked.has(rel, trackedSubmodule), !isDir && tracked.has(rel, trackedFile):
			return Verdict{Forced: true}
		case isDir && tracked.has(rel, trackedDir):
			return Verdict{Forced: true, ignored: rule}
		}
	}
	return Verdict{Excluded: rule}
}

// Explain says why an entry that does not count, or is denied, is not searched.
func (p *Policy) Explain(v Verdict) string {
	switch {
	case v.gitDir:
		return ".git is never searched"
	case v.Denied == nil: // in a denied directory, even the rule files are not quoted
		return "ignored by " + p.cite(v.Excluded)
	case v.Denied.Source == "":
		return fmt.Sprintf("denied by the default rule %q; a line with ! in %s lifts it", v.Denied.Text, p.deny.displayPath())
	}
	return fmt.Sprintf("denied by %s:%d", v.Denied.Source, v.Denied.Line)
}

// cite names a rule's file and line. It quotes the rule only from a rule file in
// the workspace: a repository can name any file at all as its core.excludesFile.
// Those are parsed under a name that is not absolute.
func (p *Policy) cite(rule *ignore.Rule) string {
	if name, inside := strings.CutPrefix(rule.Source, p.root); inside {
		return fmt.Sprintf("%q (%s:%d)", rule.Text, name, rule.Line)
	}
	return fmt.Sprintf("%s:%d", rule.Source, rule.Line)
}
