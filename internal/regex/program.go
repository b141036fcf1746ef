package regex

import (
	"regexp/syntax"
	"unicode"
	"unicode/utf8"
)

// edge stands for the missing rune beyond either end of the text.
const edge = -1

// A program is a compiled pattern, with the ASCII bytes sorted into the classes
// that it can tell apart. A DFA state has one transition per class.
type program struct {
	*syntax.Prog
	word    bool
	asserts bool // whether what happens at a position depends on the rune before it

	classOf [256]uint8 // class 0 is the bytes outside ASCII
	classes int
}

func newProgram(tree *syntax.Regexp, word bool) *program {
	prog, _ := syntax.Compile(tree.Simplify()) // it has no errors to return
	p := &program{Prog: prog, word: word, asserts: word}
	for c := range utf8.RuneSelf {
		p.classOf[c] = 1
	}
	p.split(func(r rune) bool { return r == '\n' })
	done := map[*rune]bool{} // the copies of a repeat share their runes
	for i := range p.Inst {
		inst := &p.Inst[i]
		p.asserts = p.asserts || inst.Op == syntax.InstEmptyWidth
		if len(inst.Rune) > 0 && !done[&inst.Rune[0]] {
			done[&inst.Rune[0]] = true
			p.split(inst.MatchRune)
		}
	}
	if p.asserts {
		p.split(syntax.IsWordChar)
	}
	return p
}

// split divides each class into its bytes that are in a set and those that are not.
func (p *program) split(in func(rune) bool) {
	var renumbered [2][utf8.RuneSelf + 1]uint8
	p.classes = 1
	for c := range utf8.RuneSelf {
		class := &renumbered[0][p.classOf[c]]
		if in(rune(c)) {
			class = &renumbered[1][p.classOf[c]]
		}
		if *class == 0 {
			*class = uint8(p.classes)
			p.classes++
		}
		p.classOf[c] = *class
	}
}

// context returns one rune to stand for all that assertions treat as they do r.
func (p *program) context(r rune) rune {
	switch {
	case !p.asserts:
		return ' '
	case r == edge || r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	case p.joinsWord(r):
		return 'é'
	}
	return ' '
}

// joinsWord reports whether the Word option forbids a match next to r.
func (p *program) joinsWord(r rune) bool {
	return p.word && r != edge && (syntax.IsWordChar(r) || unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc))
}
