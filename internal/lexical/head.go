package lexical

import (
	"rts/internal/facts"
	"rts/internal/lang"
	"rts/internal/symtab"
)

// A Head is the signature of a definition, read without the rest of its file.
type Head struct {
	code Code
	name int // its token
}

// NewHead reads the text of a symbol's signature.
func NewHead(s symtab.Symbol, signature []byte) *Head {
	h := &Head{code: Code{text: signature}}
	start := s.Signature().Start
	h.code.setLanguage(s.File().Language())
	h.code.tokenise(facts.Span{End: uint32(len(signature))}, func(offset int) (facts.Span, bool) {
		prose, ok := s.File().Prose(int(start) + offset)
		return facts.Span{Start: max(prose.Start, start) - start, End: max(prose.End, start) - start}, ok
	})
	h.name = h.code.tokenAt(s.NameOffset() - int(start))
	return h
}

// parameters returns the token after the name and its type parameters.
func (h *Head) parameters() int {
	i := h.code.pastAngles(h.name + 1)
	if h.code.is(i, "[") {
		return h.code.next(i)
	}
	return i
}

// FirstBase returns a value of the first base of a Python class, and whether that base is the only one.
func (h *Head) FirstBase() (base Expression, only bool) {
	c, open := &h.code, h.parameters()
	if !c.is(open, "(") || c.is(open+2, "=") {
		return nil, false
	}
	count, _ := c.items(open)
	return c.typeFrom(open + 1), count == 1
}

// Declared returns what the definition holds or, if it is a function, returns.
func (h *Head) Declared(callable bool) Expression {
	c, name, language := &h.code, h.name, h.code.language
	if !callable {
		return c.declaredAt(name, 0)
	}
	if c.style.types == typeBefore && language != lang.PHP {
		for c.is(name-1, "::") {
			name -= 2
		}
		if start, ok := c.typeBefore(name); ok {
			return c.typeFrom(start)
		}
		return nil
	}
	params := h.parameters()
	result := c.next(params)
	switch {
	case !c.is(params, "("):
		return nil
	case language != lang.Go && c.is(result, "->", ":"):
		return c.typeFrom(result + 1)
	case language != lang.Go:
		return nil
	case !c.is(result, "("):
		return c.typeFrom(result)
	case c.isGoParameter(result + 1):
		return c.declaredAt(result+1, 0)
	}
	return c.typeFrom(result + 1)
}
