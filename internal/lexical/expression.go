package lexical

import (
	"slices"
	"strings"

	"rts/internal/lang"
)

// An Expression is a chain of names, each a member of the one before, with local variables replaced by what they hold.
// After "var r *bufio.Reader", r.buf is the steps bufio (Named), Reader (Instance) and buf (Named).
type Expression []Step

// A Step is one link of an Expression.
type Step struct {
	Kind StepKind
	Name string
}

// StepKind says what a step stands for.
type StepKind uint8

// The kinds of step.
const (
	Named    StepKind = iota // whatever has the name
	Called                   // the result of calling that
	Instance                 // a value of that type, or of a subtype
	Self                     // the enclosing object or type; it has no name, and comes only first
	Super                    // Python's super(), with the name of its first argument if it has one; it comes only first
)

// maxSubstitutions bounds how many variables are followed to their initial values.
const maxSubstitutions = 4

// maxSteps is the length of the longest expression that is read.
const maxSteps = 8

// receiver reads backwards the expression that ends at token i. It also reports whether that is surely a value.
func (c *Code) receiver(i, depth int) (e Expression, value bool) {
	for len(e) < maxSteps {
		kind := Named
		switch {
		case c.is(i, ")") && c.language == lang.Go && c.kind(c.mate(i)-1) == selector: // a type assertion
			return joined(c.typeFrom(c.mate(i)+1), e), true
		case c.is(i, ")") && (c.at(c.mate(i)).startsLine || !c.endsOperand(c.mate(i)-1) && c.kind(c.mate(i)-1) != closer): // parentheses around a value
			return joined(c.valueFrom(c.mate(i)+1, depth+1), e), true
		case c.is(i, ")"):
			kind, i, value = Called, c.previous(i), true
		case c.is(i, "}") && (c.language == lang.Go || c.language == lang.Rust):
			kind, i, value = Instance, c.previous(i), true
		}
		if i = c.beforeAngles(i); c.kind(i) != word {
			return nil, true
		}
		e = slices.Insert(e, 0, Step{kind, string(c.bytes(i))})
		if c.kind(i-1) != selector {
			e, local := c.rooted(i, e, depth)
			return e, value || local
		}
		i -= 2
	}
	return nil, true
}

func joined(head, tail Expression) Expression {
	if head == nil {
		return nil
	}
	return slices.Concat(head, tail)
}

// rooted resolves the first step of e, which is token i, if that is a local variable or the enclosing object.
func (c *Code) rooted(i int, e Expression, depth int) (_ Expression, local bool) {
	if c.language == lang.Ruby && c.is(i-1, "@") {
		return joined(Expression{{Kind: Self}}, e), true
	}
	if slices.Contains(c.syntax.Self, strings.TrimPrefix(e[0].Name, "$")) {
		e[0] = Step{Kind: Self}
		return e, true
	}
	if c.language == lang.Python && e[0] == (Step{Called, "super"}) {
		if e[0] = (Step{Kind: Super}); !c.is(i+2, ")") {
			e[0].Name = string(c.bytes(i + 2))
		}
		return e, true
	}
	b, ok := c.local(i)
	switch {
	case !ok, c.is(i+1, "::") && (c.language == lang.Rust || c.language == lang.CPP): // a path never starts with a variable
		return e, false
	case depth >= maxSubstitutions || e[0].Kind != Named || b.reassigned:
		return nil, true
	}
	return joined(c.declaredAt(b.at, depth+1), e[1:]), true
}

// declaredAt returns what the variable declared by token i holds, going by its type or else by its initial value.
func (c *Code) declaredAt(i, depth int) Expression {
	next, first := i+1, !c.is(i-1, ",") || c.is(c.inside(i), "(") && !c.is(i+1, "=", ":=")
	if c.style.types == typeAfter {
		next = c.pastNames(i)
	}
	switch {
	case c.style.types == typeAfter && !c.is(next, "=", ":="):
		return c.typeFrom(next)
	case c.style.types == typeAfterColon && c.is(next, "?", "!") && c.is(next+1, ":"):
		return c.typeFrom(next + 2)
	case c.style.types == typeAfterColon && c.is(next, ":"):
		return c.typeFrom(next + 1)
	case c.style.types == typeBefore:
		if start, ok := c.typeBefore(i); ok && !c.is(start, "auto", "var") {
			return c.typeFrom(start)
		}
	}
	if first && c.is(next, "=", ":=") {
		return c.valueFrom(next+1, depth)
	}
	return nil
}

// pastNames returns the token after a list of names that starts at i.
func (c *Code) pastNames(i int) int {
	for steps := 0; steps < reach && c.is(i+1, ",") && c.kind(i+2) == word; steps++ {
		i += 2
	}
	return i + 1
}

// Types that stand for their first argument when a member is selected.
var wrappers = []string{"Box", "Rc", "Arc", "Optional", "unique_ptr", "shared_ptr"}

// typeFrom reads a type that starts at token i.
func (c *Code) typeFrom(i int) (e Expression) {
	for c.is(i, "*", "&", "&&", "?", "mut", "const", "dyn", "impl", "inout", "'") {
		if i++; c.is(i-1, "'") { // a lifetime
			i++
		}
	}
	for ; c.kind(i) == word && len(e) < maxSteps; i += 2 {
		if e = append(e, Step{Named, string(c.bytes(i))}); c.kind(i+1) == selector {
			continue
		}
		if c.is(i, wrappers...) && c.is(i+1, "<", "[") && c.language.Family() != lang.Java && !c.is(i+2, wrappers...) {
			return c.typeFrom(i + 2)
		}
		after := c.pastAngles(i + 1)
		if c.is(i, "func", "map", "chan", "struct", "interface", "fn", "any") || c.is(after, "[") && c.is(after+1, "]") ||
			c.is(after, "|") && !c.is(after+1, "null", "None", "undefined") && c.language != lang.Rust {
			return nil
		}
		if e[len(e)-1].Kind = Instance; len(e) == 1 && slices.Contains(c.syntax.Self, e[0].Name) {
			e[0] = Step{Kind: Self}
		}
		return e
	}
	return nil
}

// typeBefore returns the first token of the type that stands before the name at i, as in C.
func (c *Code) typeBefore(i int) (start int, ok bool) {
	j := i - 1
	for steps := 0; steps < reach && c.is(j, "*", "&", "&&", "const", "?", "..."); steps++ {
		j--
	}
	if c.is(j, "]") && c.is(j-1, "[") {
		j -= 2
	}
	adjacent := j == i-1
	if j = c.beforeAngles(j); c.kind(j) != word || c.is(j, keywords...) || c.text[c.at(j).start] == '$' {
		return 0, false
	}
	for c.kind(j-1) == selector && c.kind(j-2) == word && !c.is(j-1, "->") {
		j -= 2
	}
	// Two words in a row are a declaration anywhere. With an operator between them, they are one only where no value can start.
	before := j - 1
	return j, adjacent && c.kind(i-1) == word || c.kind(before) == none || c.is(before, ";", "{", "}", "struct", "union", "enum", "const", "static", "final", "unsigned") ||
		c.is(before, "(", ",") && c.isHead(c.inside(j))
}

// valueFrom reads an expression that starts at token i and is all of its statement.
func (c *Code) valueFrom(i, depth int) (e Expression) {
	for c.is(i, "&", "*", "await", "try", "mut") || c.is(i, "new") && c.kind(i+1) == word {
		i++
	}
	if c.language == lang.Go && c.is(i, "new") && c.is(i+1, "(") && c.endsValue(c.next(i+1)) {
		return c.typeFrom(i + 2)
	}
	root := i
	for ; c.kind(i) == word && len(e) < maxSteps; i++ {
		step := Step{Named, string(c.bytes(i))}
		if i = c.pastAngles(i + 1); c.is(i, "(") {
			step.Kind, i = Called, c.next(i)
		} else if c.is(i, "{") && !c.at(i).startsLine && !c.opensBlock(i) {
			step.Kind, i = Instance, c.next(i)
		}
		if e = append(e, step); c.is(i, "?", "!") && (c.endsValue(i+1) || c.kind(i+1) == selector) {
			i++
		}
		if c.language == lang.Go && c.kind(i) == selector && c.is(i+1, "(") && c.endsValue(c.next(i+1)) && !c.is(i+2, "type") {
			return c.typeFrom(i + 2)
		}
		if c.endsValue(i) {
			e, _ = c.rooted(root, e, depth)
			return e
		}
		if c.kind(i) != selector {
			break
		}
	}
	return nil
}

func (c *Code) endsValue(i int) bool {
	return c.at(i).startsLine && c.kind(i) != selector || c.kind(i) == closer || c.is(i, ";", ",")
}

// opensBlock reports whether the brace at i, which follows a name, is no literal of that name's type.
func (c *Code) opensBlock(i int) bool {
	return c.language != lang.Go && c.language != lang.Rust && c.language != lang.CSharp && c.language != lang.CPP || c.inControlHead(i)
}
