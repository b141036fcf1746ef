package grep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"rts/internal/lang"
	"rts/internal/ngram"
	"rts/internal/structure"
	"rts/internal/structure/prune"
	"rts/internal/structure/syntax"
	"rts/internal/worker"
	"rts/methods"
	"rts/protocol"
	"rts/workspace"
)

// maxFileHints bounds the hints that are each about one file.
const maxFileHints = 3

var errOverBudget = errors.New("the structural search is out of time")

// A structuralSearch is a search by structural_query or code_pattern.
type structuralSearch struct {
	*search
	plans []*plan // for the languages in which it compiles

	mu        sync.Mutex // guards the rest
	notes     []string   // hints
	fileHints int
}

// A plan runs the search in one language.
type plan struct {
	*structure.Remote
	language lang.ID
	filter   *prune.Filter
}

// structural answers a request for structure, within its budget.
func (s *search) structural(outer context.Context) (result protocol.GrepResult, err error) {
	ctx, cancel := context.WithTimeoutCause(outer, protocol.StructuralBudget, errOverBudget)
	defer cancel()
	overBudget := func(err error) bool {
		return err != nil && outer.Err() == nil && (ctx.Err() != nil || errors.Is(err, worker.ErrOvertime))
	}

	st := &structuralSearch{search: s}
	if err := st.compile(ctx); overBudget(err) {
		return result, st.timeout("could not be compiled")
	} else if err != nil {
		return result, err
	}
	page, err := s.run(ctx, st.candidates(), st.finder)
	if overBudget(err) {
		err = st.endEarly(page)
	}
	if err != nil {
		return result, err
	}
	result = page.result()
	result.Hints = append(result.Hints, st.notes...)
	if s.Cursor == "" {
		hints := s.hints(outer, page.total > 0)
		if hints == nil && page.total == 0 && page.next == nil {
			hints = st.howRead()
		}
		result.Hints = append(result.Hints, hints...)
	}
	return result, nil
}

// param names the member of the request that holds the search.
func (st *structuralSearch) param() string {
	if st.CodePattern != "" {
		return "code_pattern"
	}
	return "structural_query"
}

// compile makes a plan for each language that accepts the search, and narrows
// the scope to those. It fails if none does.
func (st *structuralSearch) compile(ctx context.Context) error {
	search := structure.Search{
		Source:     cmp.Or(st.CodePattern, st.StructuralQuery),
		IsPattern:  st.CodePattern != "",
		NoCaptures: !st.listsMatches(),
	}
	if st.regex != nil {
		search.Wanted = prune.Implied(st.regex.Query())
	}
	var accepted []lang.ID
	var faults []string
	refuse := func(id lang.ID, fault *syntax.Fault) {
		faults = append(faults, fmt.Sprintf("%s is not valid for %s: %v", st.param(), id, fault))
		st.notes = append(st.notes, fmt.Sprintf("No %s file was searched: %v.", id, fault))
	}
	for _, search.Language = range st.scope.Languages {
		remote, err := structure.Compile(ctx, st.snapshot.Workers(), search)
		switch {
		case errors.Is(err, worker.ErrCrashed) && search.IsPattern:
			refuse(search.Language, &syntax.Fault{Message: "the parser crashes on it; shorten it, or search for it as text"})
		case errors.Is(err, worker.ErrCrashed):
			return st.tooCostly("to compile")
		case err != nil:
			return err
		case remote.Fault == nil:
			accepted = append(accepted, search.Language)
			st.plans = append(st.plans, &plan{remote, search.Language, remote.Need.Filter()})
		case remote.Fault.Class == syntax.PredicateNotAllowed:
			return protocol.Errorf(protocol.StructuralQueryPredicateNotAllowed, "%s: %v", st.param(), remote.Fault)
		case remote.Fault.Class == syntax.RegexTooComplex:
			return protocol.Errorf(protocol.RegexTooComplex, "%s: %v", st.param(), remote.Fault)
		default:
			refuse(search.Language, remote.Fault)
		}
	}
	if st.scope.Languages = accepted; accepted == nil {
		return protocol.Errorf(protocol.StructuralQueryInvalid, "%s", strings.Join(faults, ". "))
	}
	return nil
}

func (st *structuralSearch) candidates() iter.Seq[workspace.Candidate] {
	queries := make([]ngram.Query, len(st.plans))
	for i, p := range st.plans {
		queries[i] = p.Need.Query()
	}
	return st.snapshot.Candidates(ngram.Or(queries...), workspace.WithinFile, st.remaining())
}

// endEarly makes a page that ran out of time lead on to the files that it did
// not finish. If it finished none, another would get no further.
func (st *structuralSearch) endEarly(p *page) error {
	switch {
	case p.next != nil:
	case p.last != "":
		p.next = &methods.Position{Path: p.last + "\x00"} // the least path after it
		st.notes = append(st.notes, fmt.Sprintf(
			"The search stopped after %v, so this covers only the files up to %s; go on with the cursor, or narrow it with a name or with paths.",
			protocol.StructuralBudget, protocol.Quote(p.last)))
	default:
		for first := range st.candidates() {
			return st.timeout("did not finish " + protocol.Quote(first.Path))
		}
	}
	return nil
}

func (st *structuralSearch) timeout(what string) error {
	return protocol.Errorf(protocol.StructuralQueryTimeout, "%s %s within %v; %s", st.param(), what, protocol.StructuralBudget, st.simplify())
}

func (st *structuralSearch) tooCostly(what string) error {
	return protocol.Errorf(protocol.StructuralQueryTimeout, "%s takes too much memory %s; %s", st.param(), what, st.simplify())
}

func (st *structuralSearch) simplify() string {
	if st.CodePattern != "" {
		return "use fewer holes, or leave large files out with globs"
	}
	return "never repeat (+ or *) what may be absent, use fewer wildcards, or leave large files out with globs"
}

// noteFile adds a hint about a file, unless there are enough of those.
func (st *structuralSearch) noteFile(format, path string) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if st.fileHints++; st.fileHints <= maxFileHints {
		st.notes = append(st.notes, fmt.Sprintf(format, protocol.Quote(path)))
	}
}

// howRead says what a pattern was taken to mean, which may be why it found nothing.
func (st *structuralSearch) howRead() []string {
	var kinds []string
	for _, p := range st.plans {
		kinds = append(kinds, p.Roots...)
	}
	if slices.Sort(kinds); kinds == nil || st.CodePattern == "" {
		return nil
	}
	return []string{fmt.Sprintf("The pattern was read as %s. $A stands for exactly one node, and $$$ for any number of arguments, statements or modifiers.",
		strings.Join(slices.Compact(kinds), " or "))}
}
