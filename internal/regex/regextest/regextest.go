// Package regextest generates patterns and texts for property tests. They are
// drawn from the same few words, so that patterns often match, and the words are
// those that trip up an index: cases, other scripts, and bytes that are not UTF-8.
package regextest

import (
	"strings"

	"pgregory.net/rapid"
)

// Word generates a piece of text that holds no special character.
func Word() *rapid.Generator[string] {
	return rapid.SampledFrom([]string{
		"a", "b", "k", "s", "_", " ", "0", "ab", "Ab", "lock", "LOCK", "unlock", "socket_state", "Socket",
		"é", "É", "ошибка", "ОШИБКА", "模块", "\u017f", "\u212a", "loc\u212a", "\ufffd", "ß",
	})
}

// Text generates a few lines.
func Text() *rapid.Generator[string] {
	piece := rapid.OneOf(Word(), Word(), rapid.SampledFrom([]string{"\n", "\n", "\t", "(", ".", "\xff", "\xe2\x82"}))
	return rapid.Map(rapid.SliceOfN(piece, 0, 40), func(pieces []string) string { return strings.Join(pieces, "") })
}

// Pattern generates a valid regex, which holds \n only if multiline is set.
func Pattern(multiline bool) *rapid.Generator[string] {
	atoms := []string{
		`.`, `(?s:.)`, `\w`, `\W`, `\s`, `\d`, `\pL`, `[a-c]`, `[^a]`, `[kK]`, `[оО]`, `\(`, `^`, `$`, `\b`, `\B`, `\A`, `\z`, `(?:)`,
	}
	if multiline {
		atoms = append(atoms, `\n`, `\n`)
	}
	return rapid.Custom(func(t *rapid.T) string { return pattern(t, atoms, 3) })
}

func pattern(t *rapid.T, atoms []string, depth int) string {
	sub := func() string { return pattern(t, atoms, depth-1) }
	switch form := rapid.IntRange(0, 9).Draw(t, "form"); {
	case form < 3 && depth > 0:
		return sub() + sub()
	case form == 3 && depth > 0:
		return "(" + sub() + "|" + sub() + ")"
	case form == 4 && depth > 0:
		return "(?:" + sub() + ")" + rapid.SampledFrom([]string{"*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}", "{2,}", "{9}"}).Draw(t, "repeat")
	case form == 5 && depth > 0:
		return "(?i:" + sub() + ")"
	case form%2 == 0:
		return rapid.SampledFrom(atoms).Draw(t, "atom")
	}
	return Word().Draw(t, "word")
}
