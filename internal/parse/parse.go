// Package parse runs tree-sitter over source text. It is the only package with cgo.
//
// Tree-sitter can hang or crash on hostile input, so only a worker process may call this package.
// It knows no workspace and opens no file.
package parse

import (
	"bytes"
	"context"
	"fmt"

	sitter "github.com/smacker/go-tree-sitter"

	"rts/internal/facts"
	"rts/internal/lang"
	"rts/internal/skeleton"
)

// Parser finds the facts of one file after another, reusing its memory and its compiled queries.
// It is not safe for concurrent use.
type Parser struct {
	parser    *sitter.Parser
	queries   map[*grammar]*query // compiled at first use
	skeleton  skeleton.Skeleton
	collector collector
	captures  []capture
}

// New returns a Parser, which must be closed.
func New() *Parser {
	return &Parser{parser: sitter.NewParser(), queries: make(map[*grammar]*query)}
}

// Close frees the memory that tree-sitter holds for the parser.
func (p *Parser) Close() {
	for _, q := range p.queries {
		q.compiled.Close()
	}
	p.parser.Close()
}

// Grammar returns the grammar for a file of a language, or nil if the language is not parsed.
// The path matters only to choose between TypeScript and TSX.
func Grammar(id lang.ID, path string) *sitter.Language {
	if g := grammarOf(id, path); g != nil {
		return g.language()
	}
	return nil
}

// Tree parses text as it is. The caller must close the tree.
func (p *Parser) Tree(language *sitter.Language, text []byte) (*sitter.Tree, error) {
	p.parser.Reset()
	p.parser.SetLanguage(language)
	return p.parser.ParseCtx(context.Background(), nil, text)
}

// Facts returns the definitions, imports and prose of a file. Syntax errors are not an error: the result holds what
// could be made out. The result does not refer to text, which is left unchanged.
func (p *Parser) Facts(id lang.ID, path string, text []byte) (*facts.File, error) {
	g := grammarOf(id, path)
	if g == nil {
		return nil, fmt.Errorf("language %q is not parsed", id)
	}
	c := &p.collector
	c.reset(g, text)
	input, locate := text, shiftBy(0)
	if g.reduce != nil {
		g.reduce(&p.skeleton, text)
		c.addLexed(&p.skeleton)
		input, locate = p.skeleton.Text, p.skeleton.Original
	}
	for _, r := range g.respellings {
		if bytes.Contains(input, []byte(r.from)) {
			input = bytes.ReplaceAll(input, []byte(r.from), fmt.Appendf(nil, "%-*s", len(r.from), r.to))
		}
	}
	if err := p.collect(g, input, locate); err != nil {
		return nil, err
	}
	const deepestMacro = 3
	for range deepestMacro {
		inner := c.reparse
		c.reparse = nil
		for _, span := range inner {
			if err := p.collect(g, span.In(input), shiftBy(span.Start)); err != nil {
				return nil, err
			}
		}
	}
	return c.file(), nil
}

func shiftBy(offset uint32) func(facts.Span) facts.Span {
	return func(s facts.Span) facts.Span { return facts.Span{Start: s.Start + offset, End: s.End + offset} }
}

// collect parses input and hands the query's matches to the collector. Locate maps a span of input to one of the file.
func (p *Parser) collect(g *grammar, input []byte, locate func(facts.Span) facts.Span) error {
	if len(input) == 0 {
		return nil
	}
	q, ok := p.queries[g]
	if !ok {
		var err error
		if q, err = compile(g); err != nil {
			return err
		}
		p.queries[g] = q
	}
	tree, err := p.Tree(q.language, input)
	if err != nil {
		return err
	}
	defer tree.Close()
	p.eachMatch(q.compiled, tree, func(captures []capture) {
		if m, ok := q.read(captures, input, locate, p.collector.text); ok {
			p.collector.add(&m)
		}
	})
	return nil
}
