package lexical

import "math"

// An Arity is a range for the number of a Go function's arguments.
type Arity struct{ least, most int }

var anyArity = Arity{0, math.MaxInt}

// Overlaps reports whether some number is in both ranges.
func (a Arity) Overlaps(b Arity) bool { return a.least <= b.most && b.least <= a.most }

// Arity returns how many arguments a Go function takes, besides its receiver.
func (h *Head) Arity() Arity {
	c, open := &h.code, h.parameters()
	count, ok := c.items(open)
	if !ok {
		return anyArity
	}
	for i := open + 1; i < c.mate(open); i = c.next(i) {
		if c.is(i, "...") {
			return Arity{count - 1, math.MaxInt}
		}
	}
	return Arity{count, count}
}

// Arity returns how many arguments the Go method at the latest site is given, besides its receiver.
func (c *Code) Arity(site Site) Arity {
	open := site.last + 1
	count, ok := c.items(open)
	if !ok {
		return anyArity
	}
	given := Arity{count, count}
	if end := c.mate(open) - 1; count == 1 && (c.is(end, ")") || c.is(end, ",") && c.is(end-1, ")")) {
		given.most = math.MaxInt // the results of another call
	}
	if count > 0 && c.mayEndType(site.last-2) {
		given.least-- // T.Method(receiver)
	}
	return given
}

// items counts what commas separate in the parentheses that open at token open. It fails if they are too long or never close.
func (c *Code) items(open int) (count int, ok bool) {
	if !c.is(open, "(") || !c.is(c.mate(open), ")") {
		return 0, false
	}
	for i, steps := open+1, 0; i < c.mate(open); i, steps = c.next(i), steps+1 {
		if steps == reach {
			return 0, false
		}
		if i == open+1 || c.is(i-1, ",") {
			count++
		}
	}
	return count, true
}

// mayEndType reports whether the Go operand that ends at token i could be a type.
func (c *Code) mayEndType(i int) bool {
	if c.is(i, ")") { // unless it is a call or a type assertion
		open := c.mate(i)
		return c.at(open).startsLine || !c.endsOperand(open-1) && c.kind(open-1) != selector
	}
	if c.is(i, "]") {
		i = c.previous(i)
	}
	if c.kind(i) == word && c.kind(i-1) == selector {
		i -= 2
	}
	if c.kind(i) != word || c.kind(i-1) == selector {
		return c.is(i, "}") // of an interface or struct
	}
	b, local := c.local(i)
	return !local || c.is(b.at-1, "type")
}
