package workspace

import (
	"slices"

	"rts/internal/lang"
	"rts/internal/source"
)

// A Scope selects some of a snapshot's files. The zero Scope selects all.
type Scope struct {
	Paths     []string               // if any, only these files or directories; clean, relative and sorted
	Admits    func(path string) bool // if not nil, only paths that it admits
	Languages []lang.ID              // if any, only these
	From      string                 // only this path and later ones

	// Once Done is closed, Admits and Languages select nothing. They can be slow, and
	// a search cannot look at its context while they pass over one file after another.
	Done <-chan struct{}
}

// bounds returns a range of paths that holds the scope. No path is at or past
// end, unless that is empty.
func (sc *Scope) bounds() (from, end string) {
	if len(sc.Paths) == 0 {
		return sc.From, ""
	}
	for _, path := range sc.Paths {
		end = max(end, path+string('/'+1))
	}
	return max(sc.From, sc.Paths[0]), end
}

// within returns the files that lie within the scope's bounds.
func (sc *Scope) within(files []*looseFile) []*looseFile {
	from, end := sc.bounds()
	first, _ := search(files, from)
	if files = files[first:]; end != "" {
		last, _ := search(files, end)
		files = files[:last]
	}
	return files
}

// under reports whether path, or a directory above it, is one of sc.Paths.
func (sc *Scope) under(path string) bool {
	for end := len(path); end > 0; end-- {
		if end == len(path) || path[end] == '/' {
			if _, found := slices.BinarySearch(sc.Paths, path[:end]); found {
				return true
			}
		}
	}
	return false
}

// InScope reports whether the scope selects f.
func (s *Snapshot) InScope(f File, sc *Scope) bool {
	if f.Path < sc.From || len(sc.Paths) > 0 && !sc.under(f.Path) {
		return false
	}
	if sc.Admits == nil && len(sc.Languages) == 0 {
		return true
	}
	select {
	case <-sc.Done:
		return false
	default:
		return (sc.Admits == nil || sc.Admits(f.Path)) && (len(sc.Languages) == 0 || s.inLanguages(f, sc.Languages))
	}
}

func (s *Snapshot) inLanguages(f File, languages []lang.ID) bool {
	id := s.Language(f)
	return slices.ContainsFunc(languages, func(want lang.ID) bool { return want == id || id == lang.C && want.Claims(f.Path) })
}

// Language returns a file's language by its name, or failing that by its #!
// line. It takes every .h file for C.
func (s *Snapshot) Language(f File) lang.ID {
	if f.loose == nil {
		return f.segment.files[f.number].lang
	}
	if id := lang.ByPath(f.Path); id != lang.None || f.loose.skip != source.None {
		return id
	}
	r := s.NewReader()
	defer r.Close()
	text, _ := r.Text(f)
	return lang.Detect(f.Path, text)
}

// Skips counts files by the reason that they, or parts of them, are not searched.
type Skips [source.Masked + 1]int

// Add adds the counts of t.
func (s *Skips) Add(t Skips) {
	for reason, n := range t {
		s[reason] += n
	}
}

// ByName returns the counts that are not 0 by their reason's name, or nil.
func (s Skips) ByName() (counts map[string]int) {
	for reason, n := range s {
		if n > 0 && source.Reason(reason) != source.None {
			if counts == nil {
				counts = map[string]int{}
			}
			counts[source.Reason(reason).String()] = n
		}
	}
	return counts
}

// Skipped counts the files in scope that are known to be skipped. Of a loose
// file that is only known once it is read, and then the Reader counts it.
func (s *Snapshot) Skipped(sc Scope) (skips Skips) {
	for _, l := range sc.within(s.skipped) {
		if s.InScope(l.file(), &sc) {
			skips[l.skip]++
		}
	}
	for _, p := range s.parts {
		for _, number := range p.text.skipped {
			if p.live.Has(number) && s.InScope(p.text.file(number), &sc) {
				skips[p.text.files[number].skip]++
			}
		}
	}
	return skips
}
