// Package symbol answers the methods that navigate code: Index.FindSymbol, Index.FindReferences, Index.Read, Index.Outline
// and Index.FindFiles.
//
// It works from each file's own facts and text. Nothing about one file is stored with another, so no answer can go stale.
// It does not know whether facts come from the index or from parsing just now.
package symbol

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"rts/internal/lang"
	"rts/internal/source"
	"rts/internal/symtab"
	"rts/methods"
	"rts/protocol"
	"rts/workspace"
)

// parseWait is how long one request waits, in all, for files that the symbol index has not reached.
const parseWait = 5 * time.Second

// asideWait is the same for a search that only serves a hint.
const asideWait = 250 * time.Millisecond

var errWaitOver = errors.New("the wait for parsing ran out")

// A request is what the steps of one call share.
type request struct {
	ctx      context.Context
	snapshot *workspace.Snapshot
	waitEnd  time.Time
	partial  bool               // the wait ran out
	skips    workspace.Skips    // found by reading
	gathered []workspace.Parsed // by the latest gather
	unparsed map[string]bool    // the source files met that cannot be parsed
}

func newRequest(ctx context.Context, snapshot *workspace.Snapshot) *request {
	return &request{ctx: ctx, snapshot: snapshot, waitEnd: time.Now().Add(parseWait), unparsed: make(map[string]bool)}
}

// parse returns the facts of text, or errWaitOver if it is too late to parse it. It is safe for concurrent use.
func (r *request) parse(ctx context.Context, f workspace.File, text []byte) (workspace.Parsed, error) {
	if parsed, ok := r.snapshot.Recall(f, text); ok {
		return parsed, nil
	}
	if time.Now().After(r.waitEnd) {
		return workspace.Parsed{}, errWaitOver
	}
	return r.snapshot.Parse(ctx, f, text)
}

// tables returns symbol tables that cover every file in scope that meets the need, and perhaps others.
func (r *request) tables(n need, scope workspace.Scope) ([]workspace.SymbolTable, error) {
	outside, err := r.gather(r.snapshot.Unparsed(), n, scope)
	return r.snapshot.SymbolTables(outside), err
}

// gather returns, in path order, the files in a view of the snapshot that have symbols and may meet the need.
// It parses those that it must, for as long as the request waits.
func (r *request) gather(view *workspace.Snapshot, n need, scope workspace.Scope) (files []workspace.Parsed, err error) {
	if view == nil {
		return nil, nil
	}
	type outcome struct {
		file  workspace.Parsed
		found bool
	}
	skips, err := methods.Scan(r.ctx, r.snapshot, view.Candidates(n.query, workspace.WithinLine, scope),
		func(ctx context.Context, reader *workspace.Reader) func(workspace.Candidate) (outcome, error) {
			return func(c workspace.Candidate) (outcome, error) {
				if file, ok := r.snapshot.Indexed(c.File); ok {
					return outcome{file, true}, nil
				}
				text := n.textOf(reader, c)
				if text == nil {
					return outcome{}, nil
				}
				file, err := r.parse(ctx, c.File, text)
				return outcome{file, true}, err
			}
		},
		func(_ workspace.Candidate, o outcome) bool {
			if o.found && o.file.Facts.Len() > 0 {
				files = append(files, o.file)
			} else if o.found && o.file.Facts.Is(symtab.Unparsed) {
				r.unparsed[o.file.Path] = true
			}
			return true
		})
	r.gathered = files
	return files, r.scanned(skips, err)
}

// scanned takes in the outcome of a scan, and returns its error unless that only makes the answer partial.
func (r *request) scanned(skips workspace.Skips, err error) error {
	for reason, n := range skips {
		r.skips[reason] = max(r.skips[reason], n) // the scans of a request read the same files
	}
	if errors.Is(err, errWaitOver) {
		r.partial, err = true, nil
	}
	return err
}

// finish says in paging what the answer may lack. With nothing found and the wait run out, it fails instead.
func (r *request) finish(paging *protocol.Paging, scope workspace.Scope, found int) error {
	if r.partial && found == 0 {
		status := r.snapshot.Status()
		return protocol.Errorf(protocol.IndexNotReady,
			"symbols are still being indexed (%d of %d files) and none was found yet; try again, narrow paths, or use grep", status.SymbolsDone, status.TextTotal)
	}
	paging.Partial = r.partial
	for f := range r.snapshot.Unparsable() {
		if r.snapshot.InScope(f, &scope) {
			r.unparsed[f.Path] = true
		}
	}
	if scope.Languages == nil {
		scope.Languages = slices.DeleteFunc(lang.All(), func(id lang.ID) bool { return !id.Parsed() })
	}
	skips := r.snapshot.Skipped(scope)
	skips.Add(r.skips)
	skips[source.Binary], skips[source.Masked] = 0, 0 // neither hides code
	if len(r.unparsed) > 0 && found == 0 {
		paging.Hints = append(paging.Hints, unparsedHint(r.unparsed))
	}
	for path := range r.unparsed {
		if f, ok := r.snapshot.Lookup(path); ok && f.Stat().Size > source.MaxParseSize {
			skips[source.TooLarge]++
		} else {
			skips[source.Unreadable]++
		}
	}
	paging.Skipped = skips.ByName()
	return nil
}

func unparsedHint(paths map[string]bool) string {
	var first string
	for path := range paths {
		if first == "" || path < first {
			first = path
		}
	}
	if more := len(paths) - 1; more > 0 {
		first += fmt.Sprintf(" and %d more", more)
	}
	return "Not parsed, being over 4 MiB or too much for the parser: " + first + ". Grep searches the text."
}
