package parse

import (
	"cmp"
	"slices"

	"rts/internal/facts"
	"rts/internal/skeleton"
)

// collector gathers the matches in one file, in any order, and then makes facts of them.
type collector struct {
	grammar *grammar
	text    []byte

	marks    []mark
	macros   []skeleton.Macro
	leaders  []leader
	regions  []region
	reparse  []facts.Span
	repaired []uint32       // where each piece starts that parsed cleanly on its own, in order
	lists    []facts.Import // statements whose members are matched apart from them
	members  []facts.Import // candidates for those, each with its own span
	imports  []facts.Import
	pkg      string

	comments []facts.Span // in order, once file has begun
	lines    []uint32     // where each line starts, likewise
}

// A mark is a possible definition, or a scope that changes the meaning of the definitions in it.
type mark struct {
	role      role // roleDefinition, roleAttribute, roleIgnored, roleLocal or roleScope
	kind      facts.Kind
	trust     trust
	pattern   uint16
	qualified bool // name holds the owner too
	declared  bool

	whole, name, owner, signature, doc facts.Span

	ownEnd uint32 // where whole ended before hoistAttributes widened it, or 0
}

// trust orders the parses of one text. Where two find the same name, the lower value wins.
type trust uint8

const (
	cleanRepair trust = iota
	firstParse
	damagedRepair
)

// A leader is a decorator or a modifier that belongs to the definition after it.
type leader struct {
	facts.Span
	decorator bool
}

func (c *collector) reset(g *grammar, text []byte) {
	*c = collector{
		grammar: g, text: text,
		marks: c.marks[:0], leaders: c.leaders[:0], regions: c.regions[:0], comments: c.comments[:0], lines: c.lines[:0],
	}
}

func (c *collector) addLexed(s *skeleton.Skeleton) {
	c.macros, c.imports = s.Macros, s.Imports
	c.comments = append(c.comments, s.Comments...)
	for comments, strings := s.Comments, s.Strings; len(comments)+len(strings) > 0; {
		next := &comments
		if len(comments) == 0 || len(strings) > 0 && strings[0].Start < comments[0].Start {
			next = &strings
		}
		c.regions = append(c.regions, region{Span: (*next)[0]})
		*next = (*next)[1:]
	}
}

func (c *collector) add(m *match, t trust) {
	if m.has(roleDefinition) {
		c.addDefinition(m, t)
	}
	if m.has(roleIgnored) {
		c.marks = append(c.marks, mark{role: roleIgnored, trust: t, pattern: m.pattern, name: m.spans[roleName]})
	}
	if (m.has(rolePath) || m.has(roleMember)) && t == firstParse {
		c.addImport(m)
	}
	for r := roleDecorator; m.roles>>r != 0; r++ {
		span := m.spans[r]
		if span.Empty() || t != firstParse && r > roleScope {
			continue
		}
		switch r {
		case roleDecorator, roleModifier:
			c.leaders = append(c.leaders, leader{span, r == roleDecorator})
		case roleLocal, roleScope:
			c.marks = append(c.marks, mark{role: r, whole: span, owner: m.spans[roleOwner]})
		case roleReparse:
			c.reparse = append(c.reparse, facts.Span{Start: span.Start + 1, End: span.End - 1})
		case roleComment:
			c.comments = append(c.comments, span)
			c.regions = append(c.regions, region{Span: span})
		case roleString, roleCode:
			c.regions = append(c.regions, region{span, r == roleCode})
		case rolePackage:
			c.pkg = cmp.Or(c.pkg, dotted(span.In(c.text)))
		case roleImportTree:
			c.imports = appendImportTree(c.imports, span, c.text)
		}
	}
}

func (c *collector) addDefinition(m *match, t trust) {
	d := mark{
		kind: m.kind, trust: t, pattern: m.pattern, qualified: m.has(roleQualified), declared: m.has(roleDeclaration),
		whole: trimBlank(m.spans[roleDefinition], c.text), name: m.spans[roleName], owner: m.spans[roleOwner], doc: m.spans[roleDoc],
	}
	if d.qualified {
		d.name = m.spans[roleQualified]
	}
	if m.has(roleAttribute) {
		d.role = roleAttribute
	}
	d.name = bareName(d.name, d.kind, c.text)
	if d.name.Empty() || string(d.name.In(c.text)) == "_" {
		return
	}
	d.signature = d.whole
	if body := m.spans[roleBody]; !body.Empty() {
		d.signature.End = body.Start
	} else if !d.declared {
		d.signature.End = c.lineEnd(c.parametersEnd(d.name.End, d.whole.End), d.whole.End)
	}
	c.marks = append(c.marks, d)
}

func (c *collector) file() *facts.File {
	slices.SortFunc(c.comments, byStart)
	c.comments = slices.Compact(c.comments)
	slices.SortFunc(c.leaders, func(a, b leader) int { return byStart(a.Span, b.Span) })
	c.leaders = slices.Compact(c.leaders)
	c.finishImports()
	c.indexLines()
	return &facts.File{Package: c.pkg, Definitions: c.definitions(), Imports: c.imports, Prose: prose(c.regions)}
}

// byStart orders spans by their start, the longer first.
func byStart(a, b facts.Span) int {
	if a.Start != b.Start {
		return cmp.Compare(a.Start, b.Start)
	}
	return cmp.Compare(b.End, a.End)
}
