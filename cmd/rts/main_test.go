package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/protocol"
)

func TestCommands(t *testing.T) {
	w := rtstest.New(t, project())
	w.Write("../loose/a.txt", "x\n")
	w.Write(".git/HEAD", "ref: refs/heads/main\n")
	for _, test := range []struct {
		dir, args string
		status    int
		want      string // in standard output, or in standard error after "!"
	}{
		{".", "status --wait", 0, "state    ready"},
		{"src", "status ../out/gen.go", 1, ".gitignore:1"},
		{"src", "status ..", 0, "state    ready"},
		{"src", "status main.go", 0, "main.go is searched"},
		{"tools", "find Dial", 0, "../src/net/conn.go\n 4 function"},
		{".", "find D?a* --kind function --json", 0, `"name":"Dial"`},
		{".", "find -z tstdial", 0, "TestDial"},
		{".", "find Absent", 1, ""},
		{"src", "refs Dial", 0, "net/conn_test.go\n in "},
		{".", "read run src/main.go", 0, "13\t\treturn nil\n"},
		{".", "read Close", 0, "9\tfunc Close()"},
		{"src", "read main.go:5", 0, "3\tfunc main() {\n"},
		{"src", "read main.go:4-5", 0, "main.go 4-5"},
		{"src", "read main.go:0", 2, "!count from 1"},
		{".", "read Absent", 1, "!Absent"},
		{".", "read token_budget", 1, "!\"token_budget\"; search with `rts find -z`"},
		{".", "refs token_budget", 1, `!No definition of "token_budget"`},
		{".", "status src", 0, "src is searched"},
		{".", "status out", 1, ".gitignore:1"},
		{"src", "outline main.go", 0, " 10-14 func run() error"},
		{"src/net", "outline", 0, "conn.go: "},
		{"src/net", "files", 0, "conn.go\nconn_test.go\n"},
		{"src", "files net/*_test.go", 0, "net/conn_test.go\n"},
		{".", "read conn.go", 1, `!the file "src/net/conn.go"`},
		{".", "files cntst", 0, "src/net/conn_test.go\n"},
		{".", "grep -n -t go --code panic($A)", 0, "src/main.go:5:"},
		{".", "grep -t go -o --query (nil)@match src/net", 0, "src/net/conn.go:nil\n"},
		{".", "grep --code f($A)", 2, "!-t go"},
		{".", "grep --symbol --within run nil", 0, "run:\treturn nil\n"},
		{".", "grep --color always Close", 0, "func \x1b[1;31mClose\x1b[0m()"},
		{".", "grep -v error", 2, "!no flag -v"},
		{".", "grep --pcre2 error", 2, "!no flag --pcre2"},
		{".", "grep error out/gen.go", 1, "!rts status"},
		{w.Home, "grep error", 2, "!--workspace"},
		{w.Home, "grep -l Close ../ws/src", 0, "../ws/src/net/conn.go\n"},
		{w.Home, "--workspace ../ws grep -l Close src", 0, "src/net/conn.go\n"},
		{w.Home, "read ../ws/src/main.go:1-1", 0, "package main"},
		{".", "grep x ../loose/a.txt", 2, "!no repository"},
		{".", "grpe x", 2, "!`rts grep`"},
		{".", "socket", 0, w.Run + "/rts/ws-"},
		{".", "--version", 0, protocol.Release},
		{".", "completion bash", 0, "complete "},
		{".", "__complete grep -t p", 0, "python\n"},
		{".", "stop", 0, ""},
		{".", "stop", 0, "!no daemon"},
	} {
		cmd := w.Command("rts", strings.Fields(test.args)...)
		cmd.Dir = w.Path(test.dir)
		stdout, stderr, status := w.Output(cmd)
		got := stdout
		want, onStderr := strings.CutPrefix(test.want, "!")
		if onStderr {
			got = stderr
		}
		if status != test.status || !strings.Contains(got, want) {
			t.Errorf("rts %s: want status %d and %q, got %d:\n%s%s", test.args, test.status, test.want, status, stdout, stderr)
		}
	}
}

func TestFlagTermsSpareTheUsersText(t *testing.T) {
	for sentence, want := range map[string]string{
		"Similar names: token_budget, find_symbol.":                  "",
		`No definition of "a\"; code_pattern use globs" was found.`:  "",
		"It matches (first at find_files.go:3). Unset word.":         "It matches (first at find_files.go:3). Drop -w.",
		"token_budget must be a whole number":                        "--budget must be a whole number",
		`code_pattern is not valid for go: "code_pattern(": it ends`: `--code is not valid for go: "code_pattern(": it ends`,
		"Raise token_budget, or use find_symbol with pattern.":       "Raise --budget, or use `rts find` with pattern.",
	} {
		if got := inFlagTerms(sentence); got != cmp.Or(want, sentence) {
			t.Errorf("inFlagTerms(%q) = %q", sentence, got)
		}
	}
}

func TestFilesAndNamesCannotDriveTheTerminal(t *testing.T) {
	w := rtstest.New(t, rtstest.Files{"a\x1b[2J\u009b.go": "package a\n\n// F \x1b]0;t\a\nfunc F() { F() /* \x1b[2J \u009b \r */ }\n"})
	for _, args := range []string{
		"grep -C1 F", "grep -l F", "grep -c F", "grep -o F.*", "grep --json F", "grep F \x1b[2J",
		"find F", "find F --json", "refs F", "read F", "outline", "files", "status \x1b[2J",
	} {
		stdout, stderr, _ := w.Output(w.Command("rts", strings.Fields(args)...))
		if all := stdout + stderr; !strings.Contains(all, "[2J") || strings.ContainsAny(all, "\x1b\a\r\u009b") {
			t.Errorf("rts %q printed %q", args, all)
		}
	}
}

func TestLongAnswersAreStreamedWhole(t *testing.T) {
	var text, want strings.Builder
	for i := range firstPage + 2*largePage {
		fmt.Fprintf(&text, "hit %d\nbetween\n", i)
		fmt.Fprintf(&want, "%d:hit %d\n%d-between\n", 2*i+1, i, 2*i+2)
	}
	w := rtstest.New(t, rtstest.Files{"a.txt": text.String()})
	if got, stderr, _ := w.Output(w.Command("rts", "grep", "-nC1", "hit", "a.txt")); got != want.String() {
		t.Errorf("got %d bytes, want %d; %s", len(got), want.Len(), stderr)
	}

	cmd := w.Command("rts", "grep", "-n", ".")
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	first, _ := bufio.NewReader(stdout).ReadString('\n')
	stdout.Close()
	if err := cmd.Wait(); err != nil || first != "a.txt:1:hit 0\n" {
		t.Errorf("with a closed pipe: read %q, and rts ended with %v", first, err)
	}
}

func TestSetupWritesEachHostsFile(t *testing.T) {
	w := rtstest.New(t, nil)
	bridge := rtstest.Bin(t, "rts-mcp")
	for _, test := range []struct{ args, file, want string }{
		{"claude", w.Home + "/.claude.json", bridge},
		{"codex", w.Home + "/.codex/config.toml", bridge},
		{"cursor", w.Home + "/.cursor/mcp.json", bridge},
		{"gemini", w.Home + "/.gemini/settings.json", bridge},
		{"vscode --project", w.Root + "/.vscode/mcp.json", `"rts-mcp"`},
	} {
		args := strings.Fields("setup " + test.args)
		printed, _, _ := w.Output(w.Command("rts", append(args, "--print")...))
		if _, err := os.Stat(test.file); err == nil {
			t.Errorf("--print wrote %s", test.file)
		}
		_, stderr, status := w.Output(w.Command("rts", args...))
		if written, _ := os.ReadFile(test.file); status != 0 || string(written) != printed || !strings.Contains(printed, test.want) {
			t.Errorf("rts setup %s: status %d %s\nwrote:\n%s\nprinted:\n%s", test.args, status, stderr, written, printed)
		}
	}
}
