package fuzzy

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func lower(b byte) byte {
	if b-'A' < 26 {
		return b + ('a' - 'A')
	}
	return b
}

// significant reports whether a byte in lower case is part of a word, and no separator.
func significant(b byte) bool { return b-'a' < 26 || b-'0' < 10 || b >= utf8.RuneSelf }

func isASCII[T string | []byte](text T) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}

// foldNonASCII lowers the case of letters beyond ASCII, after which the matchers can compare bytes.
// ASCII letters keep theirs, as it shows where words start, and so do the few letters whose length would change.
func foldNonASCII[T string | []byte](text T) T {
	if isASCII(text) {
		return text
	}
	return T(strings.Map(func(r rune) rune {
		if folded := unicode.ToLower(r); r >= utf8.RuneSelf && utf8.RuneLen(folded) == utf8.RuneLen(r) {
			return folded
		}
		return r
	}, string(text)))
}

// lettersOf returns the significant bytes of text, in lower case.
func lettersOf(text string) []byte {
	var kept []byte
	for _, b := range []byte(foldNonASCII(text)) {
		if b = lower(b); significant(b) {
			kept = append(kept, b)
		}
	}
	return kept
}

// startsWord reports whether a word starts at text[i]: after a separator, at a change between letters and digits,
// or at the capitals of readFull and HTTPServer.
func startsWord(text []byte, i int) bool {
	if i == 0 {
		return true
	}
	before, b := text[i-1], text[i]
	switch {
	case !significant(lower(before)), (before-'0' < 10) != (b-'0' < 10):
		return true
	case b-'A' < 26:
		return before-'A' >= 26 || i+1 < len(text) && text[i+1]-'a' < 26
	}
	return false
}
