package lexical

import (
	"sort"

	"rts/internal/lang"
)

// A binding is the declaration of a parameter or local variable.
type binding struct {
	at         int // the token that declares it
	from, to   int // the tokens that see it
	reassigned bool
}

// local returns the binding that the word at i declares or refers to.
func (c *Code) local(i int) (binding, bool) {
	bindings := c.bindingsOf(c.bytes(i))
	before := sort.Search(len(bindings), func(n int) bool { return bindings[n].at > i })
	for n := before - 1; n >= max(before-reach, 0); n-- {
		if b := bindings[n]; b.at == i || b.from <= i && i < b.to {
			// Where assignment declares, another in the same function may have given the variable another type.
			b.reassigned = c.style.assignmentDeclares && (n > 0 && bindings[n-1].to == b.to || n+1 < len(bindings) && bindings[n+1].to == b.to)
			return b, true
		}
	}
	if before < len(bindings) && bindings[before].from <= i { // a comprehension declares after it uses
		return bindings[before], true
	}
	return binding{}, false
}

// maxNames bounds the passes over one region. Past it, further names are not known to be local.
const maxNames = 512

func (c *Code) bindingsOf(name []byte) []binding {
	bindings, ok := c.bindings[string(name)]
	if ok || len(c.bindings) >= maxNames {
		return bindings
	}
	for i, t := range c.tokens {
		if int(t.end-t.start) != len(name) || t.kind != word || string(c.text[t.start:t.end]) != string(name) || c.kind(i-1) == selector {
			continue
		}
		if c.is(c.listStart(i)-1, "global", "nonlocal") {
			bindings = nil
			break
		}
		if b, ok := c.declares(i); ok && !c.isDefinition(i) {
			bindings = append(bindings, b)
		}
	}
	if c.bindings == nil {
		c.bindings = make(map[string][]binding)
	}
	c.bindings[string(name)] = bindings
	return bindings
}

// isDefinition reports whether the word at i is the name of one of the file's symbols or imports, which are not local.
func (c *Code) isDefinition(i int) bool {
	if c.facts.Table() == nil {
		return false
	}
	offset := int(c.at(i).start)
	if s, ok := c.facts.AtOffset(offset); ok && s.NameOffset() == offset {
		return true
	}
	steps := 0
	for s := range c.facts.Named(string(c.bytes(i))) {
		if steps++; s.NameOffset() >= offset || steps > reach {
			if s.NameOffset() == offset {
				return true
			}
			break
		}
	}
	return c.InImport(offset)
}

// listStart returns the first of the comma-separated names that end with the one at i.
func (c *Code) listStart(i int) int {
	for steps := 0; steps < reach && c.is(i-1, ",") && c.kind(i-2) == word; steps++ {
		i -= 2
	}
	return i
}

// declares returns the binding that the word at i makes, if it makes one.
func (c *Code) declares(i int) (binding, bool) {
	if open, ok := c.parameterList(i); ok {
		to := c.bodyEnd(open)
		return binding{at: i, from: c.mate(open), to: to}, true
	}
	if end, ok := c.lambdaHead(i); ok {
		return binding{at: i, from: end, to: c.statementEnd(end)}, true
	}
	if !c.isVariable(i) {
		return binding{}, false
	}
	b := binding{at: i, from: i, to: c.blockEnd(i)}
	switch c.language {
	case lang.Go, lang.Rust, lang.Lua, lang.Swift: // its own initial value does not see it
		b.from = c.statementEnd(i)
	case lang.Python:
		if open := c.inside(i); open >= 0 && c.is(c.listStart(i)-1, "for") {
			b.from, b.to = open, c.mate(open)
		}
	}
	return b, true
}

// isVariable reports whether the word at i is declared as a variable.
func (c *Code) isVariable(i int) bool {
	start, after := c.listStart(i), c.pastNames(i)
	if c.is(start-1, "mut") {
		start--
	}
	open := c.inside(i)
	switch {
	case c.is(start-1, c.style.declarers...):
		plain := c.kind(i+1) != selector && !c.is(i+1, "(", "{")
		if c.language == lang.Go {
			return c.is(i+1, "(") || plain && !c.is(start-2, "(")
		}
		return plain
	case c.language == lang.Go:
		return c.is(after, ":=") || c.is(open, "(") && c.is(open-1, "var", "const") && c.at(start).startsLine
	case c.is(open-1, c.style.declarers...) && !c.is(open-1, "as"): // destructuring
		return c.is(i+1, ",", "=", ")", "]", "}") && c.is(i-1, ",", ":", "...", "(", "[", "{", "mut") && c.is(c.next(open), "=", ":", "of", "in")
	case c.style.assignmentDeclares && c.is(after, "=", ":=", ":") && c.at(start).startsLine && !c.is(open, "(", "["):
		return c.language == lang.PHP && c.text[c.at(i).start] == '$' || c.language != lang.PHP && open < 0 && c.inFunction(i) && (!c.is(after, ":") || c.language == lang.Python)
	case c.style.types == typeBefore && c.language != lang.PHP && c.inFunction(i):
		if !c.is(i+1, "=", ";", ",", "[", ":", ")", "in") && (c.language != lang.CPP || !c.is(i+1, "(", "{")) {
			return false
		}
		_, ok := c.typeBefore(start)
		return ok && !c.is(start-1, "?") || c.isFunctionPointer(i)
	}
	return false
}

// isFunctionPointer reports whether the word at i is the f of C's "T (*f)(…)".
func (c *Code) isFunctionPointer(i int) bool {
	return c.is(i-1, "*") && c.is(i-2, "(") && c.is(i+1, ")") && c.is(i+2, "(") && (c.endsOperand(i-3) || c.is(i-3, "*"))
}

// inFunction reports whether token i lies in one of the file's functions.
func (c *Code) inFunction(i int) bool {
	if c.facts.Table() == nil {
		return false
	}
	s, ok := c.facts.AtOffset(int(c.at(i).start))
	return ok && s.Kind().Callable()
}

// parameterList returns the bracket that opens the list in which the word at i names a parameter.
func (c *Code) parameterList(i int) (open int, ok bool) {
	open = c.inside(i)
	switch c.style.types {
	case typeAfter:
		return open, c.isGoParameter(i) && c.isHead(open)
	case typeBefore:
		_, typed := c.typeBefore(i)
		untyped := c.language == lang.PHP || c.is(c.next(open), "->", "=>") && c.is(i-1, "(", ",")
		return open, (typed || untyped) && c.is(i+1, ",", ")", "=", "[") && c.isHead(open)
	}
	if c.language.Family() == lang.JavaScript && c.is(open, "{", "[") && c.is(open-1, "(", ",") && c.is(i+1, ",", "=", "}", "]") && !c.is(i-1, "=") {
		open = c.inside(open) // destructuring
	} else if !c.is(i-1, "(", ",", "*", "&", "...", "mut", "_", "vararg", "private", "public", "readonly") && (c.language != lang.Swift || !c.is(i+1, ":")) ||
		!c.is(i+1, ",", ")", ":", "=", "?", "in") || c.style.types == typeAfterColon && !c.is(i+1, ":") && c.language == lang.Rust {
		return open, false
	}
	return open, c.isHead(open)
}

// isGoParameter reports whether the word at i is followed by a type, perhaps after other names.
func (c *Code) isGoParameter(i int) bool {
	after := c.pastNames(i)
	generic := c.is(after, "[") && c.at(after).start == c.at(after-1).end
	return c.is(i-1, "(", ",") && !c.is(after, ",", ")") && c.kind(after) != selector && !generic
}

// isHead reports whether the bracket at open holds the parameters of a function.
func (c *Code) isHead(open int) bool {
	if !c.is(open, "(") {
		return false
	}
	name := c.beforeAngles(open - 1)
	if c.is(name, "]") && c.language != lang.CPP {
		name = c.previous(name)
	}
	if c.is(name, c.style.functions...) || c.kind(name) == word && c.is(name-1, c.style.functions...) {
		return true
	}
	if c.language == lang.Go { // a method's parameters, or any function's results
		if c.kind(name) == word && !c.at(name).startsLine {
			name--
		}
		first := c.mate(name)
		return c.is(name, ")") && !c.at(open).startsLine && (c.is(first-1, "func") || name == open-1 && c.isNamedGoHead(first))
	}
	after := c.next(open)
	if c.is(after, "=>") || c.language == lang.Java && c.is(after, "->") || c.language == lang.CPP && c.is(name, "]") || c.is(name, "for", "foreach", "catch") && c.style.types == typeBefore {
		return true
	}
	if c.kind(name) != word || c.facts.Table() == nil {
		return false
	}
	offset := int(c.at(name).start)
	if s, ok := c.facts.AtOffset(offset); ok && s.Kind().Callable() && s.NameOffset() == offset {
		return true
	}
	return c.language.Family() == lang.JavaScript && c.is(after, "{") && !c.is(name, keywords...)
}

// isNamedGoHead reports whether the bracket at open holds the parameters of a declared function or method.
func (c *Code) isNamedGoHead(open int) bool {
	name := open - 1
	if c.is(name, "]") {
		name = c.previous(name)
	}
	return c.kind(name) == word && (c.is(name-1, "func") || c.is(name-1, ")") && c.is(c.mate(name-1)-1, "func"))
}

// lambdaHead returns the end of the head in which the word at i is a parameter without brackets: x => …, |x| … or lambda x: ….
func (c *Code) lambdaHead(i int) (end int, ok bool) {
	start, after := c.listStart(i), c.pastNames(i)
	switch c.language {
	case lang.JavaScript, lang.TypeScript, lang.CSharp, lang.Scala:
		return i + 1, c.is(i+1, "=>") && c.is(i-1, "(", ",", "=", "{", "async")
	case lang.Java, lang.Kotlin:
		return after, c.is(after, "->") && c.is(start-1, "(", "=", "{") && !c.at(start).startsLine
	case lang.Rust, lang.Ruby:
		return after, c.is(start-1, "|") && c.is(after, "|", ":") && c.is(start-2, "(", ",", "=", "{", "move", "do")
	case lang.Python:
		return after, c.is(start-1, "lambda")
	}
	return 0, false
}
