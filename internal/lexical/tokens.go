// Package lexical reads how a name is used from the tokens around it: whether it is called, what it is a member of,
// and whether a local variable has taken it.
//
// It stands in for a parser at query time, and is some hundred times faster. It needs a file's facts only to step over
// comments and strings and to find the enclosing function. It knows no other file, and where it cannot tell, it says so.
package lexical

import (
	"bytes"
	"slices"
	"sort"

	"rts/internal/facts"
	"rts/internal/lang"
	"rts/internal/symtab"
)

type tokenKind uint8

const (
	none tokenKind = iota // beyond either end of the tokens
	word
	constant
	selector // an operator between a qualifier and a member
	opener
	closer
	operator
)

type token struct {
	start, end int32
	inside     int32 // the opener of the innermost brackets around it, or -1
	mate       int32 // of an opener or closer; the end of the tokens or -1 if it has none
	kind       tokenKind
	startsLine bool
}

// Code is the text of one file. It tokenises one region at a time, so it is fastest when asked in source order.
// It serves one goroutine.
type Code struct {
	text     []byte
	facts    symtab.File
	language lang.ID
	syntax   *lang.Syntax
	style    style
	inName   [256]bool // the bytes that a name may hold
	imports  []facts.Import

	region   facts.Span
	tokens   []token
	bindings map[string][]binding // of the region, for the names asked about
}

// Reset points the code at a file's text, facts and imports.
func (c *Code) Reset(text []byte, file symtab.File, imports []facts.Import) {
	*c = Code{text: text, facts: file, imports: imports, tokens: c.tokens[:0]}
	c.setLanguage(file.Language())
}

var wordBytes = func() (table [256]bool) {
	for b := range table {
		table[b] = symtab.IsWordByte(byte(b))
	}
	return table
}()

func (c *Code) setLanguage(id lang.ID) {
	c.language, c.syntax, c.style, c.inName = id, id.Syntax(), styleOf(id), wordBytes
	for _, b := range []byte(c.syntax.NameBytes) {
		c.inName[b] = true
	}
}

// InImport reports whether the byte at offset lies in an import statement.
func (c *Code) InImport(offset int) bool {
	i := sort.Search(len(c.imports), func(i int) bool { return int(c.imports[i].End) > offset })
	return i < len(c.imports) && c.imports[i].Contains(uint32(offset))
}

// regionAround returns the text that bears on a use: all in which a local variable could have been declared.
func (c *Code) regionAround(offset int) facts.Span {
	if c.style.script {
		return facts.Span{End: uint32(len(c.text))}
	}
	var outermost facts.Span // function, or variable that may hold one
	for s, ok := c.facts.AtOffset(offset); ok; s, ok = s.Parent() {
		if kind := s.Kind(); !kind.IsType() && kind != facts.Module {
			outermost = s.Whole()
		}
	}
	if !outermost.Empty() {
		return outermost
	}
	const margin = 256
	start, end := max(offset-margin, 0), min(offset+2*margin, len(c.text))
	if i := bytes.IndexByte(c.text[start:offset], '\n'); i >= 0 && start > 0 {
		start += i
	}
	return facts.Span{Start: uint32(start), End: uint32(end)}
}

// enter makes sure that the tokens cover the region around offset, and returns the index of the token there.
func (c *Code) enter(offset int) int {
	if region := c.regionAround(offset); region != c.region {
		c.tokenise(region, c.facts.Prose)
	}
	return c.tokenAt(offset)
}

func (c *Code) tokenAt(offset int) int {
	return sort.Search(len(c.tokens), func(i int) bool { return int(c.tokens[i].end) > offset })
}

func (c *Code) tokenise(region facts.Span, nextProse func(offset int) (facts.Span, bool)) {
	c.region, c.tokens, c.bindings = region, c.tokens[:0], nil
	text := c.text[:min(int(region.End), len(c.text))]
	inside, startsLine := int32(-1), true
	prose, more := nextProse(int(region.Start))
	for at := int(region.Start); at < len(text); {
		start, kind := at, constant
		switch b := text[at]; {
		case more && at >= int(prose.Start):
			at = max(at, int(prose.End))
			if prose, more = nextProse(at); at == start || !startsString(b) {
				startsLine = startsLine || text[min(at, len(text))-1] == '\n'
				continue
			}
		case b <= ' ':
			at, startsLine = at+1, startsLine || b == '\n'
			continue
		default:
			end := len(text)
			if more {
				end = min(end, int(prose.Start))
			}
			kind, at = c.scan(text[:end], at)
		}
		t := token{start: int32(start), end: int32(at), inside: inside, mate: -1, kind: kind, startsLine: startsLine}
		if kind == opener {
			inside = int32(len(c.tokens))
		} else if kind == closer && inside >= 0 {
			c.tokens[inside].mate = int32(len(c.tokens))
			t.mate, t.inside, inside = inside, c.tokens[inside].inside, c.tokens[inside].inside
		}
		c.tokens, startsLine = append(c.tokens, t), false
	}
	for ; inside >= 0; inside = c.tokens[inside].inside {
		c.tokens[inside].mate = int32(len(c.tokens))
	}
}

// startsString tells a string from a comment by its first byte.
func startsString(b byte) bool { return b == '"' || b == '\'' || b == '`' || symtab.IsWordByte(b) }

var longOperators = [...]string{"...", "===", "!==", "..", ":=", "==", "!=", "<=", ">=", "=>", "->", "<-", "&&", "||", "+=", "-="}

// scan returns the kind and the end of the token at text[at].
func (c *Code) scan(text []byte, at int) (tokenKind, int) {
	b := text[at]
	switch b {
	case '(', '[', '{':
		return opener, at + 1
	case ')', ']', '}':
		return closer, at + 1
	case ',', ';', '*':
		return operator, at + 1
	case '\'':
		if at+2 < len(text) && text[at+2] == '\'' {
			return constant, at + 3
		}
	}
	if c.inName[b] {
		end := at + 1
		for end < len(text) && c.inName[text[end]] {
			end++
		}
		if b-'0' < 10 {
			return constant, end
		}
		return word, end
	}
	rest := text[at:]
	starts := func(s string) bool { return s[0] == b && len(rest) >= len(s) && string(rest[:len(s)]) == s }
	if i := slices.IndexFunc(c.syntax.Selectors, starts); i >= 0 && !starts("..") {
		return selector, at + len(c.syntax.Selectors[i])
	}
	if i := slices.IndexFunc(longOperators[:], starts); i >= 0 {
		return operator, at + len(longOperators[i])
	}
	return operator, at + 1
}

// at returns token i, or one of kind none.
func (c *Code) at(i int) token {
	if uint(i) >= uint(len(c.tokens)) {
		return token{inside: -1, mate: -1, startsLine: true}
	}
	return c.tokens[i]
}

func (c *Code) kind(i int) tokenKind { return c.at(i).kind }
func (c *Code) mate(i int) int       { return int(c.at(i).mate) }
func (c *Code) inside(i int) int     { return int(c.at(i).inside) }

func (c *Code) bytes(i int) []byte {
	t := c.at(i)
	return c.text[t.start:min(int(t.end), len(c.text))]
}

// is reports whether token i is one of the texts.
func (c *Code) is(i int, texts ...string) bool {
	token := c.bytes(i)
	for _, text := range texts {
		if string(token) == text {
			return true
		}
	}
	return false
}

// next returns the token after i, or after the brackets that i opens.
func (c *Code) next(i int) int {
	if c.kind(i) == opener {
		return c.mate(i) + 1
	}
	return i + 1
}

// previous returns the token before i, or before the brackets that i closes.
func (c *Code) previous(i int) int {
	if c.kind(i) == closer {
		return c.mate(i) - 1
	}
	return i - 1
}

// reach bounds every walk along the tokens, so that no text makes the work quadratic.
const reach = 256

// pastAngles returns the token after the type arguments that open at i, or i if there are none.
func (c *Code) pastAngles(i int) int {
	if !c.is(i, "<") {
		return i
	}
	depth := 0
	for j, steps := i, 0; steps < reach && c.kind(j) != none && c.kind(j) != closer && !c.is(j, ";", "&&", "||", "=="); j, steps = c.next(j), steps+1 {
		if c.is(j, "<") {
			depth++
		} else if c.is(j, ">") {
			if depth--; depth == 0 {
				return j + 1
			}
		}
	}
	return i
}

// beforeAngles returns the token before the type arguments that close at i, or i if there are none.
func (c *Code) beforeAngles(i int) int {
	if !c.is(i, ">") {
		return i
	}
	for j, steps := i, 0; steps < reach && c.kind(j) != none && c.kind(j) != opener && !c.is(j, ";"); j, steps = c.previous(j), steps+1 {
		if c.is(j, "<") && c.pastAngles(j) == i+1 {
			return j - 1
		}
	}
	return i
}
