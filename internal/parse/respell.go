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
			for i := len(before); i < len(line); i++ {
				line[i] = ' '
			}
		}
	}
	return respelt
}
