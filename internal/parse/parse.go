// Package parse runs tree-sitter over source text. It is the only package with cgo.
//
// Tree-sitter can hang or crash on hostile input, so only a worker process may call this package.
// It knows no workspace and opens no file.
package parse

import (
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
	q, err := p.query(g)
	if err != nil {
		return nil, err
	}
	p.collector.reset(g, text)
	if g.reduce != nil {
		g.reduce(&p.skeleton, text)
		p.collector.addLexed(&p.skeleton)
		_, err = p.collect(q, p.skeleton.Text, p.skeleton.Original, false)
	} else {
		err = p.collectText(q, g.respell(text))
	}
	if err != nil {
		return nil, err
	}
	return p.collector.file(), nil
}

func (p *Parser) query(g *grammar) (*query, error) {
	if q, ok := p.queries[g]; ok {
		return q, nil
	}
	q, err := compile(g)
	if err == nil {
		p.queries[g] = q
	}
	return q, err
}

// collectText collects from input, which has the offsets of the file, then from its damaged pieces and the insides of its macros.
func (p *Parser) collectText(q *query, input []byte) error {
	damaged, err := p.collect(q, input, shiftBy(0), false)
	if err == nil && len(damaged) > 0 {
		err = p.repair(q, input, damaged)
	}
	if err != nil {
		return err
	}
	const deepestMacro = 3
	for range deepestMacro {
		inner := p.collector.reparse
		p.collector.reparse = nil
		for _, span := range inner {
			if _, err := p.collect(q, span.In(input), shiftBy(span.Start), false); err != nil {
				return err
			}
		}
	}
	return nil
}

func shiftBy(offset uint32) func(facts.Span) facts.Span {
	return func(s facts.Span) facts.Span { return facts.Span{Start: s.Start + offset, End: s.End + offset} }
}

// collect parses input, hands the query's matches to the collector, and returns the spans of input that have syntax errors.
// Locate maps a span of input to one of the file. If again is set, the text was collected before and only definitions are taken.
func (p *Parser) collect(q *query, input []byte, locate func(facts.Span) facts.Span, again bool) ([]facts.Span, error) {
	if len(input) == 0 {
		return nil, nil
	}
	tree, err := p.Tree(q.language, input)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	damaged := damagedSpans(tree)
	trust := firstParse
	if again && len(damaged) == 0 {
		trust = cleanRepair
	} else if again {
		trust = damagedRepair
	}
	p.eachMatch(q.compiled, tree, func(captures []capture) {
		if m, ok := q.read(captures, input, locate, p.collector.text); ok {
			p.collector.add(&m, trust)
		}
	})
	return damaged, nil
}
