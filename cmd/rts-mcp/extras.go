package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"rts/client"
	"rts/protocol"
)

const (
	leadingSymbols = 3    // how many definitions may lead a reply
	aroundBytes    = 1000 // the longest definition that is shown for holding a grep's only hits
	aroundUses     = 8    // the most uses that are shown in its place

	// extraPatience is how long a reply that is ready waits for its extras.
	extraPatience = 250 * time.Millisecond
)

// extras fetches what an agent would ask for next. A reply can do without it,
// so whatever fails or comes late is left out.
type extras struct {
	*call
	ctx  context.Context
	drop context.CancelFunc
}

func newExtras(ctx context.Context, c *call) *extras {
	ctx, drop := context.WithCancel(ctx)
	return &extras{c, ctx, drop}
}

// hurry says that the rest of the reply is ready.
func (e *extras) hurry() { time.AfterFunc(extraPatience, e.drop) }

// definitions starts to look up a name, and returns where the result arrives. It is blank for no name.
func (e *extras) definitions(name string, scope protocol.Scope) <-chan protocol.FindSymbolResult {
	result := make(chan protocol.FindSymbolResult, 1)
	if name == "" {
		close(result)
		return result
	}
	go func() {
		found, _ := client.Call(e.ctx, e.daemon, protocol.FindSymbol, protocol.FindSymbolParams{
			Name: name, NoSuggestions: true, Scope: scope, Page: protocol.Page{Limit: leadingSymbols},
		})
		result <- found
	}()
	return result
}

// definitionLines says where each definition is. Signatures are for a reply that has no other line of it.
func definitionLines(found *protocol.FindSymbolResult, signatures bool) string {
	var lines []byte
	for _, s := range found.Matches {
		verb := "Defined"
		if s.Declaration {
			verb = "Declared"
		}
		line := fmt.Sprintf("%s at %s:%s, %s %s", verb, s.File, protocol.LineRange(s.StartLine, s.EndLine), s.Kind, s.QualifiedName)
		if head := s.Head(); signatures && head != "" && len(found.Matches) == 1 {
			line += ": " + head
		}
		lines = append(protocol.AppendSafe(lines, line), '\n')
	}
	if len(found.Matches) > 0 && found.NextCursor != "" {
		lines = append(lines, "More definitions: use find_symbol.\n"...)
	}
	return string(lines)
}

// aroundOnlyHit returns the short definition that holds all of a grep's matches.
// If they are the whole of it, as with a named message, it returns the uses of that name.
func (e *extras) aroundOnlyHit(matches []protocol.Match) string {
	if len(matches) == 0 || matches[0].Symbol == "" {
		return ""
	}
	first := &matches[0]
	if slices.ContainsFunc(matches, func(m protocol.Match) bool { return m.File != first.File || m.Symbol != first.Symbol }) {
		return ""
	}
	item, ok := e.readShort(e.ctx, protocol.ReadParams{File: first.File, Line: first.Line}, min(aroundBytes, e.replyBytes/2))
	if !ok {
		return ""
	}
	if item.EndLine-item.StartLine >= len(matches) {
		return protocol.SafeLines("Source of "+item.Symbol+":\n") + string(item.AppendLines(nil, brief))
	}
	p := protocol.FindReferencesParams{Name: first.Symbol, Page: protocol.Page{Limit: aroundUses}}
	uses, err := client.Call(e.ctx, e.daemon, protocol.FindReferences, p)
	text := protocol.FindReferences.StyledText(brief, &p, &uses)
	if err != nil || len(uses.References) == 0 || uses.Truncated || len(text) > e.replyBytes/2 {
		return ""
	}
	return protocol.SafeLines("Uses of "+first.Symbol+":\n") + text
}

// readShort returns what p names, if that takes no more than about so many bytes.
func (c *call) readShort(ctx context.Context, p protocol.ReadParams, bytes int) (item protocol.ReadItem, ok bool) {
	p.TokenBudget = bytes / protocol.BytesPerToken
	result, err := client.Call(ctx, c.daemon, protocol.Read, p)
	if err != nil || len(result.Items) != 1 || result.Truncated {
		return item, false
	}
	return result.Items[0], true
}

// restOfGrep says where the matches are that follow those shown.
func (e *extras) restOfGrep(p protocol.GrepParams, shown []protocol.Match) string {
	p.Output, p.Limit = protocol.OutputFiles, surveyedHits
	all, err := client.Call(e.ctx, e.daemon, protocol.Grep, p)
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
