package query

import (
	"strings"

	"rts/internal/structure/syntax"
)

// maxDepth bounds nesting, which the library follows by recursion.
const maxDepth = 200

type form uint8

const (
	formNode     form = iota // (name children)
	formToken                // "text"
	formWildcard             // _
	formGroup                // (children)
	formChoice               // [children]
	formAnchor               // .
	formAbsent               // !name
)

// An element is one part of a pattern.
type element struct {
	form               form
	offset, nameOffset int
	field, name        string
	children           []*element
	quantifiers        string
	captures           []string
}

// A call is a predicate as it is written.
type call struct {
	offset int
	name   string
	args   []argument
}

type argument struct {
	offset    int
	text      string
	isCapture bool
}

// A clause is a top-level pattern with its predicates.
type clause struct {
	root  *element
	calls []call
}

// parser reads the query language. After a fault it is at the end of the source.
type parser struct {
	source string
	at     int
	calls  []call
	fault  *syntax.Fault
}

func parse(source string) (clauses []clause, fault *syntax.Fault) {
	p := &parser{source: source}
	for p.peek(); p.at < len(source); p.peek() {
		start := p.at
		switch e := p.element(0); {
		case e != nil && (e.form == formAnchor || e.form == formAbsent):
			p.fail(start, "this can only stand inside a node")
		case e != nil:
			clauses = append(clauses, clause{e, p.calls})
		case len(clauses) > 0:
			// The library would take a predicate after a pattern for a pattern of its
			// own, and so ignore it.
			clauses[len(clauses)-1].calls = append(clauses[len(clauses)-1].calls, p.calls...)
		default:
			p.fail(start, "a predicate must follow a pattern")
		}
		p.calls = nil
	}
	if len(clauses) == 0 {
		p.fail(0, "there is no pattern; write one such as (identifier) @name")
	}
	return clauses, p.fault
}

func (p *parser) fail(offset int, message string) {
	if p.fault == nil {
		p.fault = syntax.FaultAt(p.source, offset, "%s", message)
	}
	p.at = len(p.source)
}

// peek passes over space and comments and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for comment := false; p.at < len(p.source); p.at++ {
		b := p.source[p.at]
		if comment = b == ';' || comment && b != '\n'; !comment && !strings.ContainsRune(" \t\r\n\f\v", rune(b)) {
			return b
		}
	}
	return 0
}

func isNameStart(b byte) bool {
	return b|0x20-'a' < 26 || b-'0' < 10 || b == '_' || b == '-' || b >= 0x80
}

// name reads a name, in which the bytes of more may stand too.
func (p *parser) name(what, more string) string {
	start := p.at
	for p.at < len(p.source) && (isNameStart(p.source[p.at]) || p.at > start && strings.IndexByte(more, p.source[p.at]) >= 0) {
		p.at++
	}
	name := p.source[start:p.at]
	if name == "" {
		p.fail(start, "expected "+what)
	}
	return name
}

// text reads a quoted string.
func (p *parser) text() string {
	var text []byte
	start := p.at
	for p.at++; p.at < len(p.source) && p.source[p.at] != '\n'; p.at++ {
		b := p.source[p.at]
		if b == '"' {
			p.at++
			return string(text)
		}
		if b == '\\' && p.at+1 < len(p.source) {
			p.at++
			b = p.source[p.at]
			if i := strings.IndexByte("nrt0", b); i >= 0 {
				b = "\n\r\t\x00"[i]
			} else if b != '"' && b != '\\' {
				text = append(text, '\\') // so that a regex may be written \d as well as \\d
			}
		}
		text = append(text, b)
	}
	p.fail(start, "this string is not closed")
	return ""
}

// element reads an element with its field and suffixes. It returns nil for a predicate.
func (p *parser) element(depth int) *element {
	b := p.peek()
	e := &element{offset: p.at, nameOffset: p.at}
	switch {
	case depth > maxDepth:
		p.fail(p.at, "this is nested too deeply")
	case b == '.':
		p.at++
		e.form = formAnchor
		return e
	case b == '!':
		p.at++
		p.peek()
		e.form, e.nameOffset = formAbsent, p.at
		e.name = p.name("a field name", "")
		return e
	case b == '"':
		e.form, e.name = formToken, p.text()
	case b == '[':
		p.at++
		e.form = formChoice
		p.children(e, ']', depth)
	case b == '(':
		if !p.parenthesised(e, depth) {
			return nil
		}
	default:
		name := p.name(`a node such as (identifier), a "token" or _`, "")
		if name != "_" {
			return p.field(name, e.offset, depth)
		}
		e.form = formWildcard
	}
	p.suffixes(e)
	return e
}

func (p *parser) field(name string, offset, depth int) *element {
	if p.peek() != ':' {
		p.fail(offset, "a node's name goes in parentheses, and a field's is followed by a colon; for plain code use code_pattern")
		return nil
	}
	p.at++
	e := p.element(depth + 1)
	if e == nil || e.field != "" || e.form == formAnchor || e.form == formAbsent {
		p.fail(offset, "a field must be followed by a node")
		return nil
	}
	e.field, e.offset = name, offset
	return e
}

// parenthesised reads a node or a group into e, or else a predicate.
func (p *parser) parenthesised(e *element, depth int) (isElement bool) {
	p.at++
	switch b := p.peek(); b {
	case '#', '.':
		p.call()
		return false
	case '(', '[', '"':
		e.form = formGroup
	default:
		e.form, e.nameOffset = formNode, p.at
		e.name = p.name("the name of a node", "/")
	}
	p.children(e, ')', depth)
	return true
}

func (p *parser) children(e *element, closer byte, depth int) {
	for p.peek() != closer {
		if p.at == len(p.source) {
			p.fail(e.offset, "this bracket is not closed")
			return
		}
		if child := p.element(depth + 1); child != nil {
			e.children = append(e.children, child)
		}
	}
	p.at++
	if e.form != formNode && len(e.children) == 0 {
		p.fail(e.offset, "these brackets hold no node")
	}
}

func (p *parser) suffixes(e *element) {
	for {
		switch b := p.peek(); b {
		case '?', '*', '+':
			p.at++
			e.quantifiers += string(b)
		case '@':
			p.at++
			e.captures = append(e.captures, p.name("the name of a capture", "."))
		default:
			return
		}
	}
}

func (p *parser) call() {
	c := call{offset: p.at}
	p.at++
	c.name = p.name("the name of a predicate", "?!.")
	for b := p.peek(); b != ')'; b = p.peek() {
		arg := argument{offset: p.at, isCapture: b == '@'}
		switch {
		case p.at == len(p.source):
			p.fail(c.offset, "this predicate is not closed")
			return
		case b == '"':
			arg.text = p.text()
		case b == '@':
			p.at++
			fallthrough
		default:
			arg.text = p.name(`a @capture or a "string"`, ".")
		}
		c.args = append(c.args, arg)
	}
	p.at++
	p.calls = append(p.calls, c)
}
