package prune

import "bytes"

// Each function here returns the offset after what starts at the given one, or
// lost if it does not end as it should.
const lost = -1

func isWordByte(b byte) bool { return isLetter(b) || isDigit(b) || b >= 0x80 || b == '$' }

func wordEnd(text []byte, i int) int {
	for i < len(text) && isWordByte(text[i]) {
		i++
	}
	return i
}

func hasAt(text []byte, i int, s string) bool {
	return len(text)-i >= len(s) && string(text[i:i+len(s)]) == s
}

// through returns the offset after the next occurrence of closer.
func through(text []byte, i int, closer string) int {
	if n := bytes.Index(text[i:], []byte(closer)); n >= 0 {
		return i + n + len(closer)
	}
	return lost
}

// lineEnd returns the offset of the line's end. Where joins is set, a backslash
// before it joins the next line on.
func lineEnd(text []byte, i int, joins bool) int {
	for {
		n := bytes.IndexByte(text[i:], '\n')
		if n < 0 {
			return len(text)
		}
		if i += n + 1; !joins || text[i-2] != '\\' {
			return i - 1
		}
	}
}

func blockCommentEnd(text []byte, i int, nests bool) int {
	if !nests {
		return through(text, i+2, "*/")
	}
	for depth := 0; i < len(text); i++ {
		if hasAt(text, i, "/*") {
			depth, i = depth+1, i+1
		} else if hasAt(text, i, "*/") {
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return lost
}

// quotedEnd skips a string between two quotes, in which a backslash escapes.
func quotedEnd(text []byte, i int, quote string, manyLines bool) int {
	for i += len(quote); i < len(text); i++ {
		switch b := text[i]; {
		case b == '\\':
			i++
		case b == quote[0] && hasAt(text, i, quote):
			return i + len(quote)
		case b == '\n' && !manyLines:
			return lost
		}
	}
	return lost
}

// stringEnd skips what starts with a single or double quote.
func (d *dialect) stringEnd(text []byte, i int) int {
	quote := `"""`
	if text[i] == '\'' {
		quote = "'''"
	}
	switch {
	case d.tripleQuotes && hasAt(text, i, quote):
		return quotedEnd(text, i, quote, true)
	case d.rust && text[i] == '\'':
		if end := wordEnd(text, i+1); end > i+1 && !hasAt(text, end, "'") {
			return end // a lifetime
		}
	}
	return quotedEnd(text, i, quote[:1], d.rust)
}

// wordOrLiteralEnd skips a name, a number, or a raw string with its prefix.
func (d *dialect) wordOrLiteralEnd(text []byte, start int) int {
	i := wordEnd(text, start)
	if i == len(text) || text[i] != '"' && text[i] != '#' && text[i] != '\'' {
		return i
	}
	switch word := string(text[start:i]); {
	case d.rust && (word == "r" || word == "br" || word == "cr"):
		quote := len(text) - len(bytes.TrimLeft(text[i:], "#"))
		if hasAt(text, quote, `"`) {
			return through(text, quote+1, `"`+string(text[i:quote]))
		}
	case d.delimitedRaw && text[i] == '"' && len(word) <= len("u8R") && text[i-1] == 'R':
		body := through(text, i, "(")
		if body == lost {
			return lost
		}
		return through(text, body, ")"+string(text[i+1:body-1])+`"`)
	case d.directives && isDigit(text[start]):
		for hasAt(text, i, "'") { // it separates digits
			i = wordEnd(text, i+1)
		}
	}
	return i
}

// closingBrace returns the offset of the brace that ends the block whose text
// starts at i, in a language with plain prose. It is several times faster than
// reading tokens, and gives up at limit or at anything unusual.
func (d *dialect) closingBrace(text []byte, i, limit int) int {
	for depth := 1; i != lost; {
		for i < limit && !mayHideOrBeBrace(text[i]) {
			i++
		}
		if i >= limit {
			break
		}
		switch b := text[i]; {
		case b == '{':
			depth, i = depth+1, i+1
		case b == '}':
			if depth--; depth == 0 {
				return i
			}
			i++
		case b == '/' && hasAt(text, i, "//"):
			i = lineEnd(text, i, d.directives)
		case b == '/' && hasAt(text, i, "/*"):
			i = blockCommentEnd(text, i, d.rust)
		case b == '/':
			i++
		case b == '#' || isWordByte(text[i-1]): // a directive, or a literal with a prefix
			return lost
		case b == '`':
			i = through(text, i+1, "`")
		default:
			i = d.stringEnd(text, i)
		}
	}
	return lost
}

func mayHideOrBeBrace(b byte) bool {
	const low, high = 1<<'"' | 1<<'#' | 1<<'\'' | 1<<'/', 1<<('`'-64) | 1<<('{'-64) | 1<<('}'-64)
	return (uint64(low)>>b|uint64(high)>>(b-64))&1 != 0
}

// templateEnd skips a template string's text, and reports whether code follows.
func templateEnd(text []byte, i int) (end int, code bool) {
	for i++; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '`':
			return i + 1, false
		case hasAt(text, i, "${"):
			return i + 2, true
		}
	}
	return lost, false
}

func regexEnd(text []byte, i int) int {
	inClass := false
	for i++; i < len(text) && text[i] != '\n'; i++ {
		switch b := text[i]; {
		case b == '\\':
			i++
		case b == '[' || b == ']':
			inClass = b == '['
		case b == '/' && !inClass:
			return i + 1
		}
	}
	return lost
}

// directiveEnd returns the offset of the line end that ends a directive.
func directiveEnd(text []byte, i int) int {
	for i != lost && i < len(text) && text[i] != '\n' {
		switch {
		case text[i] == '\\':
			i = min(i+2, len(text))
		case text[i] == '"':
			if i = quotedEnd(text, i, `"`, false); i == lost {
				return lost
			}
		case hasAt(text, i, `'"'`):
			i += 3
		case hasAt(text, i, "/*"):
			i = blockCommentEnd(text, i, false)
		case hasAt(text, i, "//"):
			return lineEnd(text, i, true)
		default:
			i++
		}
	}
	return i
}
