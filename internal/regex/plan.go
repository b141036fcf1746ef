package regex

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rts/internal/literal"
	"rts/internal/ngram"
)

const (
	maxChoices = 16 // strings kept for one place in a pattern
	maxCopies  = 8  // of a repeat's body that are spelled out

	// maxFrequency is how common a string may be before the DFA alone is faster
	// than stopping at each one.
	maxFrequency = 0.03
)

// choices is a set of strings, one of which stands at some place in a match.
// The empty string among them means that nothing is known.
type choices []literal.Needle

// A shape is what is known of every match of a pattern.
type shape struct {
	prefix, suffix choices
	exact          bool        // a match is one of prefix, which equals suffix
	inner          ngram.Query // what else it holds
}

func exactly(c choices) shape { return shape{prefix: c, suffix: c, exact: true} }
func anything() shape         { return shape{prefix: choices{{}}, suffix: choices{{}}} }

// plan derives the index query, and the literal search that leads the DFA.
func (r *Regex) plan(tree *syntax.Regexp) {
	s := shapeOf(tree)
	r.query = s.query()
	needles, frequency := r.query.Needles()
	if r.options.Multiline {
		// A match may start any number of lines before a string that it holds.
		if n, f := s.prefix.query().Needles(); n != nil && f <= maxFrequency && !s.prefix.hold('\n') {
			needles, frequency, r.leading = n, f, true
		}
	}
	if tree.Op == syntax.OpLiteral && s.exact && len(s.prefix) == 1 && !r.options.Word && !s.prefix.hold('\n') {
		needles, frequency, r.plainLen = s.prefix, 0, len(s.prefix[0].Text)
	}
	if needles != nil && frequency <= maxFrequency {
		r.finder = literal.New(needles...)
		r.folds = slices.ContainsFunc(needles, func(n literal.Needle) bool {
			return n.Fold && strings.ContainsAny(n.Text, "ksKS")
		})
	}
}

func shapeOf(re *syntax.Regexp) shape {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return exactly(choices{{}})
	case syntax.OpLiteral:
		return literalShape(re.Rune, re.Flags&syntax.FoldCase != 0)
	case syntax.OpCharClass:
		return classShape(re.Rune)
	case syntax.OpCapture:
		return shapeOf(re.Sub[0])
	case syntax.OpQuest:
		return repeat(shapeOf(re.Sub[0]), 0, 1)
	case syntax.OpPlus:
		return repeat(shapeOf(re.Sub[0]), 1, -1)
	case syntax.OpRepeat:
		return repeat(shapeOf(re.Sub[0]), re.Min, re.Max)
	case syntax.OpConcat, syntax.OpAlternate:
		join := concat
		if re.Op == syntax.OpAlternate {
			join = alternate
		}
		s := shapeOf(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			s = join(s, shapeOf(sub))
		}
		return s
	}
	return anything()
}

func literalShape(runes []rune, fold bool) shape {
	s := exactly(choices{{}})
	for len(runes) > 0 {
		// A run of runes with one spelling each, as far as a needle can tell.
		n := slices.IndexFunc(runes, func(r rune) bool {
			return r == utf8.RuneError || !utf8.ValidRune(r) || fold && r >= utf8.RuneSelf && unicode.SimpleFold(r) != r
		})
		if n < 0 {
			n = len(runes)
		}
		if n > 0 {
			s = concat(s, exactly(choices{{Text: string(runes[:n]), Fold: fold}}))
			runes = runes[n:]
			continue
		}
		cases := []rune{runes[0], runes[0]}
		for r := unicode.SimpleFold(runes[0]); r != runes[0]; r = unicode.SimpleFold(r) {
			cases = append(cases, r, r)
		}
		s, runes = concat(s, classShape(cases)), runes[1:]
	}
	return s
}

func classShape(ranges []rune) shape {
	var c choices
	for bounds := range slices.Chunk(ranges, 2) {
		for r := bounds[0]; r <= bounds[1]; r++ {
			// U+FFFD also matches any byte that is not UTF-8.
			if len(c) == maxChoices || r == utf8.RuneError || !utf8.ValidRune(r) {
				return anything()
			}
			c = append(c, literal.Needle{Text: string(r)})
		}
	}
	if c == nil {
		return anything()
	}
	return exactly(c)
}

// repeat is the shape of least to most copies of s. A negative most is no limit.
func repeat(s shape, least, most int) shape {
	if least == 0 {
		if most == 1 {
			return alternate(s, exactly(choices{{}}))
		}
		return anything()
	}
	copies := s
	for range min(least, maxCopies) - 1 {
		copies = concat(copies, s)
	}
	// More copies start and end as these do.
	copies.exact = copies.exact && most == least && least <= maxCopies
	return copies
}

func concat(a, b shape) shape {
	s := shape{prefix: a.prefix, suffix: b.suffix, inner: ngram.And(a.inner, b.inner)}
	joint := cross(a.suffix, b.prefix)
	if joint == nil {
		overlap := cross(a.suffix.lastRunes(), b.prefix)
		s.inner = ngram.And(s.inner, a.suffix.query(), b.prefix.query(), overlap.query())
		return s
	}
	if a.exact {
		s.prefix = joint
	}
	if b.exact {
		s.suffix = joint
	}
	if !a.exact && !b.exact {
		s.inner = ngram.And(s.inner, joint.query())
	}
	s.exact = a.exact && b.exact
	return s
}

func alternate(a, b shape) shape {
	s := shape{prefix: union(a.prefix, b.prefix), suffix: union(a.suffix, b.suffix)}
	if s.exact = a.exact && b.exact && len(a.prefix)+len(b.prefix) <= maxChoices; !s.exact {
		s.inner = ngram.Or(a.query(), b.query())
	}
	return s
}

func (s shape) query() ngram.Query { return ngram.And(s.prefix.query(), s.inner, s.suffix.query()) }

func (c choices) query() ngram.Query {
	if len(c) == 0 {
		return ngram.All()
	}
	terms := make([]ngram.Query, len(c))
	for i, n := range c {
		terms[i] = ngram.Literal(n.Text, n.Fold)
	}
	return ngram.Or(terms...)
}

func (c choices) hold(r rune) bool {
	return slices.ContainsFunc(c, func(n literal.Needle) bool { return strings.ContainsRune(n.Text, r) })
}

func (c choices) lastRunes() (last choices) {
	for _, n := range c {
		_, size := utf8.DecodeLastRuneInString(n.Text)
		if n.Text = n.Text[len(n.Text)-size:]; !slices.Contains(last, n) {
			last = append(last, n)
		}
	}
	return last
}

// cross returns each of a followed by each of b, or nil if those are too many.
func cross(a, b choices) (c choices) {
	if len(a)*len(b) > maxChoices {
		return nil
	}
	for _, x := range a {
		for _, y := range b {
			c = append(c, literal.Needle{Text: x.Text + y.Text, Fold: x.Fold || y.Fold})
		}
	}
	return c
}

func union(a, b choices) choices {
	if len(a)+len(b) > maxChoices {
		return choices{{}}
	}
	return slices.Concat(a, b)
}
