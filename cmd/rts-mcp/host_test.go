package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"

	"rts/internal/rtstest"
)

// A host drives a real bridge with JSON-RPC lines of its own. It fails the test
// if the bridge prints anything else.
type host struct {
	t      testing.TB
	in     io.WriteCloser
	out    *bufio.Reader
	roots  []string // what it answers to roots/list
	lastID int

	initialized json.RawMessage
}

type message struct {
	JSONRPC string
	ID      json.RawMessage
	Method  string
	Params  json.RawMessage
	Result  json.RawMessage
	Error   *struct{ Code int }
}

// startHost starts the bridge and shakes hands. It offers roots if it has any.
func startHost(t testing.TB, cmd *exec.Cmd, roots ...string) *host {
	t.Helper()
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	h := &host{t: t, in: in, out: bufio.NewReader(out), roots: roots}
	t.Cleanup(func() {
		in.Close()
		_, _ = io.Copy(io.Discard, out) // ends only if no daemon inherited the pipe
		if err := cmd.Wait(); err != nil {
			t.Errorf("the bridge ended with %v", err)
		}
	})
	capabilities := "{}"
	if len(roots) > 0 {
		capabilities = `{"roots":{"listChanged":true}}`
	}
	h.initialized = h.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":`+capabilities+`,"clientInfo":{"name":"test","version":"1"}}`)
	h.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return h
}

// readyHost returns a host on an indexed workspace, past the reply that names the root.
func readyHost(t testing.TB, files rtstest.Files) (*host, *rtstest.Daemon) {
	t.Helper()
	d := rtstest.Start(t, files)
	d.WaitReady()
	h := startHost(t, d.Command("rts-mcp"))
	h.call("find_files", `{}`)
	return h, d
}

func (h *host) send(line string) {
	h.t.Helper()
	if _, err := io.WriteString(h.in, line+"\n"); err != nil {
		h.t.Fatal(err)
	}
}

func (h *host) receive() (m message) {
	h.t.Helper()
	line, err := h.out.ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &m) != nil || m.JSONRPC != "2.0" {
		h.t.Fatalf("the bridge printed %q: %v", line, err)
	}
	return m
}

func (h *host) request(method, params string) json.RawMessage {
	h.t.Helper()
	h.lastID++
	h.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, h.lastID, method, params))
	for {
		switch m := h.receive(); {
		case m.Method == "roots/list":
			var roots []string
			for _, root := range h.roots {
				roots = append(roots, fmt.Sprintf(`{"uri":%q}`, "file://"+strings.ReplaceAll(root, " ", "%20")))
			}
			h.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"roots":[%s]}}`, m.ID, strings.Join(roots, ",")))
		case m.Error != nil:
			h.t.Fatalf("%s failed with code %d", method, m.Error.Code)
		case m.Method == "":
			return m.Result
		}
	}
}

// call returns a tool's text, after "error: " if it failed.
func (h *host) call(tool, arguments string) string {
	h.t.Helper()
	var result struct {
		Content           []struct{ Text string }
		StructuredContent json.RawMessage
		IsError           bool
	}
	raw := h.request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments))
	if json.Unmarshal(raw, &result) != nil || len(result.Content) != 1 || result.StructuredContent != nil {
		h.t.Fatalf("want one text, got %s", raw)
	}
	if result.IsError {
		return "error: " + result.Content[0].Text
	}
	return result.Content[0].Text
}

// expect calls a tool whose text must hold each of parts.
func (h *host) expect(tool, arguments string, parts ...string) string {
	h.t.Helper()
	text := h.call(tool, arguments)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			h.t.Errorf("%s %s lacks %q:\n%s", tool, arguments, part, text)
		}
	}
	return text
}
