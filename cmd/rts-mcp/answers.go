package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"

	"rts/client"
	"rts/protocol"
)

const (
	rankedResults  = 30   // the default limit where the best come first
	surveyedHits   = 2000 // how many files or references are counted, to say where the rest is
	leadingSymbols = 3    // how many definitions may lead a grep
	shortBodyLines = 120  // the longest body that find_symbol includes

	// extraPatience is how long a reply waits for a part that it can do without.
	extraPatience = 250 * time.Millisecond
)

func grep(ctx context.Context, c *call, p protocol.GrepParams) (reply, error) {
	switch p.Output {
	case protocol.OutputCount:
		result, err := client.Call(ctx, c.daemon, protocol.Grep, p)
		return reply{protocol.Grep.Text(&p, &result) + continuation(&result.Paging, ""), result.TotalMatches == 0}, err
	case protocol.OutputFiles:
		result, _, err := fitPage(ctx, c, protocol.Grep, &p, &p.Page, func(r *protocol.GrepResult) *[]protocol.FileCount { return &r.Files })
		return reply{protocol.Grep.Text(&p, &result) + continuation(&result.Paging, ""), len(result.Files) == 0}, err
	}

	extras, dropExtras := context.WithCancel(ctx)
	defer dropExtras()
	lead := make(chan string, 1)
	go func(p protocol.GrepParams) { lead <- definitions(extras, c, &p) }(p)
	result, _, err := fitPage(ctx, c, protocol.Grep, &p, &p.Page, func(r *protocol.GrepResult) *[]protocol.Match { return &r.Matches })
	if err != nil {
		return reply{}, err
	}
	defer time.AfterFunc(extraPatience, dropExtras).Stop()

	text, rest := c.clipped(protocol.Grep.Text(&p, &result)), ""
	if result.NextCursor != "" && p.Cursor == "" && !p.Structural() {
		rest = restOfGrep(extras, c, p, result.Matches)
	}
	return reply{<-lead + text + continuation(&result.Paging, rest), len(result.Matches) == 0}, nil
}

// definitions returns the lines that lead the first page of a grep for an identifier.
func definitions(ctx context.Context, c *call, p *protocol.GrepParams) string {
	notInName := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	name := p.Text
	if p.Regex {
		name = strings.TrimSuffix(strings.TrimPrefix(name, `\b`), `\b`)
	}
	if p.Cursor != "" || p.Structural() || p.WithinSymbol != "" || strings.ContainsFunc(name, notInName) {
		return ""
	}
	found, _ := client.Call(ctx, c.daemon, protocol.FindSymbol, protocol.FindSymbolParams{
		Name: name, NoSuggestions: true, Scope: p.Scope, Page: protocol.Page{Limit: leadingSymbols},
	})
	var lines []byte
	for _, s := range found.Matches {
		verb := "Defined"
		if s.Declaration {
			verb = "Declared"
		}
		line := fmt.Sprintf("%s at %s:%s, %s %s", verb, s.File, protocol.LineRange(s.StartLine, s.EndLine), s.Kind, s.QualifiedName)
		lines = append(protocol.AppendSafe(lines, line), '\n')
	}
	if len(found.Matches) > 0 && found.NextCursor != "" {
		lines = append(lines, "More definitions: use find_symbol.\n"...)
	}
	return string(lines)
}

// restOfGrep says where the matches are that follow those shown.
func restOfGrep(ctx context.Context, c *call, p protocol.GrepParams, shown []protocol.Match) string {
	p.Output, p.Limit = protocol.OutputFiles, surveyedHits
	all, err := client.Call(ctx, c.daemon, protocol.Grep, p)
	if err != nil {
		return ""
	}
	rest := map[string]int{}
	for _, f := range all.Files {
		rest[f.File] = f.Count
	}
	for _, m := range shown {
		if rest[m.File]--; rest[m.File] <= 0 {
			delete(rest, m.File)
		}
	}
	return whereabouts(rest, all.NextCursor != "")
}

func findSymbol(ctx context.Context, c *call, p protocol.FindSymbolParams) (reply, error) {
	if p.Pattern == "" {
		p.Limit = cmp.Or(p.Limit, rankedResults)
	}
	result, _, err := fitPage(ctx, c, protocol.FindSymbol, &p, &p.Page, func(r *protocol.FindSymbolResult) *[]protocol.Symbol { return &r.Matches })
	if err != nil {
		return reply{}, err
	}
	var body string
	if hit := clearHit(result.Matches); hit != nil && p.Cursor == "" && result.NextCursor == "" {
		if body = shortBody(ctx, c, hit); body != "" {
			hit.Signature = ""
		}
	}
	text := protocol.FindSymbol.Text(&p, &result) + body + continuation(&result.Paging, "")
	return reply{text, len(result.Matches) == 0}, nil
}

// clearHit returns the only match that is more than a prototype, or the only match.
func clearHit(matches []protocol.Symbol) (hit *protocol.Symbol) {
	for i := range matches {
		if !matches[i].Declaration || len(matches) == 1 {
			if hit != nil {
				return nil
			}
			hit = &matches[i]
		}
	}
	return hit
}

// shortBody returns the numbered lines of a definition, unless there are many.
func shortBody(ctx context.Context, c *call, s *protocol.Symbol) string {
	if s.EndLine-s.StartLine >= shortBodyLines {
		return ""
	}
	result, err := client.Call(ctx, c.daemon, protocol.Read, protocol.ReadParams{File: s.File, StartLine: s.StartLine, EndLine: s.EndLine})
	if err != nil || len(result.Items) != 1 || result.Truncated || len(result.Items[0].Text) > c.replyBytes/2 {
		return ""
	}
	return string(result.Items[0].AppendLines(nil, protocol.Style{}))
}

func findReferences(ctx context.Context, c *call, p protocol.FindReferencesParams) (reply, error) {
	p.Limit = cmp.Or(p.Limit, surveyedHits)
	result, cut, err := fitPage(ctx, c, protocol.FindReferences, &p, &p.Page, func(r *protocol.FindReferencesResult) *[]protocol.Reference { return &r.References })
	rest := map[string]int{}
	for _, ref := range cut.items {
		rest[ref.File]++
	}
	text := protocol.FindReferences.Text(&p, &result) + continuation(&result.Paging, whereabouts(rest, cut.more))
	return reply{text, len(result.References) == 0}, err
}

func findFiles(ctx context.Context, c *call, p protocol.FindFilesParams) (reply, error) {
	if p.Query != "" {
		p.Limit = cmp.Or(p.Limit, rankedResults)
	}
	result, _, err := fitPage(ctx, c, protocol.FindFiles, &p, &p.Page, func(r *protocol.FindFilesResult) *[]protocol.File { return &r.Files })
	return reply{protocol.FindFiles.Text(&p, &result) + continuation(&result.Paging, ""), len(result.Files) == 0}, err
}

func read(ctx context.Context, c *call, p protocol.ReadParams) (reply, error) {
	result, text, err := fitBudget(ctx, c, protocol.Read, &p, &p.TokenBudget)
	return reply{text, len(result.Items) == 0}, err
}

func outline(ctx context.Context, c *call, p protocol.OutlineParams) (reply, error) {
	result, text, err := fitBudget(ctx, c, protocol.Outline, &p, &p.TokenBudget)
	return reply{text, len(result.Symbols)+len(result.Map) == 0}, err
}
