package protocol

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestDecodeReadsWhatEncodingJSONWrites(t *testing.T) {
	text := rapid.StringN(1, 20, 200)
	rapid.Check(t, func(t *rapid.T) {
		want := GrepParams{
			Text: text.Draw(t, "text"), Regex: rapid.Bool().Draw(t, "regex"), Context: rapid.IntRange(0, 1000).Draw(t, "context"),
			Scope: Scope{Paths: rapid.SliceOfN(text, 1, 4).Draw(t, "paths")},
			Page:  Page{Cursor: rapid.StringOf(rapid.SampledFrom([]rune(`"\{}[],: a`))).Draw(t, "cursor")},
		}
		encoded, err := json.MarshalIndent(want, "", rapid.SampledFrom([]string{"", " \t"}).Draw(t, "indent"))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Grep.Decode(encoded); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("Decode(%s) = %+v, %v", encoded, got, err)
		}
	})
}

func TestDecodeLooseUndoesWhatHostsDo(t *testing.T) {
	got, err := Grep.DecodeLoose([]byte(`{"text":"5","limit":"5","regex":"false","word":"true","paths":"[\"src\"]","globs":"[ab].go","within_symbol":""}`))
	want := GrepParams{Text: "5", Word: true, Scope: Scope{Paths: []string{"src"}, Globs: []string{"[ab].go"}}, Page: Page{Limit: 5}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := Grep.DecodeLoose([]byte(`{"text":"a","limit":"many"}`)); CodeOf(err) != InvalidParams || !strings.Contains(err.Error(), "limit") {
		t.Errorf(`"limit":"many" gives %v`, err)
	}
}

func TestEveryMemberIsDocumentedAndDecodable(t *testing.T) {
	for _, spec := range Methods() {
		for _, f := range spec.Params() {
			kind := f.JSONType()
			if kind == "object" || kind == "array" && f.Type != reflect.TypeFor[[]string]() {
				t.Errorf("%s: %s has type %v, which Decode cannot fill", spec.Name, f.Name, f.Type)
			}
			if bounded := f.Max > 0 || f.Enum != nil || kind == "boolean"; !bounded && !f.Private {
				t.Errorf("%s: %s has no range", spec.Name, f.Name)
			}
		}
		for _, fields := range [][]Field{spec.Params(), spec.Result()} {
			for _, f := range fields {
				if f.Doc == "" {
					t.Errorf("%s: %s has no doc", spec.Name, f.Name)
				}
			}
		}
	}
}

func TestRelativePath(t *testing.T) {
	for name, want := range map[string]string{
		"": "", ".": "", "/ws": "", "/ws/": "", "a/./b//c/": "a/b/c", "/ws/a": "a", "//ws/a": "a", "a..b/...": "a..b/...",
		"..": "PATH_TRAVERSAL", "a/../b": "PATH_TRAVERSAL", "/ws/../ws/a": "PATH_TRAVERSAL",
		"/": "OUT_OF_ROOT", "/wsx/a": "OUT_OF_ROOT", "a\x00b": "INVALID_PARAMS",
	} {
		if got, err := RelativePath("/ws", name); got+string(CodeOf(err)) != want {
			t.Errorf("RelativePath(%q) = %q, %v; want %s", name, got, err, want)
		}
	}
}

func TestReplyIsValidUTF8WithinItsEstimate(t *testing.T) {
	reply := func(text string) []byte {
		line, err := FindFiles.AppendReply(nil, []byte("1"), &FindFilesParams{}, FindFilesResult{Files: []File{{File: text}}})
		if err != nil {
			t.Fatal(err)
		}
		return line
	}
	envelope := len(reply("")) - StringSize("")
	rapid.Check(t, func(t *rapid.T) {
		text := string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "text")
		line := reply(text)
		var parsed struct{ Result FindFilesResult }
		if err := json.Unmarshal(line, &parsed); err != nil || !utf8.Valid(line) || parsed.Result.Files[0].File != string([]rune(text)) {
			t.Fatalf("%q is sent as %q (%v)", text, line, err)
		}
		if len(line)-envelope > StringSize(text) {
			t.Fatalf("%q takes %d bytes, but StringSize is %d", text, len(line)-envelope, StringSize(text))
		}
	})
}

func TestAResultIsCutOutAsItWouldBeParsed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id, result := fmt.Append(nil, rapid.Int().Draw(t, "id")), GrepResult{}
		result.Hints = rapid.SliceOf(rapid.String()).Draw(t, "hints")
		line, _ := Grep.AppendReply([]byte(" "), id, &GrepParams{}, result)
		line = line[:len(line)-len("\n")]
		cut, err := ParseReply(line[1:])
		parsed, _ := ParseReply(line) // the space rules the short way out
		if err != nil || !reflect.DeepEqual(cut, parsed) {
			t.Fatalf("got %s, %s and %v; want %s and %s", cut.ID, cut.Result, err, parsed.ID, parsed.Result)
		}
	})
}

func TestReplyOverTheLimitIsNeverMade(t *testing.T) {
	reply := func(size int) ([]byte, error) {
		return Read.AppendReply(nil, []byte("1"), &ReadParams{}, ReadResult{Items: []ReadItem{{Text: strings.Repeat("x", size)}}})
	}
	empty, _ := reply(0)
	room := MaxMessage + len("\n") - len(empty)
	if line, err := reply(room); err != nil || len(line) != MaxMessage+len("\n") {
		t.Errorf("at the limit: %d bytes, %v", len(line), err)
	}
	if line, err := reply(room + 1); CodeOf(err) != MessageTooLarge || len(line) != 0 {
		t.Errorf("past the limit: %d bytes, %v", len(line), err)
	}
}

func TestGrepResultHasOnlyItsOutputAndNoNull(t *testing.T) {
	for output, want := range map[string]string{
		"": `{"matches":[]}`, OutputFiles: `{"files":[]}`, OutputCount: `{"total_matches":0,"total_files":0}`,
	} {
		if got, err := Grep.AppendResult(nil, &GrepParams{Output: output}, GrepResult{}); err != nil || string(got) != want {
			t.Errorf("output %q: %s, %v; want %s", output, got, err, want)
		}
	}
}
