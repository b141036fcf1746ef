package lexical

import "rts/internal/lang"

// Each function here returns the token before which something ends.

// bracketEnd returns the end of the brackets around token i, or of the region.
func (c *Code) bracketEnd(i int) int {
	if open := c.inside(i); open >= 0 {
		return c.mate(open)
	}
	return len(c.tokens)
}

// functionEnd returns the end of the innermost of the file's functions around token i, or of the region.
func (c *Code) functionEnd(i int) int {
	if c.facts.Table() != nil {
		if s, ok := c.facts.AtOffset(int(c.at(i).start)); ok && s.Kind().Callable() {
			return c.tokenAt(int(s.Whole().End))
		}
	}
	return len(c.tokens)
}

// bodyEnd returns the end of the function whose parameters open at the bracket.
func (c *Code) bodyEnd(open int) int {
	if c.style.endsWithWord {
		return c.functionEnd(open)
	}
	i := c.next(open)
	for steps := 0; steps < reach && c.kind(i) != none && c.kind(i) != closer && !c.is(i, ";"); i, steps = c.next(i), steps+1 {
		switch {
		case c.language == lang.Go && (c.at(i).startsLine || c.is(i, ",", "=")):
			return i // it was only a function's type
		case c.is(i, "{") && !c.is(i-1, "struct", "interface", ":"):
			return c.mate(i)
		case c.is(i, "=>", "=") || c.language == lang.Java && c.is(i, "->"):
			return c.statementEnd(i)
		}
	}
	return i
}

// statementEnd returns the end of the statement or argument that token i is part of. In the head of an if or a loop,
// that is where the block opens.
func (c *Code) statementEnd(i int) int {
	inList, inHead := c.is(c.inside(i), "(", "[") && c.kind(i) != word, c.inControlHead(i)
	if c.language == lang.Ruby && c.kind(i) != word { // a block's parameters
		return min(c.bracketEnd(i), c.functionEnd(i))
	}
	for steps := 0; steps < reach; steps++ {
		i = c.next(i)
		continues := c.kind(i) == selector || c.kind(i-1) == operator || c.kind(i-1) == selector || c.kind(i-1) == opener
		if c.kind(i) == none || c.kind(i) == closer || c.is(i, ";") || inList && c.is(i, ",") || c.at(i).startsLine && !continues || inHead && c.isControlBlock(i) {
			break
		}
	}
	return i
}

// isControlBlock reports whether token i, in the head of an if or a loop, opens its block rather than a literal.
func (c *Code) isControlBlock(i int) bool {
	after := c.next(i)
	return c.is(i, "{") && (c.at(after).startsLine || c.kind(after) == closer || c.is(after, "else"))
}

// inControlHead reports whether token i stands between the keyword and the block of an if, a loop or a switch
// that needs no parentheses there.
func (c *Code) inControlHead(i int) bool {
	if c.language != lang.Go && c.language != lang.Rust && c.language != lang.Swift {
		return false
	}
	for steps := 0; steps < reach && c.kind(i) != none; steps++ {
		if c.is(i, "if", "for", "switch", "while") {
			return true
		}
		if i = c.previous(i); c.kind(i) == opener || c.at(i+1).startsLine {
			break
		}
	}
	return false
}

// blockEnd returns the end of the scope of a variable that is declared at token i.
func (c *Code) blockEnd(i int) int {
	if c.style.assignmentDeclares || c.style.endsWithWord {
		return c.functionEnd(i)
	}
	open := c.inside(i)
	if c.is(open-1, c.style.declarers...) && (!c.is(open-1, "for") || c.language == lang.Rust || c.language == lang.Swift) {
		i, open = open-1, c.inside(open) // a group or a pattern
	}
	switch {
	case c.is(open, "("): // the head of a loop
		return c.bodyEnd(open)
	case c.inControlHead(i):
		return c.controlEnd(i)
	case c.language == lang.Go:
		return c.clauseEnd(i)
	}
	return c.bracketEnd(i)
}

// controlEnd returns the end of the if, loop or switch in whose head token i stands, with its else branches.
func (c *Code) controlEnd(i int) int {
	for steps := 0; steps < reach && c.kind(i) != none && c.kind(i) != closer; i, steps = c.next(i), steps+1 {
		if c.isControlBlock(i) && !c.is(c.next(i), "else") {
			return c.mate(i)
		}
	}
	return i
}

// clauseEnd returns the end of the block around token i, or of its clause if the block is a Go switch.
func (c *Code) clauseEnd(i int) int {
	end := c.bracketEnd(i)
	if !c.is(c.inside(i)+1, "case", "default") {
		return end
	}
	for steps := 0; steps < 4*reach && i < end; i, steps = c.next(i), steps+1 {
		if c.is(i, "case", "default") {
			return i
		}
	}
	return end
}
