package skeleton

import (
	"bytes"

	"rts/internal/facts"
)

// maxDepth bounds the nesting that is followed. Deeper blocks are emptied.
const maxDepth = 64

// C reduces C source.
//
// Unexpanded macros stand anywhere in real declarations, and make half of all C files fail to parse.
// So each declaration is restated without its macros, attributes, parameters, initialiser and body,
// with "T" standing in for its type and "xx" for its name:
//
//	static int __init probe(struct device *d) { … }    T xx(){}
//	typedef void (*irq_fn)(int);                       typedef T xx;
//	struct __packed point { u8 x, y; } origin = { 0 }; struct xx{T xx,xx;}xx;
//
// Directives are left out, and reported in Macros and Imports.
func (s *Skeleton) C(source []byte) { s.reduceC(source, false) }

// CPP reduces C++ source in the way of C. Templates, base classes and member initialisers are left out too,
// and a qualified name or an operator has one stand-in.
func (s *Skeleton) CPP(source []byte) { s.reduceC(source, true) }

func (s *Skeleton) reduceC(source []byte, cpp bool) {
	s.lex(source, dialectC)
	r := reducer{Skeleton: s, cpp: cpp}
	r.block(0, len(s.tokens), nil)
}

type reducer struct {
	*Skeleton
	cpp   bool
	depth int
	parts []part // of the statement being read
}

// statement is what is known of a declaration besides its parts.
type statement struct {
	first int    // its first token
	class []byte // the name of the enclosing class

	typedef, extern, static, friend, constant, template bool

	typeWritten bool // a struct, union or enum with its body is already in the skeleton
	tagged      bool // that type has a name
}

func (r *reducer) block(i, end int, class []byte) {
	if r.depth++; r.depth <= maxDepth {
		for i < end {
			i = r.statement(i, end, class)
		}
	}
	r.depth--
}

// statement reduces the declaration at token i and returns the token after it.
func (r *reducer) statement(i, end int, class []byte) int {
	st := statement{first: i, class: class}
	r.parts = r.parts[:0]
	for i < end {
		switch r.kind(i) {
		case ';', '}':
			r.declaration(&st, i)
			return i + 1
		case '{':
			if !r.typeDefinition(&st, i) && r.otherBlock(&st, i) {
				return r.next(i)
			}
			i = r.next(i)
		case ':':
			if r.cpp && isAccessLabel(r.text(i-1)) && !st.typeWritten {
				return i + 1
			}
			i = r.afterColon(i, end)
		case '=':
			r.parts = append(r.parts, part{class: initialiser})
			i = r.expressionEnd(i+1, end)
		case arrow:
			i = r.headEnd(i, end)
		default:
			if !st.typeWritten {
				if after := r.keywordStatement(&st, i, end); after > i {
					return after
				}
				if r.standsAlone(i) {
					return i
				}
			}
			i = r.oldStyleParameters(r.part(&st, i, end), end)
		}
	}
	if st.typeWritten {
		r.put(";", r.tokens[end-1].End-1)
	}
	return end
}

func isAccessLabel(text []byte) bool {
	switch string(text) {
	case "public", "protected", "private", "signals", "slots", "Q_SIGNALS", "Q_SLOTS":
		return true
	}
	return false
}

// standsAlone reports whether the parts so far are macros without a semicolon, which a blank line sets off from token i.
func (r *reducer) standsAlone(i int) bool {
	if len(r.parts) == 0 || r.kind(i) != word || !bytes.Contains(r.gapBefore(i), []byte("\n\n")) {
		return false
	}
	parts := r.head()
	for j, p := range parts {
		called := j+1 < len(parts) && parts[j+1].class == parentheses
		if p.class != parentheses && !p.class.macroLike() && (p.class != plainName || !called) {
			return false
		}
	}
	return true
}

// keywordStatement reduces a C++ namespace, using, module or import at token i and returns the token after it, or i if there is none.
func (r *reducer) keywordStatement(st *statement, i, end int) int {
	switch {
	case !r.cpp:
		return i
	case r.is(i, "namespace"):
		brace := r.headEnd(i, end)
		if brace == end || r.kind(brace) != '{' {
			return r.find(';', brace, end)
		}
		r.parts = r.parts[:0]
		r.readParts(st, i+1, brace)
		r.put("namespace ", r.tokens[i].Start)
		r.name(r.typeName(r.parts))
		r.body(brace, func(i, end int) { r.block(i, end, nil) })
		return r.next(brace)
	case len(r.parts) == 0 && st.class == nil && (r.is(i, "module") || r.is(i, "import")) && r.kind(i+1) == word && r.kind(i+2) != '(':
		return r.find(';', i, end)
	case r.is(i, "using"):
		last := r.find(';', i, end)
		if last == end || last < i+2 {
			return end
		}
		if r.find('=', i, last) < last-1 { // not "using Base::operator=;"
			r.put("typedef T ", r.tokens[st.first].Start)
			r.name(r.tokens[i+1].Span)
			r.put(";", r.tokens[last].Start)
		} else if st.class == nil {
			r.using(i, last)
		}
		return last + 1
	}
	return i
}

func (r *reducer) using(i, semicolon int) {
	imp := facts.Import{Span: r.span(i, semicolon)}
	if r.is(i+1, "namespace") {
		imp.Path, imp.Name = string(r.span(i+2, semicolon-1).In(r.source)), "*"
	} else if semicolon > i+3 && r.kind(semicolon-2) == scope {
		imp.Path, imp.Name = string(r.span(i+1, semicolon-3).In(r.source)), string(r.text(semicolon-1))
	}
	if imp.Path != "" {
		r.Imports = append(r.Imports, imp)
	}
}

func (r *reducer) name(span facts.Span) {
	if !span.Empty() {
		r.standIn("xx", span)
	}
}

// typeDefinition reduces the struct, class, union or enum whose body opens at token brace, if the parts so far are the head of one.
func (r *reducer) typeDefinition(st *statement, brace int) bool {
	key := r.typeKey()
	if key < 0 || st.typeWritten {
		return false
	}
	keyword, name := string(r.text(r.parts[key].first)), r.typeName(r.parts[key+1:])
	start := r.tokens[st.first].Start
	if st.typedef {
		r.put("typedef ", start)
	}
	r.put(keyword, start)
	r.put(" ", start)
	r.name(name)
	r.body(brace, func(i, end int) {
		if keyword == "enum" {
			r.enumerators(i, end)
		} else {
			r.block(i, end, r.source[name.Start:name.End])
		}
	})
	st.typeWritten, st.tagged = true, !name.Empty()
	r.parts = append(r.parts[:0], part{class: primitive})
	return true
}

func (r *reducer) enumerators(i, end int) {
	for ; i < end; i++ {
		for i < end && r.kind(i) == word && r.kind(i+1) == '(' { // a macro that lists enumerators
			i = r.next(i + 1)
		}
		stop := r.expressionEnd(i, end)
		if i < end && r.kind(i) == word {
			r.name(r.tokens[i].Span)
			if stop > i+1 {
				r.put("=1", r.tokens[stop-1].End-1)
			}
			r.put(",", r.tokens[stop-1].End-1)
		}
		i = stop
	}
}

// otherBlock deals with braces that are not a type's body. It reports whether they end the statement, as all but an initialiser do.
func (r *reducer) otherBlock(st *statement, brace int) bool {
	if st.extern && r.kind(brace-1) == quoted {
		r.block(brace+1, r.next(brace)-1, nil)
		return true
	}
	d := r.declarator(st, r.head(), true)
	start := r.tokens[st.first].Start
	if !d.function || d.name.Empty() {
		r.parts = append(r.parts, part{class: initialiser})
		after := r.kind(r.next(brace))
		return !st.typeWritten && (after == word || after == '}' || d.name.Empty())
	}
	if st.typeWritten { // the function's result
		r.put(";", r.origin[len(r.origin)-1])
		start = d.name.Start
	}
	r.put("T ", start)
	r.name(d.name)
	r.put("()", d.name.End-1)
	r.body(brace, r.localTypes)
	return true
}

// localTypes reduces the named types and the aliases that are defined in a function's body.
func (r *reducer) localTypes(i, end int) {
	for ; i < end && r.depth < maxDepth; i++ {
		first := i
		var stop int
		switch {
		case r.kind(i) == '{' && r.kind(i-1) == word && r.kind(i-2) == word && r.classify(i-2) == typeKey:
			first, stop = i-2, r.next(i)
			if r.is(first-1, "enum") {
				first--
			}
		case r.kind(i) != word:
			continue
		case r.is(i, "typedef"), r.cpp && (r.kind(i+2) == '=' && r.is(i, "using") || r.kind(i+2) == ':' && r.classify(i) == typeKey):
			stop = min(r.find(';', i, end)+1, end)
		default:
			continue
		}
		r.block(first, stop, nil)
		i = stop - 1
	}
}

// declaration writes the declaration that ends at token last.
func (r *reducer) declaration(st *statement, last int) {
	if st.friend && !st.typeWritten {
		return
	}
	written := false
	for parts := r.parts; len(parts) > 0; {
		n := 0
		for n < len(parts) && parts[n].class != comma {
			n++
		}
		d := r.declarator(st, parts[:n], false)
		if n < len(parts) {
			parts[n].class = primitive // the next declarator has a type before it too
		}
		parts = parts[n:]
		if d.name.Empty() {
			continue
		}
		if written {
			r.put(",", d.name.Start)
		} else if !st.typeWritten {
			r.put(st.plainType(d), r.tokens[st.first].Start)
		}
		written = true
		r.name(d.name)
		if d.function && !st.typedef {
			r.put("()", d.name.End-1)
		}
	}
	if written || st.typeWritten {
		r.put(";", r.tokens[last].Start)
	}
}

// plainType returns the stand-in for all that precedes the statement's first declarator.
func (st *statement) plainType(d declarator) string {
	switch {
	case st.typedef:
		return "typedef T "
	case d.function:
		return "T "
	case st.extern && !d.initialised:
		return "extern T "
	case st.constant && d.initialised:
		return "const T "
	}
	return "T "
}
