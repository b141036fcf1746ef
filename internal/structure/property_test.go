package structure_test

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/lang"
	"rts/internal/rtstest"
	"rts/internal/structure"
	"rts/internal/structure/syntax"
	"rts/internal/testenv"
	"rts/internal/worker"
	"rts/protocol"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 100) }

// A trial is one search, as it is run and as it would be with no prefilter.
type trial struct {
	structure.Search
	filtered, exhaustive *structure.Remote
}

// A subject is a sampler that is ready to be searched.
type subject struct {
	trials   []trial
	programs *rapid.Generator[string]
}

func prepare(t *testing.T, from *sampler) (s subject) {
	pool := worker.NewPool(worker.Options{Command: []string{rtstest.Bin(t, "rtsd"), "--worker"}})
	t.Cleanup(pool.Close)
	compile := func(search structure.Search) *structure.Remote {
		remote, err := structure.Compile(t.Context(), pool, search)
		if err != nil || remote.Fault != nil {
			t.Fatalf("%s: %v %+v", search.Source, err, remote)
		}
		return remote
	}
	for i, source := range slices.Concat(from.patterns, from.queries) {
		search := structure.Search{Language: from.language, Source: source, IsPattern: i < len(from.patterns)}
		exhaustive := search
		exhaustive.Exhaustive = true
		s.trials = append(s.trials, trial{search, compile(search), compile(exhaustive)})
	}
	// Recovery from a syntax error depends on how much is parsed, so there are none.
	errors := compile(structure.Search{Language: from.language, Source: "((_) (#is? has-error))"})
	s.programs = rapid.Custom(from.program).Filter(func(text string) bool { return find(t, errors, text) == nil })
	return s
}

func find(t rapid.TB, remote *structure.Remote, text string) (all []syntax.Match) {
	matches, err := remote.Find(context.Background(), "", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	for matches.Next() {
		all = append(all, syntax.Match{Span: matches.Match.Span, Captures: append([]syntax.Capture{}, matches.Match.Captures...)})
	}
	if matches.Err != nil {
		t.Fatal(matches.Err)
	}
	return all
}

func TestPiecesHoldEveryMatch(t *testing.T) {
	for _, from := range samplers {
		t.Run(from.language.String(), func(t *testing.T) {
			t.Parallel()
			s := prepare(t, &from)
			matched, gaps := map[string]bool{}, 0
			rapid.Check(t, func(t *rapid.T) {
				text := s.programs.Draw(t, "text")
				for _, trial := range s.trials {
					var got []syntax.Match
					filter, want := trial.filtered.Need.Filter(), find(t, trial.exhaustive, text)
					if filter.Passes([]byte(text)) {
						got = find(t, trial.filtered, text)
					}
					if !reflect.DeepEqual(got, want) {
						t.Fatalf("%s\ngot  %v\nwant %v\nin\n%s", trial.Source, got, want, text)
					}
					pieces, _ := filter.Pieces(from.language, []byte(text))
					for _, piece := range pieces {
						gaps += len(piece.Gaps)
					}
					matched[trial.Source] = matched[trial.Source] || len(want) > 0
				}
			})
			for source, ever := range matched {
				if !ever || gaps == 0 && from.language != lang.PHP {
					t.Errorf("%s proves nothing: matched %v, with %d gaps", source, ever, gaps)
				}
			}
		})
	}
}

// TestPagesEqualAnUnfilteredSearch takes in all that lies between a request and
// the parser: the text index, the filter, the pieces, the pipe and the cursor.
func TestPagesEqualAnUnfilteredSearch(t *testing.T) {
	// Files that stay are searched through the index; those just written are not yet.
	files, subjects := map[string]string{}, map[lang.ID]subject{}
	for _, from := range samplers {
		subjects[from.language] = prepare(t, &from)
		for i := range 6 {
			path := fmt.Sprintf("old%d.%s", i, from.file)
			files[path] = subjects[from.language].programs.Example(i)
		}
	}
	d := rtstest.Start(t, files)
	d.WaitReady()

	rapid.Check(t, func(t *rapid.T) {
		from := &samplers[rapid.Uint32().Draw(t, "language")%uint32(len(samplers))]
		s := subjects[from.language]
		p := s.trials[rapid.Uint32().Draw(t, "search")%uint32(len(s.trials))]
		path := "new." + from.file
		files[path] = s.programs.Draw(t, "text")
		d.Write(path, strings.ReplaceAll(files[path], "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")))

		params := protocol.GrepParams{StructuralQuery: p.Source, Text: rapid.SampledFrom([]string{"", "", "miss"}).Draw(t, "holding")}
		if p.IsPattern {
			params.StructuralQuery, params.CodePattern = "", p.Source
		}
		params.Language, params.Limit = []string{from.language.String()}, rapid.SampledFrom([]int{1, 3, 200}).Draw(t, "limit")

		var got, want []string
		for _, path := range slices.Sorted(maps.Keys(files)) {
			if text := []byte(files[path]); lang.ByPath(path) == from.language {
				for _, m := range find(t, p.exhaustive, files[path]) {
					if bytes.Contains(m.In(text), []byte(params.Text)) {
						want = append(want, fmt.Sprint(asResult(path, text, m, p.exhaustive.Names)))
					}
				}
			}
		}
		for more := true; more && len(got) <= len(want); more = params.Cursor != "" {
			r, err := rtstest.Try(d, protocol.Grep, params)
			if err != nil {
				t.Fatal(err)
			}
			for _, m := range r.Matches {
				got = append(got, fmt.Sprint(protocol.Match{File: m.File, Line: m.Line, Column: m.Column, EndLine: m.EndLine, Captures: m.Captures}))
			}
			params.Cursor = r.NextCursor
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s\ngot  %q\nwant %q", p.Source, got, want)
		}
	})
}

func asResult(path string, text []byte, m syntax.Match, names []string) protocol.Match {
	place := func(offset uint32) (line, column int) {
		return 1 + bytes.Count(text[:offset], []byte("\n")), int(offset) - bytes.LastIndexByte(text[:offset], '\n')
	}
	result := protocol.Match{File: path, Captures: map[string][]protocol.Capture{}}
	result.Line, result.Column = place(m.Start)
	result.EndLine, _ = place(max(m.Start+1, m.End) - 1)
	for _, c := range m.Captures {
		line, column := place(c.Start)
		result.Captures[names[c.Name]] = append(result.Captures[names[c.Name]], protocol.Capture{Text: string(c.In(text)), Line: line, Column: column})
	}
	return result
}
