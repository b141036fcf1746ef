package main

import (
	"bytes"
	"context"
	"io/fs"
	"iter"
	"os"
	"slices"
	"sync"

	"github.com/segmentio/encoding/json"

	"rts/protocol"
)

// The first page is small, so that the first lines show at once.
const (
	firstPage = 2000
	largePage = 8000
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
		if err := out.page(page); err != nil {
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

// grepPages yields each page of a search, which is valid until the next. The
// daemon works on the next page while this one is decoded and printed.
func grepPages(s *session, params protocol.GrepParams) iter.Seq2[*protocol.GrepResult, error] {
	return func(yield func(*protocol.GrepResult, error) bool) {
		var raw []byte
		var err error
		fetch := func() {
			encoded, _ := json.Append(nil, &params, 0) // params always encode
			raw, err = s.client.CallRaw(context.Background(), protocol.Grep.Name, encoded)
		}
		var page protocol.GrepResult
		for fetch(); err == nil; {
			current, cursor := raw, nextCursor(raw)
			var fetching sync.WaitGroup
			if cursor != "" {
				params.Cursor, params.Limit = cursor, largePage
				fetching.Go(fetch)
			}
			clear(page.Matches)
			page = protocol.GrepResult{Matches: page.Matches[:0]}
			if _, err := json.Parse(current, &page, json.ZeroCopy); !yield(&page, err) || cursor == "" {
				return
			}
			fetching.Wait()
		}
		yield(nil, err)
	}
}

// nextCursor finds the cursor in a result without decoding the rest. No string
// can hold the marker, as its quotes would be escaped.
func nextCursor(result []byte) (cursor string) {
	const marker = `"next_cursor":`
	if i := bytes.LastIndex(result, []byte(marker+`"`)); i >= 0 {
		_, _ = json.Parse(result[i+len(marker):], &cursor, 0) // decoding the page reports bad JSON
	}
	return cursor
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
