package symbol

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"rts/internal/facts"
	"rts/internal/lang"
	"rts/internal/symtab"
	"rts/methods"
	"rts/methods/symbol/resolve"
	"rts/protocol"
	"rts/workspace"
)

// References answers Index.FindReferences. They come by depth, then in path and text order.
func References(ctx context.Context, snapshot *workspace.Snapshot, p protocol.FindReferencesParams) (protocol.FindReferencesResult, error) {
	page := &referencePage{request: newRequest(ctx, snapshot), params: &p}
	err := page.fill()
	return page.result, err
}

// A referencePage gathers references in order until it is full.
type referencePage struct {
	*request
	params *protocol.FindReferencesParams
	scope  workspace.Scope
	depth  int // with from, where the page starts
	from   methods.Position
	size   int
	result protocol.FindReferencesResult
}

func (p *referencePage) fill() (err error) {
	if p.scope, err = methods.Scope(p.ctx, p.snapshot, p.params.Scope); err != nil {
		return err
	}
	if err := p.resume(); err != nil {
		return err
	}
	subject, err := p.subjectNamed(p.params.Name)
	if err != nil {
		return err
	}
	direct := &useSearch{subject: subject, scope: p.scope, from: p.from, callsOnly: p.params.CallsOnly, most: p.params.PageSize() + 1}
	if p.depth == 1 {
		err = p.findUses(direct, func(r reference) bool { return p.add(r.Reference) })
	}
	if err == nil && p.params.Depth > 1 && !p.result.Truncated {
		err = p.addImpact(subject)
	}
	if err != nil {
		return err
	}
	if p.params.Cursor == "" {
		p.explain(subject, direct)
	}
	return p.finish(&p.result.Paging, p.scope, len(p.result.References))
}

// A cursor is a depth, a dot and a position.
func (p *referencePage) resume() (err error) {
	if p.depth = 1; p.params.Cursor == "" {
		return nil
	}
	depth, position, _ := strings.Cut(p.params.Cursor, ".")
	if p.depth, err = strconv.Atoi(depth); err != nil || p.depth < 1 || position == "" {
		return methods.BadCursor(p.params.Cursor)
	}
	p.from, err = methods.Resume(p.snapshot, position)
	return err
}

// add takes the next reference, and reports whether there was room for it.
func (p *referencePage) add(r protocol.Reference) bool {
	const perReference = 140
	p.size += perReference + protocol.StringSize(r.File) + protocol.StringSize(r.Text) + protocol.StringSize(r.Symbol)
	if count := len(p.result.References); count == p.params.PageSize() || count > 0 && p.size > protocol.MaxPageBytes {
		next := methods.Position{Path: r.File, Line: r.Line, Column: r.Column}
		p.result.Truncated, p.result.NextCursor = true, strconv.Itoa(r.Depth)+"."+methods.Cursor(p.snapshot, next)
		return false
	}
	p.result.References = append(p.result.References, r)
	return true
}

func (p *referencePage) hint(format string, args ...any) {
	p.result.Hints = append(p.result.Hints, fmt.Sprintf(format, args...))
}

// explain says what the references may be missing, or why they may be too many.
func (p *referencePage) explain(s *subject, search *useSearch) {
	found := len(p.result.References) > 0
	if !found {
		p.result.Hints = append(p.result.Hints, methods.ScopeHints(p.snapshot, p.scope)...)
	}
	switch names := s.wantedNames(); {
	case p.partial:
	case len(names) == 0:
		p.hint("No definition of %s was found in the workspace.", protocol.Quote(p.params.Name))
		if found {
			break
		}
		if similar := p.suggest(p.params.Name, workspace.Scope{}); len(similar) > 0 {
			p.hint("Similar names: %s.", strings.Join(similar, ", "))
		}
	case !found:
		p.hint("It is defined, but no use of it was found in code. Grep also searches comments and strings.")
	case len(names) > 1:
		p.hint("These are uses of several definitions; to pick one, qualify the name, as in %s.", strings.Join(names, " or "))
	}
	if search.elsewhere != "" {
		p.hint("The word also occurs in files whose language is not parsed, first in %s; grep finds those.", protocol.Quote(search.elsewhere))
	}
}

// A subject is a name whose uses are sought, with all the definitions that have it.
type subject struct {
	name        methods.Name
	definitions []resolve.Definition
}

// subjectNamed returns what a client's name means: the longest reading of it that is defined, or else the shortest.
func (r *request) subjectNamed(text string) (*subject, error) {
	readings := methods.Readings(text)
	tables, err := r.tables(needWord(readings[0].Own), workspace.Scope{})
	for i := len(readings) - 1; ; i-- {
		name := readings[i]
		s := newSubject(tables, name, name.Qualifies)
		if i == 0 || len(s.wantedNames()) > 0 {
			if strings.Contains(text, "/") {
				s.preferWholePath()
			}
			return s, err
		}
	}
}

// preferWholePath lets qualifiers that spell a path from the root rule out other paths that merely end alike.
func (s *subject) preferWholePath() {
	whole := func(d resolve.Definition) bool {
		spells := func(module []string) bool {
			return slices.Equal(append(module, methods.Owners(d.Symbol)...), s.name.Qualifiers)
		}
		return d.Wanted && (spells(methods.SplitPath(path.Dir(d.File.Path))) || spells(methods.ModulePath(d.File.Path)))
	}
	if slices.ContainsFunc(s.definitions, whole) {
		for i, d := range s.definitions {
			s.definitions[i].Wanted = whole(d)
		}
	}
}

func newSubject(tables []workspace.SymbolTable, name methods.Name, wanted func(workspace.Parsed, symtab.Symbol) bool) *subject {
	s := &subject{name: name}
	for _, table := range tables {
		for symbol := range table.Named(name.Own) {
			if file, ok := table.Owner(symbol.File()); ok && symbol.Kind() != facts.Heading {
				s.definitions = append(s.definitions, resolve.Definition{File: file, Symbol: symbol, Wanted: wanted(file, symbol)})
			}
		}
	}
	slices.SortStableFunc(s.definitions, func(a, b resolve.Definition) int { return strings.Compare(a.File.Path, b.File.Path) })
	return s
}

// wantedNames returns the first few different names that would each pick some of the wanted definitions.
func (s *subject) wantedNames() (names []string) {
	const most = 3
	for _, d := range s.definitions {
		if !d.Wanted {
			continue
		}
		name := d.Symbol.QualifiedName()
		if len(names) > 0 && d.Symbol.Kind() == facts.Method && strings.HasSuffix(name, s.name.Own+"."+s.name.Own) {
			continue // a constructor is not another thing than its class
		}
		if language := d.File.Facts.Language(); name == s.name.Own && (language == lang.Go || language.Syntax().FileIsModule) {
			name = moduleName(d.File) + "." + name
		}
		if !slices.Contains(names, name) {
			if names = append(names, name); len(names) == most {
				break
			}
		}
	}
	return names
}
