package fuzz

import (
	"bufio"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/internal/testenv"
)

// The trace follows a shell that runs both clients, and through them the daemon
// and its workers.
func TestWorkingRunOpensOnlyUnixSocketsAndRunsOnlyItself(t *testing.T) {
	t.Parallel()
	w := rtstest.New(t, programs())
	w.Git("init", "-q")
	w.Git("add", ".")
	for _, setting := range []string{"core.fsmonitor", "core.sshCommand", "core.pager", "filter.x.clean"} {
		w.Git("config", setting, "touch "+w.Home+"/ran")
	}
	w.Write(".gitattributes", "* filter=x\n")

	trace := w.Home + "/trace"
	cmd := w.Command(testenv.Tool(t, "strace"), "-f", "-qq", "-o", trace, "-e", "trace=socket,socketpair,execve,io_uring_setup", "-e", "signal=none", "sh", "-ec", `
		trap 'rts stop' EXIT
		rts-mcp
		rts grep Println; rts grep --code 'fmt.Println($$$)' -t go; rts find Show; rts refs Println
		rts read Show; rts outline a.go; rts files; rts status --wait`)
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(stdout)
	fmt.Fprintln(stdin, rtstest.Request("1", "initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"0"}}`, ""))
	lines.Scan()
	fmt.Fprintln(stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	fmt.Fprintln(stdin, rtstest.Request("2", "tools/call", `{"name":"find_symbol","arguments":{"name":"Cart"}}`, ""))
	if lines.Scan(); !strings.Contains(lines.Text(), "a.py") {
		t.Errorf("the bridge answers %s", lines.Text())
	}
	stdin.Close()
	for lines.Scan() {
		continue
	}
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v: %s", err, &stderr)
	}

	calls, err := os.ReadFile(trace)
	if err != nil {
		t.Fatal(err)
	}
	allowed := regexp.MustCompile(`^\d+ +(socket(pair)?\(AF_UNIX,|execve\("[^"]*/(sh|rts|rtsd|rts-mcp|self/exe)",|<\.\.\. |\?\?\?\()`)
	for line := range strings.Lines(string(calls)) {
		if !allowed.MatchString(line) {
			t.Errorf("unexpected call: %s", line)
		}
	}
	for _, seen := range []string{"socket(AF_UNIX", `"--detached"`, `"--worker"`} {
		if !strings.Contains(string(calls), seen) {
			t.Errorf("the trace lacks %s:\n%s", seen, calls)
		}
	}
}
