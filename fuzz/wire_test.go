package fuzz

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"rts/protocol"
)

func toJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// FuzzWire takes any stream through framing, the envelope and params, against
// the standard library's reading of the same bytes.
func FuzzWire(f *testing.F) {
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"Index.Grep","params":{"text":"a\"b","regex":true,"limit":5,"paths":["x","y"]},"cancel_id":"q","deadline_ms":30}`,
		"{\"jsonrpc\":\"2.0\",\"id\":\"é\",\"method\":\"Index.FindSymbol\",\"params\":{\"name\":\"\\ud83d\\ude00\\ud800\",\"kind\":\"class\"}}\r\n\n[]",
		`{"jsonrpc":"2.0","method":"Index.Read","params":{"file":"a","start_line":1e1,"end_line":null}}`,
		` { "id" : -1.5e3 , "params" : { "\u0074ext" : "\\" , "language" : [ ] } , "method" : "\u0041" , "jsonrpc" : "2.0" } `,
		`{"jsonrpc":"2.0","id":null,"method":"x","params":{"limit":"5","paths":"[\"a\"]","text":"t"}}`,
		"{\"id\":{\"a\":[1,{}]}}\n\xff\n{\"jsonrpc\":",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		lines := protocol.NewLineReader(iotest.OneByteReader(bytes.NewReader(stream)))
		for want := range bytes.Lines(stream) {
			line, err := lines.Next()
			if err != nil || !bytes.Equal(line, bytes.TrimSuffix(want, []byte("\n"))) {
				t.Fatalf("framed %q as %q, %v", want, line, err)
			}
			checkLine(t, line)
		}
		if _, err := lines.Next(); !errors.Is(err, io.EOF) {
			t.Fatalf("after the last line: %v", err)
		}
	})
}

func checkLine(t *testing.T, line []byte) {
	request, err := protocol.ParseRequest(line)
	if (protocol.CodeOf(err) == protocol.ParseError) == (json.Valid(line) && utf8.Valid(line)) {
		t.Fatalf("%q gives %v", line, err)
	}
	if err != nil {
		checkRefusal(t, request.ID, err)
		return
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(line, &members); err != nil || !bytes.Equal(members["id"], request.ID) || !bytes.Equal(members["params"], request.Params) {
		t.Fatalf("%q gives %+v", line, request)
	}
	if again, err := protocol.ParseRequest(request.Append(nil)); err != nil || !reflect.DeepEqual(again, request) {
		t.Fatalf("%+v comes back as %+v, %v", request, again, err)
	}
	checkParams(t, protocol.Grep, &request)
	checkParams(t, protocol.FindSymbol, &request)
	checkParams(t, protocol.Read, &request)
	checkParams(t, protocol.BufferSet, &request)
}

func checkParams[P, R any](t *testing.T, method protocol.Method[P, R], request *protocol.Request) {
	if _, err := method.DecodeLoose(request.Params); err != nil {
		checkRefusal(t, request.ID, err)
	}
	got, err := method.DecodeRequest(request)
	if err != nil {
		checkRefusal(t, request.ID, err)
		return
	}
	// The standard library refuses a lone string for a list, and 5.0 for 5.
	var want P
	if json.Unmarshal(request.Params, &want) == nil && toJSON(got) != toJSON(want) {
		t.Fatalf("%s is read as %+v, want %+v", request.Params, got, want)
	}
}

// checkRefusal checks that err makes one valid line, which a client reads back.
func checkRefusal(t *testing.T, id []byte, err error) {
	refusal, ok := errors.AsType[*protocol.Error](err)
	if !ok {
		t.Fatalf("%v has no code", err)
	}
	if id == nil {
		return
	}
	line := bytes.TrimSuffix(protocol.AppendError(nil, id, refusal), []byte("\n"))
	reply, err := protocol.ParseReply(line)
	if err != nil || !json.Valid(line) || !utf8.Valid(line) || bytes.ContainsRune(line, '\n') || reply.Err.Code != refusal.Code {
		t.Fatalf("the reply is %q (%v)", line, err)
	}
}
