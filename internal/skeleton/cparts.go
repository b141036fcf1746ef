package skeleton

import (
	"bytes"

	"rts/internal/facts"
)

// A part is one piece of a C declaration: a name with its qualifiers and template arguments, a bracketed group, or a sign.
type part struct {
	class class
	first int        // its first token
	name  facts.Span // without the template arguments at its end
}

type class uint8

const (
	other       class = iota
	plainName         // a name with a lower-case letter
	upperName         // a name without one, as most macros are
	hiddenName        // a name that starts with __, as attribute macros do
	specialName       // an operator or destructor
	primitive         // a type that cannot be a declarator's name
	typeKey           // struct, class, union, enum
	pointer           // * & ^
	parentheses
	brackets
	comma
	initialiser

	// Words of these classes never become parts as they are.
	specifier
	attribute    // may take arguments
	typeOperator // a type made from its arguments
	control      // starts a statement that declares nothing
)

func (c class) isName() bool    { return plainName <= c && c <= specialName }
func (c class) macroLike() bool { return c == upperName || c == hiddenName }

func (r *reducer) classify(i int) class {
	text := r.text(i)
	switch string(text) {
	case "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto", "_Bool", "_Complex":
		return primitive
	case "struct", "union", "enum":
		return typeKey
	case "typedef", "static", "extern", "const", "constexpr", "volatile", "inline", "register", "restrict",
		"thread_local", "_Thread_local", "_Noreturn", "__inline", "__inline__", "__extension__", "__restrict", "__packed":
		return specifier
	case "__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "asm", "__asm", "__asm__", "_Pragma", "__pragma":
		return attribute
	case "typeof", "__typeof", "__typeof__", "_Atomic", "_BitInt":
		return typeOperator
	case "if", "else", "for", "while", "do", "switch", "case", "return", "goto", "sizeof", "static_assert", "_Static_assert":
		return control
	}
	if r.cpp {
		switch string(text) {
		case "bool":
			return primitive
		case "class":
			return typeKey
		case "virtual", "friend", "mutable", "typename", "consteval", "constinit", "try", "template", "concept":
			return specifier
		case "final", "override", "export":
			if r.kind(i+1) != '(' && r.kind(i+1) != scope {
				return specifier
			}
		case "noexcept", "throw", "explicit", "requires":
			return attribute
		case "decltype":
			return typeOperator
		case "catch":
			return control
		}
	}
	if bytes.HasPrefix(text, []byte("__")) {
		return hiddenName
	}
	for _, c := range text {
		if c >= 'a' {
			return plainName
		}
	}
	return upperName
}

func (r *reducer) readParts(st *statement, i, end int) {
	for i < end {
		i = r.part(st, i, end)
	}
}

// part reads the part at token i into r.parts, or into st if it is a specifier, and returns the token after it.
func (r *reducer) part(st *statement, i, end int) int {
	p, after := part{first: i}, r.next(i)
	switch r.kind(i) {
	case '*', '&', '^':
		p.class, st.constant = pointer, false
	case '(':
		p.class = parentheses
		if past := r.anglesEnd(after, end); past > after { // a macro makes a template's name
			p.class, after = primitive, past
		}
	case '[':
		if r.kind(i+1) == '[' {
			return after
		}
		p.class = brackets
	case ',':
		p.class = comma
	case '~', scope:
		p, after = r.qualifiedName(i, end)
	case word:
		switch p.class = r.classify(i); {
		case p.class == specifier:
			return r.specifier(st, i, end)
		case p.class == attribute:
			return r.attributeEnd(i, end)
		case p.class == typeOperator:
			p.class, after = primitive, r.attributeEnd(i, end)
		case p.class.isName() && r.cpp:
			p, after = r.qualifiedName(i, end)
		case p.class.isName():
			p.name = r.tokens[i].Span
		}
	default:
		return after
	}
	r.parts = append(r.parts, p)
	return after
}

func (r *reducer) specifier(st *statement, i, end int) int {
	switch string(r.text(i)) {
	case "typedef":
		st.typedef = true
	case "concept":
		st.typedef = true
		r.parts = append(r.parts, part{class: primitive})
	case "extern":
		st.extern = true
	case "static":
		st.static = true
		if n := len(r.parts); n > 0 && r.parts[n-1].class == parentheses {
			r.parts = r.parts[:0] // they were macros
		}
	case "friend":
		st.friend = true
	case "const", "constexpr":
		st.constant = true
	case "template":
		if !st.typeWritten {
			r.parts = r.parts[:0] // only macros can precede it
		}
		st.template = true
		return r.anglesEnd(i+1, end)
	}
	return i + 1
}

// attributeEnd returns the token after the keyword at token i and its arguments.
func (r *reducer) attributeEnd(i, end int) int {
	after := i + 1
	if after < end && r.kind(after) == '(' {
		after = r.next(after)
	}
	if after < end && r.kind(after) == '{' && r.is(i, "requires") && r.is(i-1, "requires") {
		after = r.next(after)
	}
	return after
}

// qualifiedName reads a C++ name such as a::b<c>::~d or a::operator==, and returns the token after it.
func (r *reducer) qualifiedName(i, end int) (part, int) {
	p := part{first: i}
	for first := i; i < end; {
		switch {
		case r.is(i, "operator"):
			last := min(i+1, end-1) // the first token after the keyword is part of the name, even a parenthesis
			for last = r.next(last) - 1; last+1 < end && r.kind(last+1) != '(' && r.kind(last+1) != ';'; {
				last = r.next(last+1) - 1
			}
			return part{class: specialName, first: first, name: r.span(first, last)}, last + 1
		case r.kind(i) == word && !r.is(i, "template"):
			if p.class != specialName {
				p.class = plainName
			}
			if class := r.classify(i); i == first && class.isName() {
				p.class = class
			}
			p.name = r.span(first, i)
			i = r.anglesEnd(i+1, end)
			// In "MACRO ::name" and "type ::name", the :: starts another name.
			if r.kind(i) != scope || len(r.gapBefore(i)) > 0 && len(r.gapBefore(i+1)) == 0 && r.kind(i-1) != '>' {
				return p, i
			}
		case r.kind(i) == '~':
			p.class = specialName
			i++
		case r.kind(i) == scope || r.kind(i) == word:
			i++
		default:
			return part{class: other, first: first}, i
		}
	}
	return part{class: other, first: p.first}, i
}

// anglesEnd returns the token after the template arguments that open at token i, or i if none do.
func (r *reducer) anglesEnd(i, end int) int {
	const longest = 1024 // parts; without a bound, a run of comparisons would take quadratic time
	if !r.cpp || r.kind(i) != '<' {
		return i
	}
	// A < with spaces around it may compare. If the brackets do not close with it counted, they are tried without.
	for _, countSpaced := range [...]bool{true, false} {
		depth := 1
		for j, n := i+1, 0; j < end && n < longest && r.kind(j) != ';'; j, n = r.next(j), n+1 {
			switch r.kind(j) {
			case '<':
				if r.kind(j-1) == word && (countSpaced || len(r.gapBefore(j)) == 0) {
					depth++
				}
			case '>':
				if depth--; depth == 0 {
					return j + 1
				}
			case '{':
				if after := r.kind(r.next(j)); after == word || after == '}' {
					n = longest // a function's body
				}
			}
		}
	}
	return i
}

// expressionEnd returns the comma or semicolon that ends the expression at token i, or end.
func (r *reducer) expressionEnd(i, end int) int {
	for i < end && r.kind(i) != ',' && r.kind(i) != ';' {
		if r.kind(i) == word {
			i = r.anglesEnd(i+1, end)
		} else {
			i = r.next(i)
		}
	}
	return min(i, end)
}

// headEnd returns the brace, semicolon or = that ends the head of a declaration, or end.
func (r *reducer) headEnd(i, end int) int {
	for i < end && r.kind(i) != '{' && r.kind(i) != ';' && r.kind(i) != '=' {
		i = r.anglesEnd(r.next(i), end)
	}
	return min(i, end)
}

// afterColon skips base classes, member initialisers or the width of a bit field.
func (r *reducer) afterColon(i, end int) int {
	if r.typeKey() >= 0 {
		return r.headEnd(i, end)
	}
	if !r.cpp || !hasClass(r.head(), parentheses) {
		return r.expressionEnd(i, end)
	}
	for i = r.headEnd(i, end); i < end && r.kind(i) == '{' && (r.kind(i-1) == word || r.kind(i-1) == '>'); {
		if after := r.kind(r.next(i)); after != ',' && after != '{' && after != '.' {
			break // a macro stood before the body
		}
		i = r.headEnd(r.next(i), end)
	}
	return i
}

// oldStyleParameters returns the body's brace if token i starts the declarations in "f(a, b) int a; int b; {", or else i.
func (r *reducer) oldStyleParameters(i, end int) int {
	const longest = 128 // tokens
	n := len(r.parts)
	if r.cpp || i >= end || r.kind(i) != word || r.kind(i-1) != ')' || r.kind(i-2) != word || n < 2 || r.parts[n-1].class != parentheses {
		return i
	}
	if open := r.parts[n-1].first; r.declaresParameters(open) || r.parts[n-2].class != plainName {
		return i
	}
	if brace := r.find('{', i, min(i+longest, end)); brace < end && r.kind(brace) == '{' && r.kind(brace-1) == ';' {
		return brace
	}
	return i
}

// head returns as many of the latest parts as the head of a function or type can have. The bound keeps a long statement linear.
func (r *reducer) head() []part {
	const longest = 64
	return r.parts[max(len(r.parts)-longest, 0):]
}

func hasClass(parts []part, c class) bool {
	for _, p := range parts {
		if p.class == c {
			return true
		}
	}
	return false
}
