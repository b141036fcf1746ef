package grep

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"rts/internal/lang"
	"rts/internal/source"
	"rts/internal/structure"
	"rts/internal/structure/syntax"
	"rts/internal/worker"
	"rts/methods"
	"rts/protocol"
	"rts/workspace"
)

// The workers, which do not know the protocol, must keep as many captures as it sends.
const _ = uint(syntax.MaxCaptures - protocol.MaxCaptures)

// A structuralFinder searches one file after another, for one goroutine.
type structuralFinder struct {
	collector
	st     *structuralSearch
	reader *workspace.Reader

	text       []byte
	lineStarts []int // of text, once a capture needs them
}

func (st *structuralSearch) finder(ctx context.Context, reader *workspace.Reader) finder {
	f := &structuralFinder{collector: collector{search: st.search}, st: st, reader: reader}
	if st.regex != nil {
		f.matcher = st.regex.Matcher(ctx)
	}
	return func(c workspace.Candidate) (found, error) {
		if ok, err := f.begin(ctx, reader, c.File); !ok {
			return found{}, err
		}
		err := f.searchFile(ctx, c.File)
		return f.end(), err
	}
}

func (f *structuralFinder) searchFile(ctx context.Context, file workspace.File) error {
	text, reason := f.reader.Text(file)
	if reason != source.None {
		return nil
	}
	p := f.planFor(file.Path, text)
	switch {
	case p == nil || !p.filter.Passes(text):
		return nil
	case len(text) > source.MaxParseSize:
		f.reader.Skips[source.TooLarge]++
		return nil
	}
	matches, err := p.Find(ctx, file.Path, text)
	if errors.Is(err, worker.ErrCrashed) {
		return f.blame(ctx, p, file.Path, text)
	} else if err != nil {
		return err
	}
	if matches.Incomplete {
		f.st.noteFile("Matches may be missing in %s, where the query had too many possibilities at once; use anchors (.) or fewer wildcards.", file.Path)
	}
	f.text, f.lineStarts = text, f.lineStarts[:0]
	f.setChunk(workspace.Chunk{Text: text, Line: 1})
	return f.collect(matches, p.Names)
}

// planFor returns the plan for a file's language, or nil. A header goes to C or
// C++, whichever is asked for; if both are, its text decides.
func (f *structuralFinder) planFor(path string, text []byte) *plan {
	if len(f.st.plans) == 1 {
		return f.st.plans[0]
	}
	id := lang.Detect(path, text)
	var claimant *plan
	for _, p := range f.st.plans {
		if p.language == id {
			return p
		} else if p.language.Claims(path) {
			claimant = p
		}
	}
	return claimant
}

// blame finds out whether the file or the search killed a worker. A file that
// does is skipped; a search that does is refused.
func (f *structuralFinder) blame(ctx context.Context, p *plan, path string, text []byte) error {
	switch err := p.Parse(ctx, path, text); {
	case err == nil:
		return f.st.tooCostly("on " + protocol.Quote(path))
	case !errors.Is(err, worker.ErrKilled):
		return err
	}
	f.reader.Skips[source.Unreadable]++
	f.st.noteFile("The parser fails on %s, so it was skipped; it can still be searched as text.", path)
	return nil
}

func (f *structuralFinder) collect(matches *structure.Matches, names []string) error {
	m := &matches.Match
	addCaptures := func(result *protocol.Match) { f.addCaptures(result, m.Captures, names) }
	for matches.Next() {
		start, end := int(m.Start), int(m.End)
		if !f.lines.has(start) { // an empty node at the very end belongs to the last line
			start = max(start-1, 0)
		}
		if f.matcher != nil && !f.matcher.Match(m.In(f.text)) {
			continue
		}
		if !f.add(start, end, addCaptures) {
			break
		}
	}
	return matches.Err
}

func (f *structuralFinder) addCaptures(m *protocol.Match, captures []syntax.Capture, names []string) {
	if len(captures) == 0 {
		return
	}
	m.Captures, m.CapturesCut = map[string][]protocol.Capture{}, len(captures) > protocol.MaxCaptures
	for _, c := range captures[:min(len(captures), protocol.MaxCaptures)] {
		shown := methods.Cut(c.In(f.text), 0, protocol.MaxCaptureBytes, protocol.MaxCaptureBytes)
		capture := protocol.Capture{Text: string(shown.Text[:shown.End]), Cut: shown.Partial()}
		capture.Line, capture.Column = f.position(int(c.Start))
		m.Captures[names[c.Name]] = append(m.Captures[names[c.Name]], capture)
	}
}

// position returns the line and column of an offset. Captures come in no order,
// so it cannot walk the lines as the collector does.
func (f *structuralFinder) position(offset int) (line, column int) {
	if len(f.lineStarts) == 0 {
		start := 0
		for text := range bytes.Lines(f.text) {
			f.lineStarts, start = append(f.lineStarts, start), start+len(text)
		}
	}
	line, _ = slices.BinarySearch(f.lineStarts, offset+1)
	if line == 0 { // the file is empty
		return 1, 1
	}
	return line, offset - f.lineStarts[line-1] + 1
}
