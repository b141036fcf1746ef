package pattern

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"rts/internal/facts"
)

// A hole is $A, $$A or $$$A in a pattern's source.
type hole struct {
	start, end int
	name       int  // indexes the pattern's names; -1 if it captures nothing
	many       bool // $$$ takes any number of nodes
	anyNode    bool // $$ takes a keyword or an operator too
	alone      bool // it stands where a statement or a member could
}

// findHoles lists the holes in source, and their names in order of first use.
func findHoles(source string) (holes []hole, names []string) {
	numbers := map[string]int{}
	for i := 0; i < len(source); i++ {
		if source[i] != '$' {
			continue
		}
		start, nameStart := i, skip(source, i, "$")
		end := skip(source, nameStart, capitals+digits)
		dollars, name := nameStart-start, source[nameStart:end]
		i = end - 1
		partOfName := skip(source, end, lowerCase) > end || start > 0 && skip(source, start-1, capitals+lowerCase+digits+`\`) >= start
		if partOfName || dollars > 3 || name == "" && dollars < 3 || skip(name, 0, digits) > 0 {
			continue
		}
		h := hole{start: start, end: end, name: -1, many: dollars == 3, anyNode: dollars == 2, alone: standsAlone(source, start, end)}
		if name != "" && name[0] != '_' {
			if _, known := numbers[name]; !known {
				numbers[name], names = len(names), append(names, name)
			}
			h.name = numbers[name]
		}
		holes = append(holes, h)
	}
	return holes, names
}

const (
	capitals  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
	digits    = "0123456789"
)

// skip returns the offset of the first byte from i on that is not in set.
func skip(s string, i int, set string) int { return len(s) - len(strings.TrimLeft(s[i:], set)) }

func standsAlone(source string, start, end int) bool {
	before, after := strings.TrimRight(source[:start], " \t\n"), strings.TrimLeft(source[end:], " \t")
	if before == "" || after == "" || !strings.ContainsAny(before[len(before)-1:], "{};:") {
		return false
	}
	return after[0] == '}' || after[0] == '\n' || strings.HasPrefix(source[start:], "$$$") && skip(after, 0, capitals+lowerCase+"$") > 0
}

// A spelling is the code that stands in for a hole while a pattern is parsed. No
// one spelling is valid wherever a hole may be.
type spelling string

const (
	asName      spelling = "hole"
	asConstant  spelling = "Hole"
	asVariable  spelling = "$hole"
	asStatement spelling = "hole;"
	asString    spelling = `"hole"`
	asNumber    spelling = "1"
	asOperator  spelling = "+"  // only for $$
	asNothing   spelling = " "  // only for $$$
	asForever   spelling = ";;" // only for the $$$ of for ($$$)
)

// isVoid reports whether the spelling makes no node that could stand for the hole.
func (s spelling) isVoid() bool { return s == asNothing || s == asForever }

// suits reports whether the spelling can stand for h.
func (s spelling) suits(h hole) bool {
	return (h.many || !s.isVoid()) && (h.anyNode || s != asOperator)
}

// usualSpellings yields the ways to spell all holes that suit most patterns.
func usualSpellings(holes []hole, names []spelling) iter.Seq[[]spelling] {
	return func(yield func([]spelling) bool) {
		for _, name := range names {
			plain := slices.Repeat([]spelling{name}, len(holes))
			members := slices.Clone(plain)
			for i, h := range holes {
				if h.alone && h.many {
					members[i] = asNothing
				} else if h.alone {
					members[i] = asStatement
				}
			}
			if !yield(plain) || !slices.Equal(plain, members) && !yield(members) || len(holes) == 0 {
				return
			}
		}
	}
}

// unusualSpellings yields those that differ from a usual one in a single hole.
func unusualSpellings(holes []hole, names []spelling) iter.Seq[[]spelling] {
	return func(yield func([]spelling) bool) {
		for usual := range usualSpellings(holes, names) {
			for i, h := range holes {
				for _, other := range append([]spelling{asNothing, asForever, asOperator, asString, asNumber}, names...) {
					changed := slices.Clone(usual)
					changed[i] = other
					if other != usual[i] && other.suits(h) && !yield(changed) {
						return
					}
				}
			}
		}
	}
}

// A draft is a pattern spelled as plain code, within a context.
type draft struct {
	text      []byte
	fragment  facts.Span // the pattern's own part of text
	holes     []hole
	spellings []spelling
	spans     []facts.Span // of each hole in text
}

func newDraft(source string, holes []hole, spellings []spelling, c context) *draft {
	prefix, suffix, _ := strings.Cut(c.code, "…")
	d := &draft{text: []byte(prefix), holes: holes, spellings: spellings}
	// A backslash keeps a dollar sign from starting a hole.
	add := func(code string) { d.text = append(d.text, strings.ReplaceAll(code, `\$`, "$")...) }
	at := 0
	for i, h := range holes {
		add(source[at:h.start])
		start := len(d.text)
		d.text = append(d.text, spellings[i]...)
		d.spans, at = append(d.spans, facts.Span{Start: uint32(start), End: uint32(len(d.text))}), h.end
	}
	add(source[at:])
	// A leading $$$ that is spelled as nothing stands for modifiers.
	start := len(d.text) - len(bytes.TrimLeft(d.text[len(prefix):], " \n"))
	d.fragment = facts.Span{Start: uint32(start), End: uint32(len(d.text))}
	d.text = append(d.text, suffix...)
	return d
}

// sourceOffset returns about where an offset in the draft lies in the source.
func (d *draft) sourceOffset(offset uint32) int {
	at := int(offset) - int(d.fragment.Start)
	for i, span := range d.spans {
		if offset >= span.End {
			at = d.holes[i].end + int(offset-span.End)
		} else if offset >= span.Start {
			at = d.holes[i].start
		}
	}
	return at
}
