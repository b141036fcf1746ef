package grep

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"rts/methods"
	"rts/protocol"
	"rts/workspace"
)

// A hint is an aside, so the search for one reads only so much.
const (
	hintFiles = 400
	hintBytes = 16 << 20
)

// hints says why a search may have found less than was meant.
func (s *search) hints(ctx context.Context, foundSome bool) []string {
	if hints := methods.ScopeHints(s.snapshot, s.scope); hints != nil || foundSome || s.Structural() {
		return hints
	}
	special := regexp.QuoteMeta(s.Text) != s.Text
	for _, other := range []struct {
		plausible bool
		change    func(*protocol.GrepParams)
		hint      string
	}{
		{strings.Contains(s.Text, `\|`), func(p *protocol.GrepParams) { p.Regex, p.Text = true, strings.ReplaceAll(p.Text, `\|`, "|") },
			`Alternatives are written a|b, in a regex and without \; that way it matches (%s).`},
		{!s.Regex && special, func(p *protocol.GrepParams) { p.Regex = true },
			"The text was taken literally; as a regex it matches (%s). Set regex."},
		{s.Regex && special, func(p *protocol.GrepParams) { p.Regex, p.Multiline = false, false },
			"The text was taken as a regex; as a literal it matches (%s). Unset regex."},
		{!s.CaseInsensitive && strings.ToLower(s.Text) != strings.ToUpper(s.Text), func(p *protocol.GrepParams) { p.CaseInsensitive = true },
			"It matches in another case (%s). Set case_insensitive."},
		{s.Word, func(p *protocol.GrepParams) { p.Word = false },
			"It matches as part of a word (%s). Unset word."},
		{s.WithinSymbol != "", func(p *protocol.GrepParams) { p.WithinSymbol = "" },
			"It matches, but not inside a definition of that name (%s). Check within_symbol with find_symbol."},
	} {
		if !other.plausible {
			continue
		}
		p := *s.GrepParams
		other.change(&p)
		if m := s.firstMatch(ctx, p); m != nil {
			return []string{fmt.Sprintf(other.hint, fmt.Sprintf("first at %s:%d", m.File, m.Line))}
		}
	}
	return nil
}

// firstMatch returns a match of other params, if one is quick to find.
func (s *search) firstMatch(ctx context.Context, p protocol.GrepParams) *protocol.Match {
	p.Output, p.Limit, p.MaxPerFile, p.Context, p.Before, p.After = "", 1, 1, 0, 0, 0
	p.NoSymbols = true
	other, err := newSearch(ctx, s.snapshot, &p)
	if err != nil {
		return nil
	}
	few := func(yield func(workspace.Candidate) bool) {
		files, size := 0, int64(0)
		for c := range other.candidates() {
			if files++; files > hintFiles || size > hintBytes || !yield(c) {
				return
			}
			size += c.Stat().Size
		}
	}
	page, err := other.run(ctx, few, other.textFinder)
	if err != nil || page.total == 0 {
		return nil
	}
	return &page.files[0].matches[0]
}
