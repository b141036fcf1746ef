// Package parse runs tree-sitter over source text. It is the only package with cgo.
//
// Tree-sitter can hang or crash on hostile input, so only a worker process may call this package.
// It knows no workspace and opens no file.
package parse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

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
	switch {
	case g.reduce != nil:
		g.reduce(&p.skeleton, text)
		p.collector.addLexed(&p.skeleton)
		_, err = p.collect(q, p.skeleton.Text, p.skeleton.Original, false)
	case g.respell != nil:
		err = p.collectText(q, g.respell(text))
	default:
		err = p.collectText(q, text)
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
	tree, err := p.tree(q.language, input)
	if errors.Is(err, sitter.ErrOperationLimit) {
		return []facts.Span{{End: uint32(len(input))}}, nil
	} else if err != nil {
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

// tree parses input, which is not empty. It gives up with sitter.ErrOperationLimit where error recovery goes round in circles,
// as it does on Swift's "f({e=". It counts processor time, so that a busy machine does not change the result.
func (p *Parser) tree(language *sitter.Language, input []byte) (*sitter.Tree, error) {
	const checkEvery = 100 * time.Millisecond
	budget := 300*time.Millisecond + time.Duration(len(input))*10*time.Microsecond
	if input[len(input)-1] != '\n' { // several grammars need a line to end
		input = append(slices.Clip(input), '\n')
	}
	p.parser.SetOperationLimit(int(checkEvery.Microseconds()))
	p.parser.SetLanguage(language)
	p.parser.Reset()
	tree, err := p.parser.ParseCtx(context.Background(), nil, input)
	if !errors.Is(err, sitter.ErrOperationLimit) {
		return tree, err
	}
	for start := processorTime(); errors.Is(err, sitter.ErrOperationLimit) && processorTime()-start < budget; {
		tree, err = p.parser.ParseCtx(context.Background(), nil, input) // resumes
	}
	return tree, err
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
