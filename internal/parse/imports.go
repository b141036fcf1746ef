package parse

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"rts/internal/facts"
	"rts/internal/skeleton"
)

func (c *collector) addImport(m *match) {
	part := func(r role) string {
		return strings.ToValidUTF8(string(bareName(m.spans[r], 0, c.text).In(c.text)), "\uFFFD")
	}
	imp := facts.Import{Span: m.spans[roleImport], Path: part(rolePath), Name: part(roleMember), Alias: part(roleAlias)}
	switch {
	case m.has(roleAll):
		imp.Name = "*"
	case m.has(roleDefault):
		imp.Name = "default"
	}
	switch {
	case m.has(roleImport):
		c.imports = append(c.imports, imp)
	case m.has(roleImportList):
		imp.Span = m.spans[roleImportList]
		c.lists = append(c.lists, imp)
	default:
		imp.Span = m.spans[roleMember]
		c.members = append(c.members, imp)
	}
}

// finishImports joins the members to the lists that hold them, and sorts the imports.
func (c *collector) finishImports() {
	inOrder := func(a, b facts.Import) int { return byStart(a.Span, b.Span) }
	slices.SortFunc(c.lists, inOrder)
	slices.SortFunc(c.members, inOrder)
	for _, member := range c.members {
		if list := importAt(c.lists, member.Start); list != nil {
			member.Span, member.Path = list.Span, list.Path
			c.imports = append(c.imports, member)
		}
	}
	slices.SortStableFunc(c.imports, inOrder)
}

// importAt returns one of the sorted imports whose statement holds offset, or nil.
func importAt(imports []facts.Import, offset uint32) *facts.Import {
	if i := sort.Search(len(imports), func(i int) bool { return imports[i].Start > offset }) - 1; i >= 0 && imports[i].Contains(offset) {
		return &imports[i]
	}
	return nil
}

// appendImportTree appends the imports of a statement in the syntax that Rust, Java, Kotlin, Scala and PHP share:
// keywords, then paths that may branch in braces and end in a wildcard or an alias.
//
//	use a::{b::{self, C as D}, e::*};    import a.b.{C => D, _}    use A\B\{C, D as E};
func appendImportTree(imports []facts.Import, statement facts.Span, text []byte) []facts.Import {
	const deepest = 32 // parts of a path
	var (
		path      []string
		branches  []int // for each open brace, the length of the path before it
		alias     string
		separator string
		previous  string
	)
	stem := func() int { // the length of the part of the path that stands outside the innermost brace
		if len(branches) == 0 {
			return 0
		}
		return branches[len(branches)-1]
	}
	finish := func() {
		if n := len(path); n > stem() && n <= deepest {
			if path[n-1] == "self" && n > 1 {
				n--
			}
			imp := facts.Import{Span: statement, Path: path[0], Alias: alias}
			if n > 1 {
				imp.Path, imp.Name = strings.Join(path[:n-1], separator), path[n-1]
			}
			imports = append(imports, imp)
		}
		path, alias = path[:stem()], ""
	}
	for rest := statement.In(text); len(rest) > 0; {
		var token string
		switch token, rest = importToken(rest); token {
		case "":
			continue
		case "::", ".", `\`:
			separator = token
		case "{":
			branches = append(branches, len(path))
		case ",", "}":
			finish()
			if token == "}" && len(branches) > 0 {
				branches = branches[:len(branches)-1]
				path = path[:stem()]
			}
		case "as", "=>", ";", "(", ")":
		default:
			switch previous {
			case "as", "=>":
				alias = token
			case "::", ".", `\`, "{", ",":
				if token == "_" {
					token = "*"
				}
				path = append(path, token)
			default: // the word before was a keyword
				if len(path) > stem() {
					path = path[:len(path)-1]
				}
				path = append(path, token)
			}
		}
		previous = token
	}
	finish()
	return imports
}

// importToken cuts the first word or sign from text. White space and comments give an empty token.
func importToken(text []byte) (token string, rest []byte) {
	n := 1
	switch start := string(text[:min(2, len(text))]); {
	case start == "//":
		_, rest, _ = bytes.Cut(text, []byte("\n"))
		return "", rest
	case start == "/*":
		_, rest, _ = bytes.Cut(text, []byte("*/"))
		return "", rest
	case isBlank(text[0]) || text[0] == '`':
		return "", text[1:]
	case start == "::" || start == "=>":
		n = 2
	case skeleton.IsWordByte(text[0]):
		for n < len(text) && skeleton.IsWordByte(text[n]) {
			n++
		}
	}
	return strings.ToValidUTF8(string(text[:n]), "\uFFFD"), text[n:]
}
