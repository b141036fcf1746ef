package symbol

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rts/internal/lang"
	"rts/internal/rtstest"
	"rts/internal/source"
	"rts/internal/worker"
	"rts/protocol"
	"rts/workspace"
)

// readySnapshot indexes files in this process, with real workers.
func readySnapshot(t *testing.T, files rtstest.Files) (s *workspace.Snapshot) {
	pool := worker.NewPool(worker.Options{Command: []string{rtstest.Bin(t, "rtsd"), "--worker"}})
	t.Cleanup(pool.Close)
	w, err := workspace.Open(workspace.Options{Root: rtstest.New(t, files).Root, CacheDir: t.TempDir(), Workers: pool})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	rtstest.Await(t, "the index", func() bool {
		if s, err = w.Snapshot(t.Context()); err != nil {
			t.Fatal(err)
		}
		if s.Status().Ready {
			return true
		}
		s.Release()
		return false
	})
	t.Cleanup(s.Release)
	return s
}

func TestAWaitThatRunsOutIsReported(t *testing.T) {
	t.Parallel()
	s := readySnapshot(t, rtstest.Files{"a.py": "def both(): pass\ndef indexed(): pass\n"}).
		WithBuffers(map[string]string{"b.py": "def both(): pass\ndef unparsed(): pass\n"})
	defer s.Release()
	late := func(name string) (protocol.FindSymbolResult, error) {
		r := newRequest(t.Context(), s)
		r.waitEnd = time.Time{}
		return r.find(protocol.FindSymbolParams{Name: name})
	}
	if result, err := late("indexed"); err != nil || result.Partial || len(result.Matches) != 1 {
		t.Errorf("a name that no unparsed file holds: %+v, %v", result, err)
	}
	if result, err := late("both"); err != nil || !result.Partial || len(result.Matches) != 1 {
		t.Errorf("a name in both files: %+v, %v", result, err)
	}
	if _, err := late("unparsed"); protocol.CodeOf(err) != protocol.IndexNotReady {
		t.Errorf("a name in the unparsed file: %v", err)
	}
}

func TestEveryMethodStopsWhenCancelled(t *testing.T) {
	t.Parallel()
	s := readySnapshot(t, rtstest.Files{"a.py": strings.Repeat("def f(): f()\n", 2000)})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	errorOf := func(_ any, err error) error { return err }
	for i, err := range []error{
		errorOf(Find(ctx, s, protocol.FindSymbolParams{Name: "f"})),
		errorOf(Find(ctx, s, protocol.FindSymbolParams{Query: "f"})),
		errorOf(References(ctx, s, protocol.FindReferencesParams{Name: "f", Depth: 4})),
		errorOf(Read(ctx, s, protocol.ReadParams{Name: "f"})),
		errorOf(Outline(ctx, s, protocol.OutlineParams{})),
		errorOf(Outline(ctx, s, protocol.OutlineParams{Path: "a.py"})),
		errorOf(FindFiles(ctx, s, protocol.FindFilesParams{Query: "a"})),
	} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

func TestAFileTooLargeToParseIsNamed(t *testing.T) {
	t.Parallel()
	s := readySnapshot(t, rtstest.Files{"big.c": strings.Repeat("\n", source.MaxParseSize) + "int hidden(void) { return hidden(); }\n"})
	found, err := Find(t.Context(), s, protocol.FindSymbolParams{Name: "hidden"})
	if err != nil || len(found.TextHits) != 1 || found.Skipped["too_large"] != 1 || !strings.Contains(fmt.Sprint(found.Hints), "big.c") {
		t.Errorf("%+v, %v", found, err)
	}
	uses, err := References(t.Context(), s, protocol.FindReferencesParams{Name: "hidden"})
	if err != nil || uses.Skipped["too_large"] != 1 || !strings.Contains(fmt.Sprint(uses.Hints), "big.c") {
		t.Errorf("%+v, %v", uses, err)
	}
}

func TestImpactIsNotFloodedThroughAMuchUsedFunction(t *testing.T) {
	t.Parallel()
	s := readySnapshot(t, rtstest.Files{"a.py": "def leaf(): pass\ndef log(): leaf()\n" + strings.Repeat("log()\n", maxCallsPerName+1)})
	result, err := References(t.Context(), s, protocol.FindReferencesParams{Name: "leaf", Depth: 3})
	if err != nil || len(result.References) != 1 || !strings.Contains(fmt.Sprint(result.Hints), "callers of log") {
		t.Errorf("%d references, hints %q, %v", len(result.References), result.Hints, err)
	}
}

// The tokens that the lexical rules look for, in any order and any language, must give uses that point at the name.
func TestReferencesInMalformedCode(t *testing.T) {
	t.Parallel()
	disk := readySnapshot(t, nil)
	pieces := append(strings.Fields(`x x x x( x.x T.x self this new func def fn let var const if for case import from use as class struct
		( ) [ ] { } < > . :: -> => := = , ; : | * & ? ! @ $ " ' // # /* */ T`), "\n", "\n  ")
	rapid.Check(t, func(t *rapid.T) {
		buffers := make(map[string]string)
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 20, 80).Draw(t, "text"), " ")
		for _, id := range lang.All() {
			if id.Parsed() {
				buffers["a."+id.Extensions()[0]] = text
			}
		}
		s := disk.WithBuffers(buffers)
		defer s.Release()
		for _, name := range []string{"x", "T.x"} {
			r := newRequest(t.Context(), s)
			r.waitEnd = r.waitEnd.Add(time.Hour)
			page := referencePage{request: r, params: &protocol.FindReferencesParams{Name: name, Depth: 2, Page: protocol.Page{Limit: 10_000}}}
			if err := page.fill(); err != nil {
				t.Fatal(err)
			}
			for _, r := range page.result.References {
				if line := strings.Split(text, "\n")[r.Line-1]; r.Text != line || line[r.Column-1] <= ' ' {
					t.Fatalf("%+v", r)
				}
			}
		}
	})
}
