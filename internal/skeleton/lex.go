package skeleton

import (
	"bytes"

	"rts/internal/facts"
)

type token struct {
	facts.Span
	last int32 // for an opening bracket the token that closes it; otherwise the token itself
	kind byte  // one of the constants below, or the token's only byte
}

const (
	word       = 'w'
	number     = '0'
	quoted     = '"'
	scope      = 'S' // ::
	arrow      = 'A' // ->
	comparison = 'C' // an operator that holds <, > or = but neither brackets nor assigns
)

type dialect uint8

const (
	dialectC dialect = iota // also C++
	dialectGo
	dialectLua
	dialectProtobuf
)

var inWord = func() (table [256]bool) {
	for c := range table {
		table[c] = 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '$' || c >= 0x80
	}
	return table
}()

// IsWordByte reports whether a byte can be part of a name.
func IsWordByte(c byte) bool { return inWord[c] }

type lexer struct {
	*Skeleton
	dialect    dialect
	conditions []condition
}

// lex empties the skeleton, and fills in its tokens and all that refers to the original text.
func (s *Skeleton) lex(source []byte, d dialect) {
	*s = Skeleton{
		Text: s.Text[:0], Comments: s.Comments[:0], Strings: s.Strings[:0], Macros: s.Macros[:0],
		source: source, origin: s.origin[:0], tokens: s.tokens[:0],
	}
	l := lexer{Skeleton: s, dialect: d}
	for i := 0; i < len(source); {
		c, start := source[i], i
		switch {
		case c <= ' ' || c == '\\':
			i++
			continue
		case '0' <= c && c <= '9':
			i, c = l.number(i), number
		case inWord[c]:
			i, c = l.word(i), word
			if l.at(i) == '"' && d == dialectC && string(bytes.TrimLeft(source[start:i], "LUu8")) == "R" {
				i, c = l.rawString(i), quoted
			}
		case c == '#' && d == dialectC:
			i = l.directive(i)
			continue
		default:
			if i = l.comment(start); i > start {
				continue
			}
			if i = l.quoted(start); i > start {
				c = quoted
			} else {
				i, c = l.punctuation(start)
			}
		}
		s.tokens = append(s.tokens, token{Span: spanOf(start, i), kind: c})
	}
	if !s.pairBrackets(false) {
		s.pairBrackets(true)
	}
}

func spanOf(start, end int) facts.Span { return facts.Span{Start: uint32(start), End: uint32(end)} }

// at returns the byte at offset i, or 0 past the end.
func (l *lexer) at(i int) byte {
	if i < len(l.source) {
		return l.source[i]
	}
	return 0
}

// past returns the offset after the first mark at or after i, or the end of the source.
func (l *lexer) past(i int, mark string) int {
	if n := bytes.Index(l.source[i:], []byte(mark)); n >= 0 {
		return i + n + len(mark)
	}
	return len(l.source)
}

func (l *lexer) lineEnd(i int) int {
	if n := bytes.IndexByte(l.source[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(l.source)
}

// The methods below take the offset of a lexeme and return its end, which is the same offset if there is none.

func (l *lexer) word(i int) int {
	source := l.source
	for i < len(source) && inWord[source[i]] {
		i++
	}
	return i
}

func (l *lexer) number(i int) int {
	for i = l.word(i); l.at(i) == '.' || l.at(i) == '\'' && inWord[l.at(i+1)] && l.dialect == dialectC; {
		i = l.word(i + 1)
	}
	return i
}

func (l *lexer) comment(start int) int {
	c, next, end := l.source[start], l.at(start+1), start
	switch {
	case l.dialect == dialectLua:
		if c == '-' && next == '-' || start == 0 && c == '#' {
			if end = l.longBracket(start + 2); end == start+2 {
				end = l.lineEnd(start)
			}
		}
	case c == '/' && next == '/':
		end = l.lineEnd(start)
		for l.dialect == dialectC && end < len(l.source) && l.source[end-1] == '\\' {
			end = l.lineEnd(end + 1)
		}
	case c == '/' && next == '*':
		end = l.past(start+2, "*/")
	}
	if end > start {
		l.Comments = append(l.Comments, spanOf(start, end))
	}
	return end
}

// quoted reads a string or character literal. One that is left open ends with its line.
func (l *lexer) quoted(start int) int {
	end := start
	switch quote := l.source[start]; {
	case quote == '"' || quote == '\'':
		for end++; end < len(l.source) && l.source[end] != quote && l.source[end] != '\n'; end++ {
			if l.source[end] == '\\' {
				end++
			}
		}
		if l.at(end) == quote {
			end++
		}
		end = min(end, len(l.source))
	case quote == '`' && l.dialect == dialectGo:
		end = l.past(start+1, "`")
	case quote == '[' && l.dialect == dialectLua:
		end = l.longBracket(start)
	}
	if end > start {
		l.Strings = append(l.Strings, spanOf(start, end))
	}
	return end
}

// rawString reads the "tag(…)tag" of a C++ raw string, or else an ordinary string.
func (l *lexer) rawString(start int) int {
	const longestTag = 16
	tag, _, ok := bytes.Cut(l.source[start+1:min(start+2+longestTag, len(l.source))], []byte("("))
	if !ok || bytes.ContainsAny(tag, " \"\\\n") {
		return l.quoted(start)
	}
	end := l.past(start, ")"+string(tag)+`"`)
	l.Strings = append(l.Strings, spanOf(start, end))
	return end
}

// longBracket reads Lua's [==[…]==].
func (l *lexer) longBracket(start int) int {
	i := start + 1
	for l.at(start) == '[' && l.at(i) == '=' {
		i++
	}
	if l.at(start) != '[' || l.at(i) != '[' {
		return start
	}
	return l.past(i, "]"+string(l.source[start+1:i])+"]")
}

func (l *lexer) punctuation(i int) (end int, kind byte) {
	switch c, next := l.source[i], l.at(i+1); {
	case c == ':' && next == ':':
		return i + 2, scope
	case c == '-' && next == '>':
		return i + 2, arrow
	case c == '<' && next == '<', next == '=' && (c == '<' || c == '=' || c == '!' || c == '>' && i > 0 && l.source[i-1] == ' '):
		return i + 2, comparison
	default:
		return i + 1, c
	}
}

// pairBrackets sets the last field of every token, and reports whether every bracket was closed. One that was not opens no group.
//
// Braces outrank the other brackets, so a stray parenthesis does no harm beyond its block.
// With byIndentation, an unindented brace also closes the blocks that were opened on indented lines.
func (s *Skeleton) pairBrackets(byIndentation bool) bool {
	type opener struct {
		*token
		indented bool
	}
	var open []opener
	indented := false
	for i := range s.tokens {
		t := &s.tokens[i]
		t.last = int32(i)
		if byIndentation && bytes.IndexByte(s.gapBefore(i), '\n') >= 0 {
			indented = s.source[t.Start-1] != '\n'
		}
		switch t.kind {
		case '(', '[', '{':
			open = append(open, opener{t, indented})
		case ')', ']':
			if n := len(open) - 1; n >= 0 && open[n].kind != '{' {
				open[n].last, open = t.last, open[:n]
			}
		case '}':
			for len(open) > 0 {
				o := open[len(open)-1]
				open = open[:len(open)-1]
				if o.kind == '{' && (indented || !o.indented || len(open) == 0) {
					o.last = t.last
					break
				}
			}
		}
	}
	return len(open) == 0
}
