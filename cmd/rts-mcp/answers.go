package main

import (
	"cmp"
	"context"
	"strings"
	"unicode"

	"rts/client"
	"rts/protocol"
)

const (
	rankedResults = 30   // the default limit where the best come first
	fuzzyResults  = 10   // the same for a fuzzy query, whose later results are far-fetched
	surveyedHits  = 2000 // how many files or references are counted, to say where the rest is
)

var brief = protocol.Style{Brief: true}

func grep(ctx context.Context, c *call, p protocol.GrepParams) (reply, error) {
	switch p.Output {
	case protocol.OutputCount:
		result, err := client.Call(ctx, c.daemon, protocol.Grep, p)
		return reply{protocol.Grep.Text(&p, &result) + continuation(&result.Paging, ""), result.TotalMatches == 0}, err
	case protocol.OutputFiles:
		result, _, err := fitPage(ctx, c, protocol.Grep, brief, &p, &p.Page, func(r *protocol.GrepResult) *[]protocol.FileCount { return &r.Files })
		return reply{protocol.Grep.Text(&p, &result) + continuation(&result.Paging, ""), len(result.Files) == 0}, err
	}

	extras := newExtras(ctx, c)
	defer extras.drop()
	lead := extras.definitions(soughtName(&p), p.Scope)
	result, _, err := fitPage(ctx, c, protocol.Grep, brief, &p, &p.Page, func(r *protocol.GrepResult) *[]protocol.Match { return &r.Matches })
	if err != nil {
		return reply{}, err
	}
	extras.hurry()

	text, rest := c.clipped(protocol.Grep.StyledText(brief, &p, &result)), ""
	if result.NextCursor != "" && p.Cursor == "" && !p.Structural() {
		rest = extras.restOfGrep(p, result.Matches)
	}
	if defined := <-lead; len(defined.Matches) > 0 {
		text = definitionLines(&defined, false) + text
	} else if result.NextCursor == "" && p.Cursor == "" && p.Context+p.Before+p.After == 0 && !p.Structural() {
		text += extras.aroundOnlyHit(result.Matches)
	}
	return reply{text + continuation(&result.Paging, rest), len(result.Matches) == 0}, nil
}

// soughtName returns the identifier that the first page of a grep is for, if it is for one.
func soughtName(p *protocol.GrepParams) string {
	name := p.Text
	if p.Regex {
		name = strings.TrimSuffix(strings.TrimPrefix(name, `\b`), `\b`)
	}
	if p.Cursor != "" || p.Structural() || p.WithinSymbol != "" || strings.ContainsFunc(name, notInIdentifier) {
		return ""
	}
	return name
}

func notInIdentifier(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func findSymbol(ctx context.Context, c *call, p protocol.FindSymbolParams) (reply, error) {
	if p.Name != "" {
		p.Limit = cmp.Or(p.Limit, rankedResults)
	} else if p.Query != "" {
		p.Limit = cmp.Or(p.Limit, fuzzyResults)
	}
	result, _, err := fitPage(ctx, c, protocol.FindSymbol, brief, &p, &p.Page, func(r *protocol.FindSymbolResult) *[]protocol.Symbol { return &r.Matches })
	if err != nil {
		return reply{}, err
	}
	var body string
	if hit := clearHit(result.Matches); hit != nil && p.Cursor == "" && result.NextCursor == "" {
		lines := protocol.ReadParams{File: hit.File, StartLine: hit.StartLine, EndLine: hit.EndLine}
		if item, ok := c.readShort(ctx, lines, c.replyBytes/2); ok {
			body, hit.Signature = string(item.AppendLines(nil, brief)), ""
		}
	}
	text := protocol.FindSymbol.StyledText(brief, &p, &result) + body + continuation(&result.Paging, "")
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

func findReferences(ctx context.Context, c *call, p protocol.FindReferencesParams) (reply, error) {
	extras := newExtras(ctx, c)
	defer extras.drop()
	name := p.Name
	if p.Cursor != "" {
		name = ""
	}
	lead := extras.definitions(name, protocol.Scope{})

	style := protocol.Style{Brief: len(p.Paths) == 0}
	p.Limit = cmp.Or(p.Limit, surveyedHits)
	result, cut, err := fitPage(ctx, c, protocol.FindReferences, style, &p, &p.Page, func(r *protocol.FindReferencesResult) *[]protocol.Reference { return &r.References })
	if err != nil {
		return reply{}, err
	}
	extras.hurry()
	rest := map[string]int{}
	for _, ref := range cut.items {
		rest[ref.File]++
	}
	defined := <-lead
	text := definitionLines(&defined, true) + protocol.FindReferences.StyledText(style, &p, &result)
	return reply{text + continuation(&result.Paging, whereabouts(rest, cut.more)), len(result.References) == 0}, nil
}

func findFiles(ctx context.Context, c *call, p protocol.FindFilesParams) (reply, error) {
	if p.Query != "" && !protocol.HasWildcards(p.Query) {
		p.Limit = cmp.Or(p.Limit, fuzzyResults)
	}
	result, _, err := fitPage(ctx, c, protocol.FindFiles, brief, &p, &p.Page, func(r *protocol.FindFilesResult) *[]protocol.File { return &r.Files })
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
