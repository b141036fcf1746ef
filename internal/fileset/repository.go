package fileset

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"sync"
	"sync/atomic"

	"rts/internal/gitrepo"
	"rts/internal/ignore"
	"rts/internal/source"
)

// A repository is the git settings of a directory that may be the top of a
// working tree. One that is not valid is still kept up to date, as git creates
// .git before it fills it.
type repository struct {
	policy *Policy
	top    string

	valid bool
	gitrepo.Repository
	excludes [2]ruleFile
	inputs   inputs

	// The index is read only once git ignores something that could be in it.
	index       atomic.Pointer[trackedSet]
	indexMu     sync.Mutex // held while it is first read
	indexInputs inputs
}

// load reads the settings and reports whether they have changed.
func (r *repository) load() bool {
	r.inputs = inputs{policy: r.policy}
	repo, valid := gitrepo.Open(r.top, func(path string) []byte { return []byte(r.inputs.text(path)) })
	changed := repo != r.Repository
	if changed {
		r.index.Store(nil)
	}
	r.Repository, r.valid = repo, valid
	for i, path := range repo.Excludes {
		file := ruleFile{fold: repo.IgnoreCase}
		if path != "" {
			file.text = r.inputs.text(path)
		}
		if changed || file.text != r.excludes[i].text {
			file.rules = ignore.Parse("git's exclude file "+filepath.Clean(path), []byte(file.text), file.fold)
			r.excludes[i], changed = file, true
		}
	}
	return changed
}

// refresh adds what has changed to impact, and reports whether anything has.
func (r *repository) refresh(suspects Suspects, impact *Impact) bool {
	changed := r.inputs.changed(suspects) && r.load()
	if changed {
		impact.Subtrees = append(impact.Subtrees, r.top)
	}
	old := r.index.Load()
	if old == nil || !r.indexInputs.changed(suspects) {
		return changed
	}
	// Most rewrites of the index only refresh its stat data or object ids.
	gained := len(impact.Tracked)
	set := r.readIndex(old.successor(), func(path []byte) { impact.Tracked = append(impact.Tracked, r.top+string(path)) })
	r.index.Store(set)
	if len(impact.Tracked) == gained && set.count == old.count {
		return changed
	}
	impact.Retracked = true
	if r.IgnoreCase { // the index's spelling may not lead to the file
		impact.Subtrees = append(impact.Subtrees, r.top)
	}
	return true
}

// tracked returns the paths that the index lists.
func (r *repository) tracked() *trackedSet {
	if set := r.index.Load(); set != nil {
		return set
	}
	r.indexMu.Lock()
	defer r.indexMu.Unlock()
	if r.index.Load() == nil {
		r.index.Store(r.readIndex(newTrackedSet(r.IgnoreCase), nil))
	}
	return r.index.Load()
}

// readIndex fills set. If the set succeeds another, gained is called with each
// path that is new.
func (r *repository) readIndex(set *trackedSet, gained func(path []byte)) *trackedSet {
	r.indexInputs = inputs{policy: r.policy}
	var files []source.File
	dir, name := filepath.Split(r.Index)
	open := func(name string) (*io.SectionReader, error) {
		file, err := r.indexInputs.open(dir + name)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
		return io.NewSectionReader(file, 0, file.Size), nil
	}
	index, err := open(name)
	if err == nil {
		err = gitrepo.ReadIndex(index, r.HashSize, open, func(entry gitrepo.Entry) {
			if set.add(entry) && gained != nil {
				gained(entry.Path)
			}
		})
	}
	for _, file := range files {
		_ = file.Close()
	}
	if err == nil && set.full() {
		err = errors.New("it names too many files and directories")
	}
	if err != nil && (index != nil || !errors.Is(err, fs.ErrNotExist)) {
		r.policy.log.Warn("tracked files that git ignores may be missed", "index", r.Index, "error", err)
	}
	set.previous = nil
	return set
}
