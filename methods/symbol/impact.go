package symbol

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"rts/internal/facts"
	"rts/internal/symtab"
	"rts/methods"
	"rts/protocol"
	"rts/workspace"
)

// What keeps the callers of callers from taking in the whole workspace.
const (
	maxCallers      = 200 // that are followed at one depth
	maxCallsPerName = 200 // past which a function is taken to be used everywhere, and its callers are left out
	// maxNamesakes is how many definitions may share a name for an unresolved use of it to be followed.
	maxNamesakes = 2
)

// A caller is a function whose own callers are affected in turn.
type caller struct {
	definition
	resolved bool // so is every link from the subject to it
}

type callerKey struct{ path, name string }

type location struct {
	path         string
	line, column int
}

// An impact walks outwards from a subject, one depth at a time. It looks beyond the request's scope, which only filters
// what is reported: a test may be reached through code that is out of scope.
type impact struct {
	*referencePage
	followed map[callerKey]bool
	reported map[location]bool
	next     []caller
	overflow bool     // there were more callers than are followed
	common   []string // the functions that have too many calls
	unsure   []string // those with a use that was not followed, as it may be a namesake's
}

// addImpact adds the references from depth 2 on.
func (p *referencePage) addImpact(s *subject) error {
	walk := &impact{referencePage: p, followed: make(map[callerKey]bool), reported: make(map[location]bool)}
	for _, d := range s.definitions {
		if d.Wanted {
			walk.followed[callerKey{d.File.Path, d.Symbol.QualifiedName()}] = true
		}
	}
	rare := s.isRare()
	err := p.findUses(&useSearch{subject: s, callsOnly: p.params.CallsOnly, most: math.MaxInt}, func(r reference) bool {
		if walk.reported[r.location()] = true; rare || r.Confidence == protocol.ConfidenceResolved {
			walk.follow(r)
		} else {
			walk.doubt(p.params.Name)
		}
		return !walk.overflow
	})
	for depth := 2; depth <= p.params.Depth && err == nil && !p.result.Truncated; depth++ {
		err = walk.addDepth(depth)
	}
	if walk.overflow {
		p.hint("Only the first %d callers at a depth were followed further.", maxCallers)
	}
	if len(walk.common) > 0 {
		p.hint("Left out are the callers of %s, each called in over %d places.", firstFew(walk.common), maxCallsPerName)
	}
	if len(walk.unsure) > 0 {
		p.hint("Uses that match %s by name only are not followed, as other definitions share the name.", firstFew(walk.unsure))
	}
	return err
}

// firstFew lists the first names, and says if there are more.
func firstFew(names []string) string {
	const most = 5
	if len(names) > most {
		return strings.Join(names[:most], ", ") + ", and more"
	}
	return strings.Join(names, ", ")
}

func (w *impact) doubt(name string) {
	if !slices.Contains(w.unsure, name) {
		w.unsure = append(w.unsure, name)
	}
}

func (r *reference) location() location { return location{r.File, r.Line, r.Column} }

// isRare reports whether so few definitions have the name that a use of it probably means the subject.
func (s *subject) isRare() bool {
	count := 0
	for _, d := range s.definitions {
		if !d.Symbol.Declaration() {
			count++
		}
	}
	return count <= maxNamesakes
}

// follow queues the function around a reference for the next depth.
func (w *impact) follow(r reference) {
	if r.Symbol == "" {
		return
	}
	user, ok := r.user.Symbol, true
	for ok && !user.Kind().Callable() && user.Kind() != facts.Macro {
		user, ok = user.Parent()
	}
	if !ok {
		return
	}
	key := callerKey{r.File, user.QualifiedName()}
	if w.followed[key] {
		return
	}
	if len(w.next) == maxCallers {
		w.overflow = true
		return
	}
	w.followed[key] = true
	w.next = append(w.next, caller{definition{r.user.file, user}, r.Confidence == protocol.ConfidenceResolved})
}

// addDepth adds the calls of the queued callers, and queues the functions that make them.
func (w *impact) addDepth(depth int) error {
	callers := w.next
	w.next = nil
	var calls []reference
	for _, c := range callers {
		if time.Now().After(w.waitEnd) && !w.snapshot.Status().Ready {
			w.partial = true
			break
		}
		found, err := w.callsOf(c)
		if err != nil {
			return err
		}
		calls = append(calls, found...)
	}
	if len(callers) > 0 && len(calls)+len(w.common)+len(w.unsure) == 0 && !w.partial {
		w.hint("No calls at depth %d. A function that is passed as a value is not followed.", depth)
	}
	slices.SortStableFunc(calls, func(a, b reference) int {
		// Of two for one place, "resolved" sorts after "name", and is to come first.
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, strings.Compare(b.Confidence, a.Confidence))
	})
	for _, r := range calls {
		if w.reported[r.location()] {
			continue
		}
		if w.reported[r.location()], r.Depth = true, depth; depth < w.params.Depth {
			w.follow(r)
		}
		given := depth < w.depth || depth == w.depth && w.from.Follows(r.File, r.Line, r.Column)
		if file, _ := w.snapshot.Lookup(r.File); !given && w.snapshot.InScope(file, &w.scope) && !w.add(r.Reference) {
			break
		}
	}
	return nil
}

// callsOf returns the calls of a function, or none if it has too many.
func (w *impact) callsOf(c caller) (calls []reference, err error) {
	own, qualified := c.Name(), c.QualifiedName()
	tables, err := w.tables(needWord(own), workspace.Scope{})
	if err != nil {
		return nil, err
	}
	name := methods.Name{Own: own, Qualifiers: append([]string{moduleName(c.file)}, methods.Owners(c.Symbol)...)}
	s := newSubject(tables, name, func(f workspace.Parsed, s symtab.Symbol) bool {
		return f.Path == c.file.Path && s.QualifiedName() == qualified
	})
	rare := s.isRare()
	err = w.findUses(&useSearch{subject: s, callsOnly: true, most: math.MaxInt}, func(r reference) bool {
		if rare || r.Confidence == protocol.ConfidenceResolved {
			if !c.resolved {
				r.Confidence = protocol.ConfidenceName
			}
			calls = append(calls, r)
		} else {
			w.doubt(qualified)
		}
		return len(calls) <= maxCallsPerName
	})
	if len(calls) > maxCallsPerName {
		w.common = append(w.common, qualified)
		return nil, err
	}
	return calls, err
}
