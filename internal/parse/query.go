package parse

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"

	"rts/internal/facts"
)

//go:embed queries/*.scm
var queryFiles embed.FS

// A role is what a capture's name means. The roles are described in docs/languages.md.
type role uint8

// The order matters to collector.add: the roles from roleDecorator on stand for themselves, and those after roleScope are taken from a first parse only.
const (
	roleDefinition role = iota // a capture named after a kind
	roleName
	roleQualified
	roleOwner
	roleBody
	roleDoc
	roleDeclaration
	roleAttribute
	roleIgnored
	roleDecorator
	roleModifier
	roleLocal
	roleScope
	roleReparse
	roleComment
	roleString
	roleCode
	rolePackage
	roleImport
	roleImportList
	roleImportTree
	rolePath
	roleMember
	roleAll
	roleDefault
	roleAlias
	roleTest
	roleCount
)

var roleNames = [roleCount]string{
	roleName: "name", roleQualified: "qualified", roleOwner: "owner", roleBody: "body", roleDoc: "doc",
	roleDeclaration: "declaration", roleAttribute: "attribute", roleIgnored: "ignored", roleDecorator: "decorator", roleModifier: "modifier",
	roleLocal: "local", roleScope: "scope", roleReparse: "reparse",
	roleComment: "comment", roleString: "string", roleCode: "code", rolePackage: "package",
	roleImport: "import", roleImportList: "import.list", roleImportTree: "import.tree", rolePath: "path", roleMember: "member",
	roleAll: "member.all", roleDefault: "member.default", roleAlias: "alias", roleTest: "_",
}

// query is a language's compiled definition query.
type query struct {
	language *sitter.Language
	compiled *sitter.Query
	meanings []meaning // by capture index
	filters  []filter  // by pattern index
}

type meaning struct {
	role role
	kind facts.Kind
}

// filter is a pattern's (#match? @capture "regex"), the only predicate that definition queries use.
type filter struct {
	role    role
	pattern *regexp.Regexp // nil if the pattern has no filter
}

func compile(g *grammar) (*query, error) {
	var source []byte
	for name := range strings.FieldsSeq(g.queries) {
		file, err := queryFiles.ReadFile("queries/" + name + ".scm")
		if err != nil {
			return nil, err
		}
		source = append(source, file...)
	}
	q := &query{language: g.language()}
	var err error
	if q.compiled, err = sitter.NewQuery(source, q.language); err == nil {
		err = q.interpret()
	}
	if err != nil {
		return nil, fmt.Errorf("query %q: %w", g.queries, err)
	}
	return q, nil
}

// interpret fills in the meanings and filters.
func (q *query) interpret() error {
	for i := range q.compiled.CaptureCount() {
		name := q.compiled.CaptureNameForId(i)
		kind, isKind := facts.ParseKind(name)
		r := slices.Index(roleNames[:], name)
		if !isKind && r < 0 {
			return fmt.Errorf("unknown capture @%s", name)
		}
		q.meanings = append(q.meanings, meaning{role(max(r, 0)), kind})
	}
	q.filters = make([]filter, q.compiled.PatternCount())
	for i := range q.filters {
		for _, steps := range q.compiled.PredicatesForPattern(uint32(i)) {
			if q.compiled.StringValueForId(steps[0].ValueId) != "match?" || q.filters[i].pattern != nil {
				return fmt.Errorf("pattern %d: the only predicate allowed is one #match?", i)
			}
			pattern, err := regexp.Compile(q.compiled.StringValueForId(steps[2].ValueId))
			if err != nil {
				return err
			}
			q.filters[i] = filter{q.meanings[steps[1].ValueId].role, pattern}
		}
	}
	return nil
}

// match is one match of a definition query, with its captures sorted by role.
type match struct {
	spans   [roleCount]facts.Span // in the file; empty where there is no capture
	roles   uint32                // a bit for each role captured
	kind    facts.Kind
	pattern uint16
}

func (m *match) has(r role) bool { return m.roles&(1<<r) != 0 }

// read turns captures in input into a match in text, and reports whether it passes its filter.
func (q *query) read(captures []capture, input []byte, locate func(facts.Span) facts.Span, text []byte) (match, bool) {
	m := match{pattern: uint16(captures[0].pattern)}
	for _, c := range captures {
		means := q.meanings[c.name]
		span := locate(trimBlank(facts.Span{Start: uint32(c.start), End: uint32(c.end)}, input))
		if m.has(means.role) { // as "~" and the name after it do, two nodes can make one capture
			span = facts.Span{Start: min(span.Start, m.spans[means.role].Start), End: max(span.End, m.spans[means.role].End)}
		}
		m.spans[means.role] = span
		m.roles |= 1 << means.role
		m.kind = max(m.kind, means.kind)
	}
	f := q.filters[m.pattern]
	return m, f.pattern == nil || f.pattern.Match(m.spans[f.role].In(text))
}
