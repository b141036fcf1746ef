package parse

import (
	"bytes"
	"fmt"
	"regexp"
)

// A respelling hides from a grammar what it would misread. It leaves its argument unchanged, and moves no offset.

var rustFlags = regexp.MustCompile(`struct \w+: \w+ \{[^{}]*\}`)

func respellRust(text []byte) []byte {
	if bytes.Contains(text, []byte("bitflags!")) {
		text = rustFlags.ReplaceAllFunc(text, flagsAsEnum)
	}
	text = replace(text, `unsafe extern "C" {`, `       extern "C" {`)
	text = replace(text, " safe fn ", " fn      ")
	return replace(text, " safe static ", " static      ")
}

// flagsAsEnum turns "struct A: u8 { const B = 1; }" into "enum A { B = 1, }".
func flagsAsEnum(flags []byte) []byte {
	head, body, _ := bytes.Cut(flags, []byte("{"))
	name, _, _ := bytes.Cut(head[len("struct "):], []byte(":"))
	body = replace(replace(body, "const ", "      "), ";", ",")
	return fmt.Appendf(nil, "enum   %-*s{%s", len(head)-len("struct "), name, body)
}

var kotlinClassHead = regexp.MustCompile(`class \w+(<.*>)?(\s+(@\w+(\(.*\))?|private|protected|internal|public|actual))*\s+constructor\b`)

func respellKotlin(text []byte) []byte {
	if bytes.Contains(text, []byte("constructor")) { // the grammar would end the class at a line break before that word
		text = kotlinClassHead.ReplaceAllFunc(text, func(head []byte) []byte { return replace(head, "\n", " ") })
	}
	return replace(text, "fun interface ", "interface     ")
}

var csharpBodiless = regexp.MustCompile(`^[ \t]*(\[.*\][ \t]*)?((public|internal|private|protected|file|sealed|abstract|static|partial|readonly|ref|unsafe|new)\s+)*` +
	`(class|struct|interface)\s+\w+\s*([<(:][^{};/]*)?;\s`)

// respellCSharp gives "class A;" a body, in place of its semicolon and the blank after that.
func respellCSharp(text []byte) []byte {
	respelt := append(bytes.Clone(text), '\n')
	offset := 0
	for line := range bytes.Lines(text) {
		if bytes.Contains(line, []byte("class ")) || bytes.Contains(line, []byte("struct ")) || bytes.Contains(line, []byte("interface ")) {
			if head := csharpBodiless.Find(respelt[offset:min(offset+longestSignature, len(respelt))]); head != nil {
				copy(head[len(head)-2:], "{}")
			}
		}
		offset += len(line)
	}
	return bytes.TrimSuffix(respelt, []byte("\n"))
}

var (
	phpEnumHead  = regexp.MustCompile(`(?m)^[ \t]*enum\s+\w+[\w\s:,\\]*\{`)
	phpEnumToken = regexp.MustCompile(`(?s)'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|/\*.*?\*/|(?://|#[^\[])[^\n]*|[{};]|` +
		`\b(?:(?:public|protected|private|final)\s+)*const\s+(?:[\w?|\\]+\s+)?(\w+)\s*=`)
)

// respellPHP hides the constants of enums, which the grammar does not allow there.
func respellPHP(text []byte) []byte {
	if !bytes.Contains(text, []byte("enum ")) || !bytes.Contains(text, []byte("const ")) {
		return text
	}
	respelt := bytes.Clone(text)
	for rest := respelt; ; {
		head := phpEnumHead.FindIndex(rest)
		if head == nil {
			return respelt
		}
		rest = constantsAsCases(rest[head[1]:])
	}
}

// constantsAsCases turns each "const A = ['text'];" in an enum's body into "case  A    /*  */ ;", in place.
// The comment keeps the string among the prose. It returns the text after the enum.
func constantsAsCases(body []byte) []byte {
	inValue := false
	for depth := 1; depth > 0; {
		at := phpEnumToken.FindSubmatchIndex(body)
		if at == nil {
			return nil
		}
		if inValue {
			blank(body[:at[0]])
		}
		switch token := body[at[0]:at[1]]; {
		case at[2] >= 0:
			blank(body[at[0]:at[2]])
			blank(body[at[3]:at[1]])
			copy(token, "case")
			inValue = true
		case token[0] == '{':
			depth, inValue = depth+1, false
		case token[0] == '}':
			depth, inValue = depth-1, false
		case token[0] == ';':
			inValue = false
		case inValue && (token[0] == '"' || token[0] == '\''):
			if blank(token); len(token) >= len("/**/") {
				copy(token, "/*")
				copy(token[len(token)-2:], "*/")
			}
		}
		body = body[at[1]:]
	}
	return body
}

// blank keeps only the line ends, at which comments stop.
func blank(text []byte) {
	for i, b := range text {
		if b != '\n' {
			text[i] = ' '
		}
	}
}

func replace(text []byte, from, to string) []byte {
	if !bytes.Contains(text, []byte(from)) {
		return text // without a copy
	}
	return bytes.ReplaceAll(text, []byte(from), []byte(to))
}

// respellMarkdown hides the fences in a code block that follow other text, as in "/// ```". The grammar would end the block there.
func respellMarkdown(text []byte) []byte {
	const shortestFence = 3
	respelt := bytes.Clone(text)
	var open []byte // the fence that began the current block
	for line := range bytes.Lines(respelt) {
		line = bytes.Trim(line, " \t\n>")
		switch before := bytes.TrimRight(line, "`~"); {
		case open == nil:
			line = bytes.TrimLeft(line, " -+*.)0123456789") // list markers
			info := bytes.TrimLeft(line, "`~")
			if n := len(line) - len(info); n >= shortestFence && !bytes.Contains(info, []byte("`")) {
				open = line[:n]
			}
		case len(before) == 0 && bytes.HasPrefix(line, open):
			open = nil
		case len(before) > 0 && len(line)-len(before) >= shortestFence:
			blank(line[len(before):])
		}
	}
	return respelt
}
