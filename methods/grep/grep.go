// Package grep answers Index.Grep: pattern → index query → candidate blocks →
// verified matches → a page.
package grep

import (
	"context"
	"errors"
	"iter"
	"regexp/syntax"

	"rts/internal/regex"
	"rts/methods"
	"rts/protocol"
	"rts/workspace"
)

// A search is one request, checked and ready to run.
type search struct {
	*protocol.GrepParams
	snapshot      *workspace.Snapshot
	scope         workspace.Scope
	from          methods.Position
	regex         *regex.Regex   // nil if there is no text
	before, after int            // lines of context
	symbolNames   []methods.Name // the readings of within_symbol, if it is given
}

// Grep finds text or structure in the snapshot's files.
func Grep(ctx context.Context, snapshot *workspace.Snapshot, p protocol.GrepParams) (protocol.GrepResult, error) {
	s, err := newSearch(ctx, snapshot, &p)
	if err != nil {
		return protocol.GrepResult{}, err
	}
	if p.Structural() {
		return s.structural(ctx)
	}
	page, err := s.run(ctx, s.candidates(), s.textFinder)
	if err != nil {
		return protocol.GrepResult{}, err
	}
	result := page.result()
	if p.Cursor == "" {
		result.Hints = append(result.Hints, s.hints(ctx, page.total > 0)...)
	}
	return result, context.Cause(ctx)
}

func newSearch(ctx context.Context, snapshot *workspace.Snapshot, p *protocol.GrepParams) (s *search, err error) {
	s = &search{GrepParams: p, snapshot: snapshot}
	if s.listsMatches() {
		s.before, s.after = p.ContextLines()
	}
	if p.WithinSymbol != "" {
		s.symbolNames = methods.Readings(p.WithinSymbol)
	}
	if p.Text != "" {
		if s.regex, err = compile(p); err != nil {
			return nil, err
		}
	}
	if s.scope, err = methods.Scope(ctx, snapshot, p.Scope); err != nil {
		return nil, err
	}
	s.from, err = methods.Resume(snapshot, p.Cursor)
	return s, err
}

func (s *search) listsMatches() bool { return s.Output == "" || s.Output == protocol.OutputMatches }

func compile(p *protocol.GrepParams) (*regex.Regex, error) {
	re, err := regex.Compile(p.Text, regex.Options{Literal: !p.Regex, IgnoreCase: p.CaseInsensitive, Word: p.Word, Multiline: p.Multiline})
	var bad *syntax.Error
	switch {
	case errors.Is(err, regex.ErrTooComplex):
		return nil, protocol.Errorf(protocol.RegexTooComplex, "%v", err)
	case errors.Is(err, regex.ErrNeedsMultiline):
		return nil, protocol.Errorf(protocol.InvalidParams, "%v; set regex and multiline", err)
	case errors.As(err, &bad):
		return nil, protocol.Errorf(protocol.InvalidParams,
			`text is not an RE2 regex: %s at %s; escape special characters with \, or search for it as a literal`, bad.Code, protocol.Quote(bad.Expr))
	}
	return re, err
}

// remaining returns the scope of this page and those after it.
func (s *search) remaining() workspace.Scope {
	scope := s.scope
	scope.From = s.from.Path
	return scope
}

func (s *search) candidates() iter.Seq[workspace.Candidate] {
	return s.snapshot.Candidates(s.regex.Query(), workspace.Reach(s.Multiline), s.remaining())
}

// A finder finds the matches in one candidate after another, for one goroutine.
type finder func(workspace.Candidate) (found, error)

// run fills a page from the candidates. With an error, the page holds what the
// candidates before the failing one gave.
func (s *search) run(
	ctx context.Context, candidates iter.Seq[workspace.Candidate],
	newFinder func(context.Context, *workspace.Reader) finder,
) (*page, error) {
	p := &page{search: s}
	var err error
	p.skips, err = methods.Scan(ctx, s.snapshot, candidates,
		func(ctx context.Context, r *workspace.Reader) func(workspace.Candidate) (found, error) {
			return newFinder(ctx, r)
		},
		p.add)
	p.named = p.nameSymbols(ctx)
	return p, err
}

func (s *search) textFinder(ctx context.Context, reader *workspace.Reader) finder {
	c := &collector{search: s, matcher: s.regex.Matcher(ctx)}
	return func(candidate workspace.Candidate) (found, error) {
		if ok, err := c.begin(ctx, reader, candidate.File); !ok {
			return found{}, err
		}
		for chunk := range reader.Chunks(candidate, max(s.before, s.after)) {
			if !c.searchChunk(chunk) {
				break
			}
		}
		return c.end(), nil
	}
}

// searchChunk collects the text matches of a chunk, and reports whether the file
// may give more.
func (c *collector) searchChunk(chunk workspace.Chunk) bool {
	c.setChunk(chunk)
	c.matcher.Reset(chunk.Text)
	if c.Multiline {
		for start, end := range c.matcher.All(0) {
			if c.lines.has(start) && !c.add(start, end, nil) {
				return false
			}
		}
		return true
	}
	for at := 0; at < len(chunk.Text); at = c.lines.end + 1 {
		start, end, ok := c.matcher.Find(at)
		if !ok || !c.lines.has(start) {
			break
		}
		if !c.add(start, end, nil) {
			return false
		}
	}
	return true
}
