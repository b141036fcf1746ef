package ignore

import (
	"fmt"
	"strings"
)

// A byteSet is the bytes that a bracket expression matches.
type byteSet [256]bool

func (s *byteSet) add(low, high byte) {
	for c := int(low); c <= int(high); c++ {
		s[c] = true
	}
}

// addNamed adds a class such as "alpha", and reports whether there is one.
func (s *byteSet) addNamed(name string) bool {
	ranges := map[string]string{
		"alnum": "09AZaz", "alpha": "AZaz", "blank": "  \t\t", "cntrl": "\x00\x1f\x7f\x7f",
		"digit": "09", "graph": "!~", "lower": "az", "print": " ~", "punct": "!/:@[`{~",
		"space": "  \t\n\r\r", "upper": "AZ", "xdigit": "09AFaf",
	}[name]
	for i := 0; i < len(ranges); i += 2 {
		s.add(ranges[i], ranges[i+1])
	}
	return ranges != ""
}

// class translates the bracket expression that pattern starts with. The width is
// 0 if it is malformed or matches no byte.
func class(pattern string, fold bool) (wildcard string, width int) {
	i := 1
	negated := strings.HasPrefix(pattern, "[!") || strings.HasPrefix(pattern, "[^")
	if negated {
		i++
	}
	var set byteSet
	low := -1 // the byte that a "-" would start a range from
	for first := i; i < len(pattern); i++ {
		c := pattern[i]
		if c == ']' && i > first {
			if wildcard = set.translate(negated, fold); wildcard == "" {
				break
			}
			return wildcard, i + 1
		}
		if name, ok := className(pattern[i:]); ok {
			if !set.addNamed(name) {
				break
			}
			i, low = i+len("[::")+len(name), -1
			continue
		}
		isRange := c == '-' && low >= 0 && i+1 < len(pattern) && pattern[i+1] != ']'
		if isRange {
			i++
		}
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		}
		if c = pattern[i]; isRange {
			set.add(byte(low), c)
			low = -1
		} else {
			set[c], low = true, int(c)
		}
	}
	return "", 0
}

// className returns the name in a leading "[:name:]".
func className(s string) (string, bool) {
	const longest = 64 // looking no further keeps a line of "[:[:[:" linear
	rest, ok := strings.CutPrefix(s[:min(len(s), longest)], "[:")
	if !ok {
		return "", false
	}
	inside, _, closed := strings.Cut(rest, "]")
	name, ok := strings.CutSuffix(inside, ":")
	return name, ok && closed
}

// translate writes the set as ranges of escapes, or "" if it is empty. No
// bracket expression matches a slash.
func (s *byteSet) translate(negated, fold bool) string {
	for c := 'a'; fold && c <= 'z'; c++ {
		s[c] = s[c] || s[c-'a'+'A']
	}
	has := func(c int) bool { return c < len(s) && c != '/' && s[c] != negated }
	var ranges []byte
	for c := 0; c < len(s); c++ {
		if low := c; has(c) {
			for has(c + 1) {
				c++
			}
			ranges = fmt.Appendf(ranges, `\x%02x-\x%02x`, low, c)
		}
	}
	if ranges == nil {
		return ""
	}
	return "[" + string(ranges) + "]"
}
