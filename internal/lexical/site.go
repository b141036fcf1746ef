package lexical

import "rts/internal/lang"

// A Site is how a name stands in the code.
type Site struct {
	// Call is true before arguments. MaybeCall is true where the name is called if it is a function.
	Call, MaybeCall bool
	// Member is true after a selector, and Key for the label of a field or an argument.
	Member, Key bool
	// OfValue is true for a member of what is surely no module, namespace or type.
	OfValue bool
	// Receiver is what a member belongs to, or nil if that is not evident.
	Receiver Expression
	// Local is true if a parameter or local variable has the name here.
	Local bool

	last int // the name's last token
}

// Site reads the use of the name at text[start:end].
func (c *Code) Site(start, end int) (site Site) {
	first := c.enter(start)
	last := c.tokenAt(end - 1)
	site.last = last
	site.Call, site.MaybeCall = c.called(first, last)
	switch {
	case c.kind(first-1) == selector && c.is(first-1, "::", `\`) && !c.endsOperand(first-2):
		// The global namespace.
	case c.kind(first-1) == selector:
		site.Member = true
		site.Receiver, site.OfValue = c.receiver(first-2, 0)
		site.OfValue = site.OfValue || c.selectsFromValue(first-1)
	case c.language == lang.Go && site.Call && c.is(c.inside(first)-1, "interface"): // a method of an anonymous interface
		return Site{Local: true}
	case c.language == lang.Ruby && c.is(first-1, "@"):
		site.Member, site.OfValue, site.Receiver = true, true, Expression{{Kind: Self}}
	default:
		site.Key = c.isKey(first)
		_, site.Local = c.local(first)
		// A call cannot mean a variable in these languages.
		site.Local = site.Local && (!site.Call || c.language != lang.Java && c.language != lang.Ruby)
	}
	return site
}

func (c *Code) endsOperand(i int) bool {
	return c.kind(i) == word && !c.is(i, keywords...) || c.is(i, ">")
}

// selectsFromValue reports whether the language has another selector than this for modules and types.
func (c *Code) selectsFromValue(i int) bool {
	switch c.language {
	case lang.C, lang.CPP, lang.Rust, lang.PHP:
		return !c.is(i, "::", `\`)
	}
	return false
}

func (c *Code) called(first, last int) (call, maybe bool) {
	next := last + 1
	if c.is(next, "::", "?.", "!") && c.is(next+1, "<", "(") || c.language == lang.Rust && c.is(next, "!") && c.kind(next+1) == opener {
		return true, true
	}
	if c.language != lang.Go && c.language != lang.C && c.language != lang.Python {
		next = c.pastAngles(next)
	}
	sameLine := !c.at(next).startsLine
	if c.is(next, "(") && (sameLine || c.style.types == typeBefore) {
		return true, true
	}
	head := first // of the qualified name
	for c.kind(head-1) == selector && c.kind(head-2) == word {
		head -= 2
	}
	if c.kind(next) == selector && c.language != lang.Ruby {
		return false, false
	}
	if c.is(head-1, "new") && c.language != lang.Go {
		return true, true
	}
	switch c.language {
	case lang.Go, lang.Scala:
		maybe = c.is(next, "[") && c.is(c.next(next), "(")
	case lang.JavaScript, lang.TypeScript:
		isElement := c.is(head-1, "<") && c.at(head-1).end == c.at(head).start && !c.endsTypeName(head-2)
		maybe = isElement || c.is(head-1, "@") || sameLine && c.kind(next) == constant
	case lang.Python:
		maybe = c.is(head-1, "@") && c.at(head-1).startsLine
	case lang.Lua:
		maybe = sameLine && (c.is(next, "{") || c.kind(next) == constant)
	case lang.Ruby:
		maybe = !c.is(first-1, ":")
	case lang.Bash:
		maybe = c.at(first).startsLine || c.is(first-1, ";", "|", "&&", "||", "(", "{", "`", "!", ")", "if", "then", "else", "elif", "do", "while", "until", "time")
	}
	return false, maybe || c.style.trailingBlock && sameLine && c.is(next, "{")
}

// endsTypeName reports whether token i is a word that touches the next, as before type arguments.
func (c *Code) endsTypeName(i int) bool {
	return c.kind(i) == word && c.at(i).end == c.at(i+1).start
}

// isKey reports whether the word at i labels a field in a literal or an argument in a call.
func (c *Code) isKey(i int) bool {
	if !c.is(i-1, "{", "(", ",") || c.inside(i) < 0 {
		return false
	}
	switch c.language {
	case lang.Python, lang.Kotlin, lang.Scala:
		return c.is(i+1, "=") && c.is(c.inside(i), "(")
	case lang.Lua:
		return c.is(i+1, "=") && c.is(c.inside(i), "{")
	case lang.C, lang.CPP, lang.Java, lang.Bash:
		return false
	}
	return c.is(i+1, ":")
}
