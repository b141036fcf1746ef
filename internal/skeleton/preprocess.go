package skeleton

import (
	"bytes"

	"rts/internal/facts"
)

// condition is an open #if.
//
// Nothing is evaluated but "#if 0" and the test for an assembler: a definition counts under whichever configuration it is
// compiled. Yet branches that each hold a piece of one declaration make nonsense when joined. So the first branch with any
// tokens is always kept, and a later one only if it is complete in itself.
type condition struct {
	first  int  // the first token of the current branch
	never  bool // the current branch is not compiled as C
	last   bool // no branch after the first is
	chosen bool // an earlier branch was kept
}

// directive reads the preprocessor line at start, which yields no tokens, and returns its end.
func (l *lexer) directive(start int) int {
	keyword := l.blanks(start + 1)
	argument := l.blanks(l.word(keyword))
	codeEnd, end := l.logicalLine(argument)
	codeEnd = start + len(bytes.TrimRight(l.source[start:codeEnd], " \t"))
	whole, rest := spanOf(start, codeEnd), l.source[min(argument, codeEnd):codeEnd]

	switch string(l.source[keyword:l.word(keyword)]) {
	case "define":
		if name := spanOf(argument, l.word(argument)); !name.Empty() {
			l.Macros = append(l.Macros, Macro{Whole: whole, Name: name})
		}
	case "include", "include_next", "import":
		l.Imports = append(l.Imports, facts.Import{Span: whole, Path: string(bytes.Trim(rest, `<>"`))})
	case "if":
		l.conditions = append(l.conditions, condition{first: len(l.tokens), never: string(rest) == "0"})
	case "ifdef":
		l.conditions = append(l.conditions, condition{first: len(l.tokens), never: namesAssembler(rest)})
	case "ifndef":
		l.conditions = append(l.conditions, condition{first: len(l.tokens), last: namesAssembler(rest)})
	case "else", "elif", "elifdef", "elifndef":
		l.endBranch()
	case "endif":
		l.endBranch()
		l.conditions = l.conditions[:max(len(l.conditions)-1, 0)]
	}
	return end
}

func namesAssembler(macro []byte) bool {
	return string(macro) == "__ASSEMBLER__" || string(macro) == "__ASSEMBLY__"
}

func (l *lexer) blanks(i int) int {
	for l.at(i) == ' ' || l.at(i) == '\t' {
		i++
	}
	return i
}

var endsPlainText = [256]bool{'\n': true, '\\': true, '/': true, '"': true, '\'': true}

// logicalLine reads to the end of a line and its continuations. It also returns where the last code on it ends.
func (l *lexer) logicalLine(i int) (codeEnd, end int) {
	source := l.source
	for codeEnd = i; ; {
		start := i
		for i < len(source) && !endsPlainText[source[i]] {
			i++
		}
		if l.blanks(start) < i {
			codeEnd = i
		}
		if i == len(source) || source[i] == '\n' {
			return codeEnd, i
		}
		if after := l.comment(i); after > i {
			i = after
			continue
		}
		if source[i] == '\\' && l.at(i+1) == '\n' {
			i += 2
			continue
		}
		i = max(l.quoted(i), i+1)
		codeEnd = i
	}
}

func (l *lexer) endBranch() {
	if len(l.conditions) == 0 {
		return
	}
	c := &l.conditions[len(l.conditions)-1]
	deep := len(l.conditions) > maxDepth // checking every level would take quadratic time
	if c.never || c.chosen && (deep || !complete(l.tokens[c.first:])) {
		l.tokens = l.tokens[:c.first]
	}
	c.first, c.never, c.chosen = len(l.tokens), c.last, c.chosen || len(l.tokens) > c.first
}

// complete reports whether tokens hold whole declarations or enumerators, and close every bracket that they open.
func complete(tokens []token) bool {
	depth, ended := 0, false
	for _, t := range tokens {
		switch t.kind {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		ended = ended || depth == 0 && (t.kind == ';' || t.kind == '}')
	}
	return depth == 0 && (ended || len(tokens) > 0 && tokens[len(tokens)-1].kind == ',')
}
