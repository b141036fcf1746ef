package grep_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"rts/internal/regex/regextest"
	"rts/internal/segment"
	"rts/methods/grep"
	"rts/protocol"
	"rts/workspace"
)

var paths = []string{"a.c", "a/b.go", "a/b/c.py", "a0.txt", "b.txt", "模块/d.go"}

// fileText generates a file of up to several blocks.
func fileText() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		var text strings.Builder
		for _, part := range rapid.SliceOfN(regextest.Text(), 0, 4).Draw(t, "parts") {
			text.WriteString(part + "\n")
			text.WriteString(strings.Repeat(strings.Repeat("-", 999)+"\n", rapid.SampledFrom([]int{0, 0, 1, 8, 17}).Draw(t, "filler")))
		}
		return text.String() + regextest.Text().Draw(t, "last")
	})
}

// saved returns the bytes that some editor might save text as.
func saved(t *rapid.T, text string) []byte {
	switch rapid.IntRange(0, 6).Draw(t, "form") {
	case 4:
		return []byte(strings.ReplaceAll(text, "\n", "\r\n"))
	case 5:
		return []byte("\ufeff" + text)
	case 6:
		if text == strings.ToValidUTF8(text, "") {
			return segment.Bytes(utf16.Encode([]rune("\ufeff" + text)))
		}
	}
	return []byte(text)
}

func params() *rapid.Generator[protocol.GrepParams] {
	return rapid.Custom(func(t *rapid.T) (p protocol.GrepParams) {
		p.Text = regextest.Word().Draw(t, "word")
		if p.Regex = rapid.IntRange(0, 3).Draw(t, "regex") > 0; p.Regex {
			p.Multiline = rapid.Bool().Draw(t, "multiline")
			p.Text = regextest.Pattern(p.Multiline).Draw(t, "pattern")
		} else {
			p.Word = rapid.Bool().Draw(t, "whole word")
		}
		p.CaseInsensitive = rapid.Bool().Draw(t, "fold")
		p.Context = rapid.SampledFrom([]int{0, 0, 1, 20}).Draw(t, "context")
		p.MaxPerFile = rapid.SampledFrom([]int{0, 2, 40}).Draw(t, "max per file")
		if p.Multiline {
			p.MaxPerFile = max(p.MaxPerFile, 30) // some patterns match at every byte
		}
		p.Paths = rapid.SampledFrom([][]string{nil, nil, {"a"}, {"a/b", "b.txt"}}).Draw(t, "paths")
		p.Limit = rapid.SampledFrom([]int{1, 7, 1000}).Draw(t, "limit")
		p.Spans = !p.Multiline && !p.Word && rapid.Bool().Draw(t, "spans")
		p.FullLines, p.NoSymbols = true, true
		return p
	})
}

// plainScan is grep with no index, no prefilter and no code in common with it.
func plainScan(files map[string]string, p protocol.GrepParams) (matches []protocol.Match) {
	pattern := p.Text
	if !p.Regex {
		pattern = regexp.QuoteMeta(pattern)
	}
	if pattern = "(" + pattern + ")"; p.Word {
		pattern = `(?:^|[^\pL\pM\p{Nd}_])` + pattern + `(?:$|[^\pL\pM\p{Nd}_])`
	}
	if p.CaseInsensitive {
		pattern = "(?i)" + pattern
	}
	re := regexp.MustCompile("(?m)" + pattern)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if p.Paths != nil && !slices.ContainsFunc(p.Paths, func(dir string) bool { return strings.HasPrefix(path+"/", dir+"/") }) {
			continue
		}
		text, before := files[path], len(matches)
		var lines []string
		for line := range strings.Lines(text) {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
		add := func(first, last, column int) {
			if first < len(lines) && (p.MaxPerFile == 0 || len(matches)-before < p.MaxPerFile) {
				matches = append(matches, protocol.Match{
					File: path, Line: first + 1, Column: column + 1, EndLine: last + 1, Text: strings.Join(lines[first:last+1], "\n"),
					Before: append([]string(nil), lines[max(first-p.Context, 0):first]...),
					After:  append([]string(nil), lines[last+1:min(last+1+p.Context, len(lines))]...),
				})
			}
		}
		if p.Multiline {
			for _, m := range re.FindAllStringIndex(text, p.MaxPerFile) {
				add(strings.Count(text[:m[0]], "\n"), strings.Count(text[:max(m[0], m[1]-1)], "\n"), m[0]-strings.LastIndex(text[:m[0]], "\n")-1)
			}
			continue
		}
		for i, line := range lines {
			if m := re.FindStringSubmatchIndex(line); m != nil {
				add(i, i, m[2])
			}
		}
		for i := before; p.Spans && i < len(matches); i++ {
			matches[i].Spans = plainSpans(re, matches[i].Text)
		}
	}
	return matches
}

// plainSpans counts each byte that is not UTF-8 as the U+FFFD that is sent for it.
func plainSpans(re *regexp.Regexp, line string) (spans []protocol.Span) {
	for _, m := range re.FindAllStringIndex(string([]rune(line)), -1) {
		spans = append(spans, protocol.Span(m))
	}
	return spans
}

// pages follows a search's cursors to the end, each page on a new snapshot.
func pages(t rapid.TB, w *workspace.Workspace, p protocol.GrepParams) (all protocol.GrepResult) {
	for {
		r := page(t, w, p)
		all.Matches, all.Files = append(all.Matches, r.Matches...), append(all.Files, r.Files...)
		all.TotalMatches, all.TotalFiles = r.TotalMatches, r.TotalFiles
		if p.Cursor = r.NextCursor; p.Cursor == "" {
			return all
		}
	}
}

func page(t rapid.TB, w *workspace.Workspace, p protocol.GrepParams) protocol.GrepResult {
	snapshot, err := w.Snapshot(background)
	if err != nil {
		t.Fatal(err)
	}
	defer snapshot.Release()
	r, err := grep.Grep(background, snapshot, p)
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Matches)+len(r.Files) > p.PageSize() || r.Truncated != (r.NextCursor != "") {
		t.Fatalf("a page of %d matches and %d files, truncated %v", len(r.Matches), len(r.Files), r.Truncated)
	}
	return r
}

func compare(t *rapid.T, w *workspace.Workspace, files map[string]string, p protocol.GrepParams) {
	want := plainScan(files, p)
	got := pages(t, w, p).Matches
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || !reflect.DeepEqual(got[i], want[i]) {
			show := func(list []protocol.Match) string { return fmt.Sprintf("%.80v", list[i:min(i+1, len(list))]) }
			t.Fatalf("match %d of %d is %s; want %s of %d", i, len(got), show(got), show(want), len(want))
		}
	}
	var counts []protocol.FileCount
	for _, m := range want {
		if len(counts) == 0 || counts[len(counts)-1].File != m.File {
			counts = append(counts, protocol.FileCount{File: m.File})
		}
		counts[len(counts)-1].Count++
	}
	p.Output = protocol.OutputFiles
	if got := pages(t, w, p).Files; !slices.Equal(got, counts) {
		t.Fatalf("files %v, want %v", got, counts)
	}
	p.Output = protocol.OutputCount
	if got := pages(t, w, p); got.TotalMatches != len(want) || got.TotalFiles != len(counts) {
		t.Fatalf("%d matches in %d files, want %d in %d", got.TotalMatches, got.TotalFiles, len(want), len(counts))
	}
}

func TestGrepEqualsAPlainScan(t *testing.T) {
	base := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		root := filepath.Join(base, "root")
		defer os.RemoveAll(root)
		files := map[string]string{}
		edit := func() {
			path, text := rapid.SampledFrom(paths).Draw(t, "path"), fileText().Draw(t, "text")
			files[path] = text
			write(t, root, path, string(saved(t, text)))
		}
		for range rapid.IntRange(1, 6).Draw(t, "files") {
			edit()
		}
		searches := rapid.SliceOfN(params(), 2, 4).Draw(t, "searches")
		w := open(t, root, filepath.Join(base, "cache"))
		defer w.Close()

		// Before the build, for as long as it takes, and once after it.
		for indexed := false; !indexed; {
			indexed = textReady(t, w)
			for _, p := range searches {
				compare(t, w, files, p)
			}
		}
		edit()
		for _, p := range searches {
			compare(t, w, files, p)
		}
	})
}
