package fuzzy

import (
	"strings"
	"unicode/utf8"
)

// Glob is a pattern for a whole name, in which * stands for any characters and ? for one. Case counts.
type Glob string

// Literals returns the pieces between the wildcards. A matching name holds them all.
func (g Glob) Literals() []string {
	return strings.FieldsFunc(string(g), func(r rune) bool { return r == '*' || r == '?' })
}

// Filter returns what Name requires.
func (g Glob) Filter() Filter {
	f := Filter{MinLength: len(g) - strings.Count(string(g), "*"), MaxLength: unlimited}
	if f.MinLength == len(g) {
		f.MaxLength = len(g) + (utf8.UTFMax-1)*strings.Count(string(g), "?")
	}
	for _, literal := range g.Literals() {
		traits := TraitsOf(literal)
		f.Required.letters |= traits.letters
		f.Required.pairs |= traits.pairs
	}
	return f
}

// Name reports whether the name matches. The cost of a match is the name's length.
func (g Glob) Name(name []byte) (cost int, ok bool) {
	// On a mismatch only the latest star takes one more character, as it can absorb whatever an earlier one could.
	p, n, afterStar, starEnd := 0, 0, -1, 0
	for n < len(name) {
		switch {
		case p < len(g) && g[p] == '*':
			p++
			afterStar, starEnd = p, n
		case p < len(g) && g[p] == '?':
			_, size := utf8.DecodeRune(name[n:])
			p, n = p+1, n+size
		case p < len(g) && g[p] == name[n]:
			p, n = p+1, n+1
		case afterStar >= 0:
			_, size := utf8.DecodeRune(name[starEnd:])
			starEnd += size
			p, n = afterStar, starEnd
		default:
			return 0, false
		}
	}
	return len(name), strings.Trim(string(g[p:]), "*") == ""
}
