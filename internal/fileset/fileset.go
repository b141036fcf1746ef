// Package fileset is the one definition of which files of a workspace count:
// what git sees, less what .ignore and .rtsignore exclude, with the deny rules
// marking what must not be read.
//
// A Policy holds what applies to the whole workspace, and a Scope what applies
// in one directory. The package does not walk or watch; its caller enters each
// directory from the top down and says when a file may have changed.
//
// Paths here are absolute, and a directory's ends in a slash.
package fileset

import (
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"rts/internal/ignore"
	"rts/internal/source"
)

// A FollowFunc arranges for the next change to a path to be passed to Refresh,
// and reports whether it could. It is called concurrently.
type FollowFunc func(path string) bool

// A Policy holds the rules that are not in the workspace's own directories: the
// deny rules, each repository's settings, and the rule files above the root.
// Refresh must not run at the same time as any other method.
type Policy struct {
	root   string
	follow FollowFunc
	log    *slog.Logger
	deny   denyRules

	shortage atomic.Pointer[error] // since the last Refresh began

	base       *Scope // what the root inherits; nil before the first Refresh
	baseInputs inputs

	mu         sync.Mutex             // guards the rest
	repos      map[string]*repository // by top directory
	rules      map[string]int         // what each directory's rule files count as; no zero entries
	rulesInAll int
}

// New returns the policy for a canonical root. Call Refresh before using it.
func New(root string, follow FollowFunc, log *slog.Logger) *Policy {
	return &Policy{
		root: strings.TrimSuffix(root, "/") + "/", follow: follow, log: log,
		repos: map[string]*repository{}, rules: map[string]int{},
	}
}

// Base returns the scope that the root directory inherits.
func (p *Policy) Base() *Scope { return p.base }

// RefusesHardLinks reports whether files with more than one name are denied.
func (p *Policy) RefusesHardLinks() bool { return p.deny.user != nil }

// Shortage returns an error if, since the last Refresh began, a file went unread
// for want of descriptors or memory. Verdicts may be wrong until the next
// Refresh, whose Impact covers them.
func (p *Policy) Shortage() error {
	if err := p.shortage.Load(); err != nil {
		return *err
	}
	return nil
}

// Suspects says which of the files behind a Policy may have changed.
type Suspects struct {
	Paths map[string]bool // followed paths that were touched
	All   bool            // also compare every other file's stat
}

// An Impact says which verdicts a Refresh may have changed.
type Impact struct {
	Subtrees []string // directories in and below which any may have
	Tracked  []string // paths that an index has gained
	// Retracked is set if an index gained or lost paths, so that any verdict
	// with Forced set may have changed.
	Retracked bool
}

// Refresh reads again whatever has changed. After an error the policy must not
// be used until a Refresh has succeeded. With no suspects it allocates nothing.
func (p *Policy) Refresh(suspects Suspects) (Impact, error) {
	var impact Impact
	p.shortage.Store(nil)
	denyChanged, err := p.deny.refresh(p, suspects)
	if err != nil {
		return impact, err
	}
	rebase := p.base == nil || p.baseInputs.changed(suspects)
	for _, repo := range p.repos {
		if repo.refresh(suspects, &impact) && strings.HasPrefix(p.root, repo.top) {
			rebase = true
		}
	}
	if rebase {
		old := p.base
		p.base = p.inherited()
		if old == nil || !old.sameRules(p.base) {
			impact.Subtrees = append(impact.Subtrees, p.root)
		}
	}
	if denyChanged {
		impact.Subtrees = append(impact.Subtrees, p.root)
	}
	return impact, nil
}

// inherited enters the directories from the top of the enclosing repository down
// to the root's parent.
func (p *Policy) inherited() *Scope {
	p.baseInputs = inputs{policy: p}
	outside := &Scope{policy: p}
	top := p.root
	for !p.repository(top).valid {
		if top == "/" {
			return outside
		}
		top, _ = filepath.Split(top[:len(top)-1])
	}
	scope := outside
	for dir := top; dir != p.root; {
		own := ownRules{dir: dir}
		if dir == top {
			own.repo = p.repository(top)
		}
		for kind := range own.files {
			own.files[kind].text = p.baseInputs.text(dir + ruleFileName(kind))
		}
		scope = scope.with(&own, &ownRules{})
		dir = p.root[:len(dir)+strings.IndexByte(p.root[len(dir):], '/')+1]
		verdict := scope.judgeByGit(dir[:len(dir)-1], true)
		if !verdict.Counts() {
			// Git sees nothing here, yet the user named this directory: it is
			// searched as if it lay outside the repository.
			return outside
		}
		scope = scope.Below(verdict)
	}
	return scope
}

// repository returns the repository, valid or not, whose top would be dir.
func (p *Policy) repository(dir string) *repository {
	p.mu.Lock()
	defer p.mu.Unlock()
	repo := p.repos[dir]
	if repo == nil {
		repo = &repository{policy: p, top: dir}
		repo.load()
		p.repos[dir] = repo
	}
	return repo
}

// Leave forgets a directory that has left the file set. s may be nil.
func (p *Policy) Leave(s *Scope) {
	if s != nil && s.own != nil {
		p.afford(&ownRules{dir: s.own.dir})
		p.forget(s.own.repo)
	}
}

// forget stops keeping a nested repository up to date. repo may be nil.
func (p *Policy) forget(repo *repository) {
	if repo != nil && repo.top != p.root {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.repos, repo.top)
	}
}

// afford counts a directory's rule files against maxRulesInAll, in place of those
// that it had. It reports false, and counts none, if they do not fit.
func (p *Policy) afford(own *ownRules) bool {
	rules := 0
	for _, file := range own.files {
		rules += max(strings.Count(file.text, "\n"), len(file.text)/bytesPerRule)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rulesInAll -= p.rules[own.dir]
	delete(p.rules, own.dir)
	fits := p.rulesInAll+rules <= maxRulesInAll
	if fits && rules > 0 {
		p.rules[own.dir] = rules
		p.rulesInAll += rules
	}
	return fits
}

// parse reads a rule file that belongs to rts and not to git, so it is decoded
// like any other text.
func parse(name, text string) *ignore.Rules {
	return ignore.Parse(name, source.DecodeMark([]byte(text)), false)
}
