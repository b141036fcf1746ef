package daemon_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/protocol"
)

func TestCases(t *testing.T) { rtstest.Run(t, "testdata/*.txtar") }

// One connection takes every line, so each row also shows that it goes on serving.
func TestEveryLineGetsItsAnswer(t *testing.T) {
	t.Parallel()
	ping := func(members string) string { return rtstest.Request("7", "Daemon.Ping", "", members) }
	padded := func(size int) string { return ping("") + strings.Repeat(" ", size-len(ping(""))) }
	nested := strings.Repeat("[", 4<<20)

	conn := rtstest.Start(t, nil).Dial()
	for _, c := range []struct {
		line, id string
		number   int
		code     protocol.Code
		mentions string
	}{
		{line: ping(""), id: "7"},
		{line: "\r\n \n" + ping("") + "\r", id: "7"},
		{line: rtstest.Request("-1", "Daemon.Ping", "{}", ""), id: "-1"},
		{line: rtstest.Request("1.5", "Daemon.Ping", "null", ""), id: "1.5"},
		{line: rtstest.Request("null", "Daemon.Ping", "", ""), id: "null"},
		{line: rtstest.Request("18446744073709551616", "Daemon.Ping", "", ""), id: "18446744073709551616"},
		{line: rtstest.Request(`"é\",:}"`, "Daemon.Ping", "", ""), id: `"é\",:}"`},
		{line: ping(`"cancel_id":null,"deadline_ms":600000`), id: "7"},
		{line: padded(protocol.MaxMessage), id: "7"},

		{padded(protocol.MaxMessage + 1), "null", -32600, protocol.MessageTooLarge, "16 MiB"},
		{"hello", "null", -32700, protocol.ParseError, "JSON"},
		{`{"jsonrpc":"2.0",`, "null", -32700, protocol.ParseError, "JSON"},
		{ping("") + ping(""), "null", -32700, protocol.ParseError, "one complete object"},
		{ping("\"cancel_id\":\"\xff\""), "null", -32700, protocol.ParseError, "UTF-8"},
		{nested + strings.Repeat("]", len(nested)), "null", -32700, protocol.ParseError, "JSON"},
		{"[" + ping("") + "]", "null", -32600, protocol.InvalidRequest, "batches"},
		{"[]", "null", -32600, protocol.InvalidRequest, "batches"},
		{"5", "null", -32600, protocol.InvalidRequest, "object"},
		{"{}", "null", -32600, protocol.InvalidRequest, "method"},
		{`{"jsonrpc":"2.0","id":7,"result":{}}`, "7", -32600, protocol.InvalidRequest, "method"},
		{`{"jsonrpc":"1.0","id":7,"method":"Daemon.Ping"}`, "7", -32600, protocol.InvalidRequest, "2.0"},
		{rtstest.Request("true", "Daemon.Ping", "", ""), "null", -32600, protocol.InvalidRequest, "id"},
		{rtstest.Request(strings.Repeat("1", protocol.MaxID+1), "Daemon.Ping", "", ""), "null", -32600, protocol.InvalidRequest, "id"},
		{ping(`"deadline":5`), "7", -32600, protocol.InvalidRequest, `"deadline"`},
		{rtstest.Request("7", "daemon.ping", "", ""), "7", -32601, protocol.MethodNotFound, "Daemon.Ping"},
		{rtstest.Request("7", "Daemon.Ping", "[]", ""), "7", -32602, protocol.InvalidParams, "object"},
		{ping(`"cancel_id":""`), "7", -32602, protocol.InvalidParams, "cancel_id"},
		{ping(`"cancel_id":5`), "7", -32602, protocol.InvalidParams, "cancel_id"},
		{ping(`"deadline_ms":0`), "7", -32602, protocol.InvalidParams, "deadline_ms"},
		{ping(`"deadline_ms":600001`), "7", -32602, protocol.InvalidParams, "deadline_ms"},
		{ping(`"deadline_ms":1.5`), "7", -32602, protocol.InvalidParams, "deadline_ms"},
		{ping(`"deadline_ms":"5"`), "7", -32602, protocol.InvalidParams, "deadline_ms"},
	} {
		conn.Send(c.line)
		line, err := conn.Line()
		if err != nil {
			t.Fatalf("%.80q: %v", c.line, err)
		}
		var got struct {
			JSONRPC    string
			ID, Result json.RawMessage
			Error      struct {
				Code    int
				Message string
				Data    struct{ Code protocol.Code }
			}
		}
		if json.Unmarshal(line, &got) != nil || got.JSONRPC != "2.0" || string(got.ID) != c.id || (got.Result == nil) != (c.code != "") ||
			got.Error.Code != c.number || got.Error.Data.Code != c.code || !strings.Contains(got.Error.Message, c.mentions) {
			t.Errorf("%.80q\n got %s\nwant id %s, %d %s, mentioning %q", c.line, line, c.id, c.number, c.code, c.mentions)
		}
	}
}

// The bounds are written out, so that a change to the method table cannot pass unseen.
func TestLengthsFromBothSides(t *testing.T) {
	t.Parallel()
	conn := rtstest.Start(t, nil).Dial()
	for _, c := range []struct {
		method, params string
		least, most    int
		code           protocol.Code
	}{
		{"Daemon.Cancel", `{"cancel_id":"%s"}`, 1, 256, protocol.InvalidParams},
		{"Index.Grep", `{"text":"%s"}`, 1, 1024, protocol.InvalidTextLength},
		{"Index.Grep", `{"structural_query":"(identifier) @a ;%s","language":"go"}`, 0, 65536 - len("(identifier) @a ;"), protocol.StructuralQueryTooLarge},
		{"Index.Grep", `{"code_pattern":"f(%s)","language":"go"}`, 0, 65536 - len("f()"), protocol.StructuralQueryTooLarge},
		{"Index.FindSymbol", `{"name":"%s"}`, 1, 256, protocol.InvalidParams},
		{"Index.FindSymbol", `{"pattern":"%s"}`, 1, 256, protocol.InvalidParams},
		{"Index.FindReferences", `{"name":"%s"}`, 1, 256, protocol.InvalidParams},
	} {
		for _, size := range []int{max(0, c.least-1), c.least, c.most, c.most + 1} {
			want := c.code
			if c.least <= size && size <= c.most {
				want = ""
			}
			// Bytes count: not characters, and not the length of an escape.
			for _, twoBytes := range []string{"ab", "é", `\u00e9`} {
				text := strings.Repeat(twoBytes, size/2) + strings.Repeat("a", size%2)
				if reply := conn.Ask(c.method, fmt.Sprintf(c.params, text)); rtstest.Outcome(reply) != want {
					t.Errorf("%s %s with %d bytes of %s: got %v, want %q", c.method, c.params, size, twoBytes, reply.Err, want)
				}
			}
		}
	}
}

func TestErrorNumbersAreDistinctWhereTheyMustBe(t *testing.T) {
	seen := make(map[int]protocol.Code)
	for _, info := range protocol.Codes() {
		if info.Number <= -32600 {
			continue
		}
		if other, taken := seen[info.Number]; taken || info.Number > -32000 || info.Number < -32099 {
			t.Errorf("%s has number %d (as does %q)", info.Code, info.Number, other)
		}
		seen[info.Number] = info.Code
	}
}

func TestPingAndStats(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, nil)
	ping := rtstest.Call(d, protocol.Ping, protocol.Empty{})
	if ping.Protocol != "0" || ping.Version != protocol.Release || ping.PID != d.PID || !slices.Contains(ping.Capabilities, "Index.Grep") {
		t.Errorf("got %+v", ping)
	}
	rtstest.Call(d, protocol.Grep, protocol.GrepParams{Text: "a"})
	if _, err := rtstest.Try(d, protocol.Grep, protocol.GrepParams{}); protocol.CodeOf(err) != protocol.NoSearchSourceProvided {
		t.Errorf("an empty grep gives %v", err)
	}
	stats := rtstest.Call(d, protocol.Stats, protocol.Empty{})
	if grep := stats.Methods["Index.Grep"]; grep.Calls != 2 || grep.Errors != 1 || grep.P99Micros == 0 || stats.Memory.PrivateBytes == 0 {
		t.Errorf("got %+v", stats)
	}
}

func TestBuffersFollowTheOrderOfLinesAndStayOnTheirConnection(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, rtstest.Files{"a.txt": "version disk\n"})
	conn := d.Dial()
	var lines []string
	for i := range 8 {
		lines = append(lines,
			fmt.Sprintf(`{"jsonrpc":"2.0","method":"Buffer.Set","params":{"file":"a.txt","text":"version %d"}}`, i),
			rtstest.Request(fmt.Sprint(i), "Index.Grep", `{"text":"version"}`, ""))
	}
	conn.Send(lines...)
	for range 8 {
		if reply := conn.Receive(); !strings.Contains(string(reply.Result), `"version `+string(reply.ID)+`"`) {
			t.Errorf("request %s saw %s", reply.ID, reply.Result)
		}
	}
	if got := rtstest.Call(d, protocol.Grep, protocol.GrepParams{Text: "version"}); got.Matches[0].Text != "version disk" {
		t.Errorf("another connection saw %+v", got)
	}
}
