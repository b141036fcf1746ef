package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/internal/testenv"
	"rts/protocol"
)

func TestToolListIsSmallAndFlat(t *testing.T) {
	h := startHost(t, rtstest.New(t, nil).Command("rts-mcp"))
	list := h.request("tools/list", `{}`)
	if size := len(list) + len(instructions); size > 7000 {
		t.Errorf("tools and instructions take %d bytes, want at most 7000", size)
	}
	if nested := regexp.MustCompile(`oneOf|anyOf|\$ref|"type":\[`).Find(list); nested != nil {
		t.Errorf("a schema has %s", nested)
	}
	for _, spec := range protocol.Methods() {
		if spec.Tool != "" && !strings.Contains(string(list), `"name":"`+spec.Tool+`"`) {
			t.Errorf("%s is not listed", spec.Tool)
		}
	}
	for _, mark := range []string{`"readOnlyHint":true`, `"anthropic/alwaysLoad":true`} {
		if n := strings.Count(string(list), mark); n != 6 {
			t.Errorf("%d tools have %s, want 6", n, mark)
		}
	}
	if !strings.Contains(string(h.initialized), `"instructions"`) {
		t.Errorf("no instructions in %s", h.initialized)
	}
}

func TestBadLinesDoNotEndTheSession(t *testing.T) {
	h := startHost(t, rtstest.New(t, nil).Command("rts-mcp"))
	for line, code := range map[string]int{"{oops": -32700, "[1]": -32600, strings.Repeat("x", protocol.MaxMessage+1): -32600} {
		h.send(line)
		if m := h.receive(); m.Error == nil || m.Error.Code != code {
			t.Errorf("%.10s: got %+v, want code %d", line, m, code)
		}
	}
	h.request("ping", `{}`)
}

func TestArgumentsInStrings(t *testing.T) {
	h, _ := readyHost(t, rtstest.Files{"src/a.txt": strings.Repeat("a.b\naxb\n", 9), "top.txt": "a.b\n"})
	typed := h.expect("grep", `{"text":"a.b","limit":5,"regex":false,"paths":["src"]}`, " 9: a.b")
	if loose := h.call("grep", `{"text":"a.b","limit":"5","regex":"false","paths":"[\"src\"]"}`); loose != typed {
		t.Errorf("in strings:\n%s\ntyped:\n%s", loose, typed)
	}
	h.expect("grep", `{"text":"a","limit":"many"}`, "error: ", "limit")
	h.expect("grep", `{"pattern":"a"}`, "error: ", `"pattern"`, "text")
}

func TestNoArgumentLeadsOutOfTheWorkspace(t *testing.T) {
	h, d := readyHost(t, rtstest.Files{"a.txt": "x\n", "../outside.txt": "x\n"})
	h.expect("read", fmt.Sprintf(`{"file":%q}`, d.Path("../outside.txt")), "error: OUT_OF_ROOT", d.Root)
	h.expect("grep", `{"text":"x","paths":[".."]}`, "error: PATH_TRAVERSAL")
}

func TestStartedInHomeOrRoot(t *testing.T) {
	w := rtstest.New(t, nil)
	for _, dir := range []string{w.Home, "/"} {
		cmd := w.Command("rts-mcp")
		cmd.Dir = dir
		startHost(t, cmd).expect("grep", `{"text":"x"}`, "error: ", "--workspace")
	}
	if sockets := w.Sockets(); len(sockets) > 0 {
		t.Errorf("daemons were started: %v", sockets)
	}
}

func TestFollowsTheHostsProject(t *testing.T) {
	w := rtstest.New(t, rtstest.Files{"a.txt": "first\n", "../other tree/b.txt": "second\n"})
	other := w.Path("../other tree")
	inRoot := func(args ...string) *exec.Cmd {
		cmd := w.Command("rts-mcp", args...)
		cmd.Dir = "/"
		return cmd
	}

	h := startHost(t, inRoot(), w.Root)
	h.expect("grep", `{"text":"first"}`, "Workspace: "+w.Root, "a.txt")
	h.expect("grep", `{"text":"second"}`, "Nothing found in "+w.Root)
	h.roots = []string{other}
	h.send(`{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`)
	h.expect("grep", `{"text":"second"}`, "Workspace: "+other, "b.txt")

	cmd := inRoot()
	cmd.Env = append(cmd.Env, "CLAUDE_PROJECT_DIR="+other)
	startHost(t, cmd, w.Root, other).expect("grep", `{"text":"second"}`, "b.txt")
	cmd = inRoot()
	cmd.Env = append(cmd.Env, "CLAUDE_PROJECT_DIR="+other)
	startHost(t, cmd).expect("grep", `{"text":"second"}`, "b.txt")
	startHost(t, inRoot("--workspace", w.Root), other).expect("grep", `{"text":"first"}`, "a.txt")
}

func TestStrippedEnvironmentReachesTheSameDaemon(t *testing.T) {
	d := rtstest.Start(t, rtstest.Files{"a.txt": "beacon\n"})
	cmd := d.Command("rts-mcp")
	cmd.Env = []string{"HOME=" + d.Home, "PATH=/usr/bin"}
	startHost(t, cmd).expect("grep", `{"text":"beacon"}`, "a.txt")
	rtstest.Await(t, "the call to be counted", func() bool {
		return rtstest.Call(d, protocol.Stats, protocol.Empty{}).Methods[protocol.Grep.Name].Calls == 1
	})
}

func TestNextCallWorksAfterTheDaemonIsKilled(t *testing.T) {
	h, d := readyHost(t, rtstest.Files{"a.txt": "beacon\n"})
	d.Kill()
	h.expect("grep", `{"text":"beacon"}`, "a.txt")
}

func TestColdStartWithDebugLogging(t *testing.T) {
	w := rtstest.New(t, rtstest.Files{"a.txt": "beacon\n"})
	var log strings.Builder
	t.Cleanup(func() { // after the bridge has ended, which needs both of its pipes closed
		if !strings.Contains(log.String(), "tool=grep") {
			t.Errorf("the log is %q", &log)
		}
	})
	cmd := w.Command("rts-mcp")
	cmd.Env, cmd.Stderr = append(cmd.Env, "RTS_LOG=debug"), &log
	h := startHost(t, cmd)
	h.request("tools/list", `{}`)
	if sockets := w.Sockets(); len(sockets) > 0 {
		t.Errorf("the handshake started a daemon: %v", sockets)
	}
	h.expect("grep", `{"text":"beacon"}`, "a.txt")
}

func TestExitsWhenTheHostIsKilled(t *testing.T) {
	t.Parallel()
	w := rtstest.New(t, nil)
	stdin, heldOpen, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer heldOpen.Close()
	stdout, output, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer stdout.Close()
	parent := w.Command("sh", "-c", "rts-mcp; :")
	parent.Stdin, parent.Stdout = stdin, output
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	stdin.Close()
	output.Close()
	h := &host{t: t, in: heldOpen, out: bufio.NewReader(stdout)}
	h.request("ping", `{}`)

	_ = parent.Process.Kill()
	_ = parent.Wait()
	if rest, err := io.ReadAll(h.out); err != nil || len(rest) > 0 { // returns when the bridge exits
		t.Errorf("read %q, %v", rest, err)
	}
}

// slowFiles and slowGrep make a search that outlasts any test.
func slowFiles() rtstest.Files {
	random := rand.New(rand.NewPCG(1, 2))
	text := make([]byte, 16<<20)
	for i := range text {
		text[i] = "ab"[random.IntN(2)]
	}
	return rtstest.Files{"ab.txt": string(text) + "\n"}
}

const slowGrep = `{"text":"[ab]*a[ab]{900}[^ab]","regex":true}`

func TestProgressAndCancellation(t *testing.T) {
	t.Parallel()
	h, d := readyHost(t, slowFiles())
	h.send(`{"jsonrpc":"2.0","id":"slow","method":"tools/call","params":{"name":"grep","_meta":{"progressToken":"p"},"arguments":` + slowGrep + `}}`)
	var progress struct{ ProgressToken, Message string }
	if m := h.receive(); m.Method != "notifications/progress" || json.Unmarshal(m.Params, &progress) != nil || progress.ProgressToken != "p" {
		t.Fatalf("got %s %s %s, want progress", m.Method, m.Params, m.Result)
	}
	h.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"slow"}}`)
	awaitStoppedGrep(t, d)

	cmd := d.Command("rts-mcp")
	cmd.Env = append(cmd.Env, "RTS_DEADLINE_MS=20")
	startHost(t, cmd).expect("grep", slowGrep, "error: DEADLINE_EXCEEDED", "Narrow")
}

func awaitStoppedGrep(t *testing.T, d *rtstest.Daemon) {
	rtstest.Await(t, "the daemon to stop the search", func() bool {
		return rtstest.Call(d, protocol.Stats, protocol.Empty{}).Methods[protocol.Grep.Name].Errors == 1
	})
}

func TestTypeScriptSDK(t *testing.T) {
	t.Parallel()
	node := testenv.Tool(t, "node")
	dir, _ := filepath.Abs("testdata/sdk")
	if _, err := os.Stat(dir + "/node_modules"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("run `npm install --no-package-lock` in " + dir)
	}
	files := slowFiles()
	files["shop/cart.go"] = cartSource
	w := rtstest.New(t, files)
	for _, negotiation := range []string{"legacy", "auto"} {
		if stdout, stderr, status := w.Output(w.Command(node, dir+"/drive.js", negotiation, slowGrep)); status != 0 {
			t.Errorf("%s: status %d\n%s%s", negotiation, status, stdout, stderr)
		}
	}
}
