// Package regex matches RE2 patterns against text in bounded memory, and stops
// when told to. It also says what strings a match requires, for the text index.
// It knows nothing of files.
//
// The standard library parses and compiles a pattern. Matching is done here, as
// package regexp is too slow to scan with and cannot be interrupted: a search
// for required literals finds where to look, a lazy DFA finds where the leftmost
// match ends, and another, run backwards, where it starts. The matches are
// those that package regexp would find.
package regex

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"sync"

	"rts/internal/literal"
	"rts/internal/ngram"
)

// Options say how a pattern is read.
type Options struct {
	Literal    bool // the pattern is plain text
	IgnoreCase bool // by Unicode's simple case folding
	Word       bool // no letter, mark, digit or _ may touch either end of a match
	Multiline  bool // a match may hold line ends, and \A and \z mean the ends of the text
}

var (
	// ErrTooComplex is returned for a pattern that would compile to more than MaxSize.
	ErrTooComplex = errors.New("the regex is too complex: use smaller repeat counts or narrower classes")
	// ErrNeedsMultiline is returned for a pattern that asks for a line end within a line.
	ErrNeedsMultiline = errors.New("the pattern holds a line end, which only a multiline regex can match")
)

// MaxSize bounds the memory of a compiled pattern.
const MaxSize = 32 << 20

// A Regex is a compiled pattern. It is safe for concurrent use. ^ and $ match
// at the ends of each line.
type Regex struct {
	options Options
	query   ngram.Query

	finder   *literal.Finder // finds a string that every match holds; may be nil
	leading  bool            // every match starts with that string
	folds    bool            // finder is only right on text without literal.HasASCIIAlias
	plainLen int             // if not 0, finding the string is finding a match of this length

	forward, backward func() *program
}

// Compile checks a pattern against the budget and prepares it. Bad syntax is a
// *syntax.Error.
func Compile(pattern string, options Options) (*Regex, error) {
	tree, err := parse(pattern, options)
	if err != nil {
		return nil, err
	}
	if size(tree) > MaxSize {
		return nil, ErrTooComplex
	}
	if options.Multiline {
		dropReturns(tree)
	} else if err := confineToLine(tree); err != nil {
		return nil, err
	}
	r := &Regex{
		options:  options,
		forward:  sync.OnceValue(func() *program { return newProgram(tree, options.Word) }),
		backward: sync.OnceValue(func() *program { return newProgram(reverse(tree), options.Word) }),
	}
	r.plan(tree)
	return r, nil
}

// Query returns a condition that the text of every match meets.
func (r *Regex) Query() ngram.Query { return r.query }

func parse(pattern string, options Options) (*syntax.Regexp, error) {
	flags := syntax.Perl &^ syntax.OneLine
	if options.Literal {
		flags |= syntax.Literal
	}
	if options.IgnoreCase {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(pattern, flags)
	var bad *syntax.Error
	if errors.As(err, &bad) && exceedsParser(bad) {
		return nil, fmt.Errorf("%w (%s)", ErrTooComplex, bad.Code)
	}
	return tree, err
}

// exceedsParser tells the parser's own limits from bad syntax.
func exceedsParser(err *syntax.Error) bool {
	if err.Code == syntax.ErrInvalidRepeatSize {
		var least, most int
		n, _ := fmt.Sscanf(err.Expr, "{%d,%d", &least, &most)
		return n < 2 || least <= most
	}
	return err.Code == syntax.ErrLarge || err.Code == syntax.ErrNestingDepth
}

// size estimates the memory that matching takes, without expanding repeats.
func size(re *syntax.Regexp) int64 {
	const (
		perInstruction = 256 // in both directions, with a matcher's work space
		perRange       = 32
	)
	var n int64
	switch re.Op {
	case syntax.OpLiteral:
		return perInstruction * int64(len(re.Rune))
	case syntax.OpCharClass:
		return perInstruction + perRange*int64(len(re.Rune)/2)
	case syntax.OpRepeat:
		n = size(re.Sub[0]) * int64(max(re.Min, re.Max, 1))
		n += perInstruction * int64(max(re.Max-re.Min, 0))
	default:
		for _, sub := range re.Sub {
			n += size(sub)
		}
	}
	return min(n+perInstruction, MaxSize+1)
}

// confineToLine rewrites re so that no match holds a line end, which lets one
// pass over a text stand for a match against each of its lines.
func confineToLine(re *syntax.Regexp) error {
	switch re.Op {
	case syntax.OpLiteral:
		if slices.Contains(re.Rune, '\n') {
			return ErrNeedsMultiline
		}
	case syntax.OpAnyChar:
		re.Op = syntax.OpAnyCharNotNL
	case syntax.OpBeginText:
		re.Op = syntax.OpBeginLine
	case syntax.OpEndText:
		re.Op = syntax.OpEndLine
	case syntax.OpCharClass:
		var ranges []rune
		for r := range slices.Chunk(re.Rune, 2) {
			if r[0] < '\n' {
				ranges = append(ranges, r[0], min(r[1], '\n'-1))
			}
			if r[1] > '\n' {
				ranges = append(ranges, max(r[0], '\n'+1), r[1])
			}
		}
		re.Rune = ranges
	}
	for _, sub := range re.Sub {
		if err := confineToLine(sub); err != nil {
			return err
		}
	}
	return nil
}

// dropReturns rewrites each literal \r\n in re as \n, which is how text has it.
func dropReturns(re *syntax.Regexp) {
	for i := 1; re.Op == syntax.OpLiteral && i < len(re.Rune); i++ {
		if re.Rune[i-1] == '\r' && re.Rune[i] == '\n' {
			re.Rune = slices.Delete(re.Rune, i-1, i)
		}
	}
	for _, sub := range re.Sub {
		dropReturns(sub)
	}
}

// reverse returns a pattern that matches the reversal of what re matches.
func reverse(re *syntax.Regexp) *syntax.Regexp {
	r := *re
	r.Sub = make([]*syntax.Regexp, len(re.Sub))
	for i, sub := range re.Sub {
		r.Sub[len(re.Sub)-1-i] = reverse(sub)
	}
	switch re.Op {
	case syntax.OpLiteral:
		r.Rune = slices.Clone(re.Rune)
		slices.Reverse(r.Rune)
	case syntax.OpBeginLine:
		r.Op = syntax.OpEndLine
	case syntax.OpEndLine:
		r.Op = syntax.OpBeginLine
	case syntax.OpBeginText:
		r.Op = syntax.OpEndText
	case syntax.OpEndText:
		r.Op = syntax.OpBeginText
	}
	return &r
}
