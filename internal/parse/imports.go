package parse

import (
	"bytes"
	"strings"

	"rts/internal/facts"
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
	c.imports = append(c.imports, imp)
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
	finish := func() {
		stem := 0
		if len(branches) > 0 {
			stem = branches[len(branches)-1]
		}
		if n := len(path); n > stem && n <= deepest {
			if path[n-1] == "self" && n > 1 {
				n--
			}
			imp := facts.Import{Span: statement, Path: path[0], Alias: alias}
			if n > 1 {
				imp.Path, imp.Name = strings.Join(path[:n-1], separator), path[n-1]
			}
			imports = append(imports, imp)
		}
		path, alias = path[:stem], ""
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
				path = path[:0]
				if n := len(branches); n > 0 {
					path = path[:branches[n-1]]
				}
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
				if len(path) > 0 && (len(branches) == 0 || len(path) > branches[len(branches)-1]) {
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
	case isWordByte(text[0]):
		for n < len(text) && isWordByte(text[n]) {
			n++
		}
	}
	return strings.ToValidUTF8(string(text[:n]), "\uFFFD"), text[n:]
}
