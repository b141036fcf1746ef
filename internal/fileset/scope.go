package fileset

import (
	"errors"
	"io/fs"

	"rts/internal/ignore"
	"rts/internal/source"
)

// The rule files that a directory may hold.
const (
	gitIgnore = iota
	dotIgnore
	rtsIgnore
	ruleFileKinds
)

func ruleFileName(kind int) string { return [...]string{".gitignore", ".ignore", ".rtsignore"}[kind] }

// Controls is a set of the entries that change a directory's scope: its rule
// files and .git.
type Controls uint8

const controlGit Controls = 1 << ruleFileKinds

// Control returns the set that holds name, which is empty for an ordinary name.
func Control(name string) Controls {
	if name == ".git" {
		return controlGit
	}
	for kind := range ruleFileKinds {
		if name == ruleFileName(kind) {
			return 1 << kind
		}
	}
	return 0
}

// A Scope is the rules in force in one directory. It is immutable.
type Scope struct {
	policy  *Policy
	repo    *checkout    // innermost; nil outside any repository
	git     *layer       // git's rules, which start anew in each repository
	extra   *layer       // .ignore and .rtsignore, which do not
	ignored *ignore.Rule // git ignores the directory, so only tracked files count
	denied  *ignore.Rule // the directory is denied, and so is all in it
	own     *ownRules    // nil if the directory has no controls
}

// A checkout is a repository inside those that enclose it.
type checkout struct {
	*repository
	outer *checkout
}

// A layer is one file of rules on top of those that it outranks.
type layer struct {
	ruleFile
	dir   string // what its patterns are relative to
	outer *layer
}

func (l *layer) push(dir string, file ruleFile) *layer {
	if file.rules == nil {
		return l
	}
	return &layer{ruleFile: file, dir: dir, outer: l}
}

func (l *layer) match(path string, isDir bool) *ignore.Rule {
	for ; l != nil; l = l.outer {
		if rule := l.rules.Match(path[len(l.dir):], isDir); rule != nil {
			return rule
		}
	}
	return nil
}

func (l *layer) equal(m *layer) bool {
	for ; l != nil && m != nil && l != m; l, m = l.outer, m.outer {
		if l.dir != m.dir || l.text != m.text || l.fold != m.fold {
			return false
		}
	}
	return l == m
}

type ownRules struct {
	dir   string
	repo  *repository
	files [ruleFileKinds]ruleFile
}

type ruleFile struct {
	stamp stamp
	text  string
	fold  bool
	rules *ignore.Rules
}

// sameRules reports whether s and t judge every path alike.
func (s *Scope) sameRules(t *Scope) bool {
	a, b := s.repo, t.repo
	for a != nil && b != nil && a.repository == b.repository {
		a, b = a.outer, b.outer
	}
	return a == b && s.git.equal(t.git) && s.extra.equal(t.extra) &&
		(s.ignored == nil) == (t.ignored == nil) && (s.denied == nil) == (t.denied == nil)
}

// Below returns what a subdirectory with the given verdict inherits.
func (s *Scope) Below(v Verdict) *Scope {
	if s.own == nil && s.ignored == v.ignored && s.denied == v.Denied {
		return s
	}
	below := *s
	below.own, below.ignored, below.denied = nil, v.ignored, v.Denied
	return &below
}

// A Visit describes a directory that is being entered.
type Visit struct {
	Path     string
	Dir      source.Dir
	Controls Controls // those that it holds
	Touched  Controls // those to read again even if their stat is unchanged
	Previous *Scope   // from the last visit, or nil
}

// Enter adds a directory's own rules to those that it inherits. It also reports
// whether they differ from the previous visit's. It fails only for a shortage
// of descriptors or memory, and may be called concurrently.
func (s *Scope) Enter(v Visit) (scope *Scope, changed bool, err error) {
	own, old := ownRules{dir: v.Path}, ownRules{}
	if v.Previous != nil && v.Previous.own != nil {
		old = *v.Previous.own
	}
	for kind := range own.files {
		if v.Controls&(1<<kind) == 0 {
			continue
		}
		own.files[kind], err = s.policy.readRuleFile(v, kind, old.files[kind])
		if err != nil {
			return nil, false, err
		}
	}
	if (v.Controls != 0 || old.dir != "") && !s.policy.afford(&own) {
		s.policy.log.Warn("ignore rules not applied", "directory", v.Path, "error", errRulesInAll)
		for kind := range own.files {
			own.files[kind].text = ""
		}
	}
	if v.Controls&controlGit != 0 && s.ignored == nil {
		own.repo = s.policy.repository(v.Path)
	} else {
		s.policy.forget(old.repo)
	}
	if scope = s; v.Controls != 0 {
		scope = s.with(&own, &old)
	}
	return scope, v.Previous == nil || !scope.sameRules(v.Previous), nil
}

// readRuleFile reads a rule file's text. As in git, one that is a symbolic link
// or cannot be read has no rules.
func (p *Policy) readRuleFile(v Visit, kind int, old ruleFile) (ruleFile, error) {
	name := ruleFileName(kind)
	if info, err := v.Dir.Stat(name); err == nil && v.Touched&(1<<kind) == 0 && old.stamp.matches(info.Stat) {
		return ruleFile{stamp: old.stamp, text: old.text}, nil
	}
	text, stamp, err := readText(v.Dir.Open(name))
	if source.Transient(err) {
		return ruleFile{}, err
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		p.log.Warn("ignore rules not applied", "file", v.Path+name, "error", err)
	}
	return ruleFile{stamp: stamp, text: text}, nil
}

// with stacks own, whose texts are read, on s. It parses those that old lacks.
func (s *Scope) with(own, old *ownRules) *Scope {
	scope, dir := *s, own.dir
	scope.own = own
	if repo := own.repo; repo != nil && repo.valid {
		scope.repo, scope.git = &checkout{repo, s.repo}, nil
		for _, file := range repo.excludes {
			scope.git = scope.git.push(dir, file)
		}
	}
	for kind := range own.files {
		file := &own.files[kind]
		file.fold = kind == gitIgnore && scope.repo != nil && scope.repo.IgnoreCase
		switch name := dir + ruleFileName(kind); {
		case file.text == "":
		case old.files[kind].text == file.text && old.files[kind].fold == file.fold:
			file.rules = old.files[kind].rules
		case kind == gitIgnore:
			file.rules = ignore.Parse(name, []byte(file.text), file.fold)
		default:
			file.rules = parse(name, file.text)
		}
		if kind == gitIgnore {
			scope.git = scope.git.push(dir, *file)
		} else {
			scope.extra = scope.extra.push(dir, *file)
		}
	}
	return &scope
}
