package parse

import (
	"bytes"
	"strings"
	"unicode"

	"rts/internal/facts"
	"rts/internal/skeleton"
)

// bareName drops what surrounds a name: quotes, the colon of a Ruby symbol, the closing marks of a heading.
func bareName(name facts.Span, kind facts.Kind, text []byte) facts.Span {
	switch raw := name.In(text); {
	case len(raw) < 2:
	case kind == facts.Heading:
		if open := bytes.TrimRight(raw, "#"); bytes.HasSuffix(open, []byte(" ")) {
			name.End = name.Start + uint32(len(open))
		}
		return trimBlank(name, text)
	case raw[0] == raw[len(raw)-1] && (raw[0] == '"' || raw[0] == '\'' || raw[0] == '`'):
		return facts.Span{Start: name.Start + 1, End: name.End - 1}
	case raw[0] == ':' && raw[1] != ':':
		name.Start++
	}
	return name
}

// nameText returns a name as valid UTF-8 on one line. In code, a space stays only between two words: "operator ==" is "operator==".
func nameText(raw []byte, kind facts.Kind) string {
	plain := true
	for _, c := range raw {
		plain = plain && ' ' < c && c < 0x7f
	}
	if plain {
		return string(raw)
	}
	var name []byte
	for _, field := range bytes.Fields(bytes.ToValidUTF8(raw, []byte("\uFFFD"))) {
		if len(name) > 0 && (kind == facts.Heading || skeleton.IsWordByte(name[len(name)-1]) && skeleton.IsWordByte(field[0])) {
			name = append(name, ' ')
		}
		name = append(name, field...)
	}
	return string(name)
}

func inCapitals(name string) bool {
	return !strings.ContainsFunc(name, unicode.IsLower) && strings.ContainsFunc(name, unicode.IsUpper)
}

// splitQualified splits "a::b<c::d>::e", "a.b:e" or "a\e" before its last name.
func splitQualified(whole facts.Span, text []byte) (owner, name facts.Span) {
	raw := whole.In(text)
	depth, start := 0, 0
	for i, c := range raw {
		if depth == 0 && startsOperator(raw, i) {
			break
		}
		switch c {
		case '<', '(':
			depth++
		case '>', ')':
			depth--
		case ':', '.', '\\':
			if depth <= 0 {
				start = i + 1
			}
		}
	}
	cut := whole.Start + uint32(start)
	return facts.Span{Start: whole.Start, End: cut}, trimBlank(facts.Span{Start: cut, End: whole.End}, text)
}

// startsOperator reports whether the name of a C++ operator, whose signs bracket and separate nothing, starts at raw[i].
func startsOperator(raw []byte, i int) bool {
	rest, ok := bytes.CutPrefix(raw[i:], []byte("operator"))
	if !ok || len(rest) == 0 || i > 0 && skeleton.IsWordByte(raw[i-1]) {
		return false
	}
	return !skeleton.IsWordByte(rest[0]) && rest[0] != ':' && rest[0] != '.'
}

// dotted returns the names in a type or path joined by ".", without comments, type arguments, pointer signs and words that name nothing:
// "&'a mut crate::io::Buf<T>" is "io.Buf", and "Form.prototype" is "Form".
func dotted(raw []byte) string {
	const longest = 512 // bytes; many definitions may share one owner
	var out []byte
	depth := 0
	tuple := bytes.ContainsAny(raw, ", ") // otherwise parentheses only group
	for i := 0; i < len(raw) && len(out) < longest; i++ {
		switch c := raw[i]; {
		case c == '/' && bytes.HasPrefix(raw[i:], []byte("/*")):
			_, rest, _ := bytes.Cut(raw[i:], []byte("*/"))
			i = len(raw) - len(rest) - 1
		case c == '<' || c == '[' || c == '(' && tuple:
			depth++
		case c == '>' && (i == 0 || raw[i-1] != '-') || c == ']' || c == ')' && tuple:
			depth--
		case skeleton.IsWordByte(c):
			start := i
			for i+1 < len(raw) && skeleton.IsWordByte(raw[i+1]) && i-start < longest {
				i++
			}
			if depth > 0 || start > 0 && raw[start-1] == '\'' || namesNothing(raw[start:i+1], raw[i+1:]) {
				continue
			}
			if len(out) > 0 {
				out = append(out, '.')
			}
			out = append(out, raw[start:i+1]...)
		}
	}
	return strings.ToValidUTF8(string(out), "\uFFFD")
}

func namesNothing(word, rest []byte) bool {
	switch string(word) {
	case "mut", "dyn", "const", "template", "crate", "super", "self", "this", "prototype", "exports":
		return true
	}
	return string(word) == "module" && (len(rest) == 0 || bytes.HasPrefix(rest, []byte(".exports")))
}
