package main

import (
	"io/fs"
	"iter"
	"os"
	"runtime/debug"
	"slices"

	"rts/protocol"
)

// Pages grow, so that the first lines show at once and a long answer takes few calls.
const (
	firstPage   = 2000
	largestPage = 32_000
)

// grep streams every match. As in ripgrep, a bad path is reported and makes the
// exit status 2, but the other paths are still searched.
func grep(s *session, f *grepFlags, paths []string) error {
	if err := s.open(paths...); err != nil {
		return err
	}
	badPaths := s.place.narrowOrHere(&f.params.Scope, paths)
	if badPaths != nil && len(f.params.Paths) == 0 {
		return badPaths
	}
	if info, err := os.Stdin.Stat(); err == nil && info.Mode()&fs.ModeNamedPipe != 0 && len(paths) == 0 && isTerminal(os.Stderr) {
		warn("searching the working directory, not standard input")
	}
	out := newGrepOutput(s, f, len(paths) == 1 && s.place.isFile(f.params.Paths[0]))
	f.params.Spans = out.needsSpans()
	f.params.Limit = firstPage
	if f.quiet {
		f.params.Limit = 1
	}

	var gaps protocol.Paging
	found := false
	for page, err := range grepPages(s, f.params) {
		if err != nil {
			return err
		}
		found = found || len(page.Matches)+len(page.Files) > 0
		if found && f.quiet {
			return nil
		}
		if err := out.page(&page); err != nil {
			return err
		}
		gaps = mergeGaps(gaps, page.Paging)
	}
	if !f.quiet {
		if err := out.end(); err != nil {
			return err
		}
		printNotes(&gaps, found)
	}
	if badPaths == nil && !found {
		return errNotFound
	}
	return badPaths
}

// grepPages yields each page of a search, and fetches the next meanwhile.
func grepPages(s *session, params protocol.GrepParams) iter.Seq2[protocol.GrepResult, error] {
	return func(yield func(protocol.GrepResult, error) bool) {
		page, err := call(s, protocol.Grep, params)
		for err == nil && page.NextCursor != "" {
			if params.Cursor == "" {
				debug.SetGCPercent(400) // pages are large and die young
			}
			params.Cursor, params.Limit = page.NextCursor, min(4*params.Limit, largestPage)
			current, fetched := page, make(chan struct{})
			go func() {
				defer close(fetched)
				page, err = call(s, protocol.Grep, params)
			}()
			if !yield(current, nil) {
				return
			}
			<-fetched
		}
		yield(page, err)
	}
}

// mergeGaps adds what one page leaves out to what the earlier ones did.
func mergeGaps(all, page protocol.Paging) protocol.Paging {
	all.Partial = all.Partial || page.Partial
	for _, hint := range page.Hints {
		if !slices.Contains(all.Hints, hint) {
			all.Hints = append(all.Hints, hint)
		}
	}
	if all.Skipped == nil {
		all.Skipped = map[string]int{}
	}
	for reason, n := range page.Skipped {
		all.Skipped[reason] = max(all.Skipped[reason], n)
	}
	return all
}
