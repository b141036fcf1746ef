package parse

import (
	"slices"

	"rts/internal/lang"
	"rts/internal/structure"
	"rts/internal/structure/pattern"
	"rts/internal/structure/prune"
	tsquery "rts/internal/structure/query"
	"rts/internal/structure/syntax"
)

// maxPrograms is how many compiled searches a worker keeps.
const maxPrograms = 64

// A searcher runs structural searches. It is not safe for concurrent use.
type searcher struct {
	reader   *treeReader
	dialects map[*grammar]*dialect
	programs []*program // the most recently compiled last
	excerpt  prune.Excerpt

	// What the current file has given so far.
	matches    []syntax.Match
	incomplete bool
}

func newSearcher() *searcher {
	return &searcher{reader: newTreeReader(), dialects: map[*grammar]*dialect{}}
}

// A program is a search compiled for one grammar.
type program struct {
	structure.Search
	structure.Plan
	key     string
	grammar *grammar
	dialect *dialect

	pattern *pattern.Pattern // or else the next two
	query   *tsquery.Query
	shape   shape

	filter *prune.Filter
	roots  []bool // by kind, whether a match can be of it; nil if files must be parsed whole
}

// answer handles a message of package structure.
func (s *searcher) answer(message []byte) ([]byte, error) {
	request, err := structure.ParseRequest(message)
	if err != nil {
		return nil, err
	}
	p, err := s.programFor(request)
	switch {
	case err != nil:
		return nil, err
	case request.Op == structure.OpPlan:
		return s.plan(request, p)
	case request.Op == structure.OpParse:
		s.reader.parse(p.dialect, request.Text)
		return nil, nil
	}
	s.find(p, request.Text)
	return structure.EncodeMatches(s.matches, s.incomplete), nil
}

// plan describes a program together with its twin, if its language has a second
// grammar. A search that only one of them accepts can only match that one's files.
func (s *searcher) plan(request structure.Request, p *program) ([]byte, error) {
	if p.Language != lang.TypeScript {
		return p.Encode()
	}
	request.Path = ".tsx"
	twin, err := s.programFor(request)
	switch {
	case err != nil:
		return nil, err
	case twin.Fault != nil:
		return p.Encode()
	case p.Fault != nil:
		return twin.Encode()
	}
	both := p.Plan
	both.Need = prune.Or(p.Need, twin.Need)
	return both.Encode()
}

func (s *searcher) programFor(request structure.Request) (*program, error) {
	for _, p := range s.programs {
		if p.key == string(request.Key) && p.grammar == grammarOf(p.Language, request.Path) {
			return p, nil
		}
	}
	search, err := request.Search()
	if err != nil {
		return nil, err
	}
	if len(s.programs) == maxPrograms {
		s.programs[0].shape.close()
		s.programs = slices.Delete(s.programs, 0, 1)
	}
	p := s.compile(search, request.Path)
	p.key, s.programs = string(request.Key), append(s.programs, p)
	return p, nil
}

// compile returns a program for files like the one at path. Its shape must be closed.
func (s *searcher) compile(search structure.Search, path string) *program {
	p := &program{Search: search, grammar: grammarOf(search.Language, path)}
	if p.grammar == nil {
		p.Fault = &syntax.Fault{Message: "this language is not parsed; search it with text"}
		return p
	}
	if s.dialects[p.grammar] == nil {
		s.dialects[p.grammar] = newDialect(p.grammar.language())
	}
	p.dialect = s.dialects[p.grammar]

	var form interface {
		Need() prune.Need
		Names() []string
		Roots() []string
	}
	if search.IsPattern {
		p.pattern, p.Fault = pattern.Compile(search.Language, search.Source, func(text []byte) *syntax.Tree {
			s.reader.parse(p.dialect, text)
			return s.reader.flat()
		})
		form = p.pattern
	} else if p.query, p.Fault = tsquery.Compile(search.Language, &p.dialect.Grammar, search.Source); p.Fault == nil {
		p.shape, p.Fault = p.dialect.compileShape(p.query)
		form = p.query
	}
	if p.Fault == nil {
		if p.Names, p.Roots = form.Names(), form.Roots(); !search.Exhaustive {
			p.Need = prune.And(form.Need(), search.Wanted)
		}
		p.filter, p.roots = p.Need.Filter(), rootKinds(p.dialect.Kinds, p.Roots)
	}
	return p
}

// rootKinds marks the kinds with the given names, if pieces can be searched for them.
func rootKinds(kinds []syntax.Kind, names []string) []bool {
	if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !prune.SelfContained(name) }) {
		return nil
	}
	roots := make([]bool, len(kinds))
	for i, kind := range kinds {
		roots[i] = slices.Contains(names, kind.Name)
	}
	return roots
}
