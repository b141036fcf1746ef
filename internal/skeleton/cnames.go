package skeleton

import (
	"bytes"
	"slices"

	"rts/internal/facts"
)

// This file tells the declared name from the types and macros around it. No macro's definition is at hand,
// so it goes by position and by spelling.

type declarator struct {
	name        facts.Span // empty if nothing is declared
	function    bool
	initialised bool
}

// typeKey returns the index of the struct, class, union or enum keyword if the parts so far can be the head of a type's definition, or -1.
func (r *reducer) typeKey() int {
	for i := len(r.parts) - 1; i >= len(r.parts)-len(r.head()); i-- {
		switch p := r.parts[i]; {
		case p.class == typeKey:
			if i > 0 && r.parts[i-1].class == typeKey { // enum class
				return i - 1
			}
			return i
		case p.class == parentheses:
			// In "struct a F(x) {" it is a function's; in "struct ALIGN(8) a {" a macro's.
			if i < 2 || !r.parts[i-1].class.macroLike() || r.declaresParameters(p.first) || i == len(r.parts)-1 && r.parts[i-2].class == plainName {
				return -1
			}
		case !p.class.isName():
			return -1
		}
	}
	return -1
}

// typeName picks the name among the parts that follow a type's or namespace's keyword: the last that does not look like a macro, or else the last.
func (r *reducer) typeName(parts []part) facts.Span {
	var best part
	for i, p := range parts {
		called := i+1 < len(parts) && parts[i+1].class == parentheses
		if p.class.isName() && !called && (p.class == plainName || best.class != plainName && (p.class == hiddenName || best.class != hiddenName)) {
			best = p
		}
	}
	return best.name
}

// declarator finds what parts declare. They hold no comma, unless hasBody is set.
func (r *reducer) declarator(st *statement, parts []part, hasBody bool) declarator {
	if hasClass(parts, control) {
		return declarator{}
	}
	end := slices.IndexFunc(parts, func(p part) bool { return p.class == initialiser })
	initialised := end >= 0
	if initialised {
		parts = parts[:end]
	}
	d, ok := r.nestedDeclarator(st, parts)
	if !ok {
		d = r.function(st, parts, hasBody)
	}
	if d.name.Empty() {
		d.name = r.variable(st, parts)
	}
	d.initialised = initialised
	return d
}

// nestedDeclarator looks inside the first parentheses of "(*name)(…)", "(*name(…))(…)", "(name)(…)" and "(*name)[…]".
func (r *reducer) nestedDeclarator(st *statement, parts []part) (declarator, bool) {
	for i := 0; i+1 < len(parts) && r.depth < maxDepth; i++ {
		if parts[i].class != parentheses || parts[i+1].class != parentheses && parts[i+1].class != brackets {
			continue
		}
		if next := parts[i+1].first; i+2 < len(parts) && parts[i+2].class == parentheses && r.kind(parts[i].first+1) != '*' || r.kind(next+1) == '*' {
			continue // the arguments of a macro that stands for the type
		}
		outer, open := r.parts, parts[i].first
		r.parts = []part{{class: primitive}}
		r.depth++
		r.readParts(&statement{}, open+1, r.next(open)-1)
		d := r.declarator(st, r.parts, false)
		d.function = d.function || parts[i+1].class == parentheses && !hasClass(r.parts, pointer)
		r.depth--
		r.parts = outer
		return d, true
	}
	return declarator{}, false
}

// function picks, among the names that parentheses follow, the one most like a function's.
func (r *reducer) function(st *statement, parts []part, hasBody bool) declarator {
	const (
		spelledPlainly = 1 << iota
		withParameters
		withType
	)
	best, bestScore := -1, -1
	for i, typeAt := 0, firstType(parts); i+1 < len(parts); i++ {
		name, open := parts[i], parts[i+1].first
		if !name.class.isName() || parts[i+1].class != parentheses {
			continue
		}
		score := 0
		if !name.class.macroLike() {
			score |= spelledPlainly
		}
		if r.declaresParameters(open) {
			score |= withParameters
		}
		if i > typeAt || r.needsNoType(st, name) {
			score |= withType
		}
		typeFollows := i+2 < len(parts) && (parts[i+2].class == plainName || parts[i+2].class == primitive || parts[i+2].class == typeKey)
		if score > bestScore && (!typeFollows || score&withType != 0 && score&spelledPlainly != 0 || hasBody && score&withParameters != 0) {
			best, bestScore = i, score
		}
	}
	if best < 0 {
		return declarator{}
	}
	name, open := parts[best], parts[best+1].first
	afterName := best > 0 && parts[best-1].class == plainName && best-1 > firstType(parts)
	switch {
	case name.class.macroLike() && afterName && (r.kind(open+1) == '(' || name.class == upperName && len(r.gapBefore(open)) > 0):
		return declarator{name: parts[best-1].name, function: true} // int f PROTO((int)), T max NO_EXPANSION ()
	case hasBody && name.class == upperName && (bestScore&withType == 0 || r.kind(open+2) == ',' && bestScore&withParameters != 0 && !r.cpp):
		return r.macroFunction(name, open)
	case hasBody:
		return declarator{name: name.name, function: true}
	case bestScore&withType == 0:
		if st.static && r.kind(open+1) == word && r.kind(open+2) == ')' {
			return declarator{name: r.tokens[open+1].Span} // static DEFINE_MUTEX(lock)
		}
		return declarator{}
	case name.class.macroLike() && bestScore&withParameters == 0 && (afterName || best > 0 && (parts[best-1].class == brackets || parts[best-1].class == parentheses) || st.typeWritten):
		return declarator{} // int n ALIGNED(8)
	}
	literal := r.kind(open+1) == number || r.kind(open+1) == quoted
	if literal && name.class.macroLike() && !r.cpp {
		return declarator{}
	}
	return declarator{name: name.name, function: !literal}
}

// macroFunction names a function whose head is a macro, as in SYSCALL_DEFINE1(close, …) and TEST(Suite, Case), after an argument.
func (r *reducer) macroFunction(macro part, open int) declarator {
	argument := open + 1
	if r.kind(open+2) == ',' && bytes.Contains(macro.name.In(r.source), []byte("TEST")) && r.kind(open+4) == ')' {
		argument += 2
	}
	if after := r.kind(argument + 1); r.kind(argument) != word || after != ',' && after != ')' || !r.classify(argument).isName() {
		return declarator{}
	}
	return declarator{name: r.tokens[argument].Span, function: true}
}

// needsNoType reports whether the name is that of a constructor, a destructor or an operator.
func (r *reducer) needsNoType(st *statement, name part) bool {
	text := name.name.In(r.source)
	return r.cpp && (name.class == specialName || bytes.Contains(text, []byte("::")) ||
		bytes.Equal(text, st.class[bytes.LastIndexByte(st.class, ':')+1:]))
}

// declaresParameters reports whether the parentheses at token open hold what only a parameter list can: nothing, a type keyword, or a type and a name.
func (r *reducer) declaresParameters(open int) bool {
	last := r.next(open) - 1
	for i := open + 1; i < last; i = r.next(i) {
		if r.kind(i) != word {
			continue
		}
		if next, class := r.kind(i+1), r.classify(i); next == word || next == '*' || next == '&' && r.kind(i+2) != '&' || class == primitive {
			return true
		}
	}
	return last == open+1
}

// firstType returns the index of the first part that can be a type, or len(parts).
func firstType(parts []part) int {
	for i, p := range parts {
		if p.class == primitive || p.class.isName() {
			return i
		}
	}
	return len(parts)
}

// variable picks the name of a variable, field or typedef: the last name after the type, unless that one looks like an attribute.
func (r *reducer) variable(st *statement, parts []part) facts.Span {
	if r.cpp && len(parts) > 0 && parts[0].class == typeKey && !st.typedef && (st.template || r.is(parts[0].first, "class")) && !hasClass(parts, pointer) {
		return facts.Span{} // class EXPORT Door;
	}
	var best part
	sure := false // a type that is surely no macro precedes best
	for i, typeAt, typed := 0, firstType(parts), false; i < len(parts); i++ {
		p := parts[i]
		switch called := i+1 < len(parts) && parts[i+1].class == parentheses; {
		case p.class == pointer || p.class == primitive || p.class == typeKey:
			best = part{}
		case p.class == brackets && best.class != other:
			return best.name
		case !p.class.isName() || called || i <= typeAt || i > 0 && parts[i-1].class == typeKey:
		case i+1 < len(parts) && parts[i+1].class == brackets, best.class == other, p.class == plainName,
			p.class == upperName && (best.class != plainName || !sure || st.typedef), st.typedef && best.class != plainName:
			best, sure = p, typed
		}
		typed = typed || p.class == primitive || p.class == plainName || p.class == pointer
	}
	if st.typeWritten && !st.typedef && (best.class == hiddenName || best.class == upperName && st.tagged && len(parts) == 2) {
		return facts.Span{} // struct a { … } PACKED;
	}
	return best.name
}
