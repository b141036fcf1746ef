package grep_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"rts/internal/rtstest"
	"rts/protocol"
)

func TestStructuralCases(t *testing.T) { rtstest.Run(t, "testdata/structural/*.txtar") }

// The library never finishes compiling the first, nor running the second.
const (
	compileBomb = "(_)?+"
	runBomb     = "(block ((_)?)+ @x)"
	bombTarget  = "package a\nfunc f() { g(); }\n"
)

func queryIn(language, query string) protocol.GrepParams {
	return protocol.GrepParams{StructuralQuery: query, Scope: protocol.Scope{Language: []string{language}}}
}

func patternIn(language, pattern string) protocol.GrepParams {
	return protocol.GrepParams{CodePattern: pattern, Scope: protocol.Scope{Language: []string{language}}}
}

func queryRequest(id, query, path, members string) string {
	return rtstest.Request(id, "Index.Grep", fmt.Sprintf(`{"language":"go","structural_query":%q,"paths":[%q]}`, query, path), members)
}

// busyWorkers counts the daemon's children that are running or ready to.
func busyWorkers(t *testing.T, d *rtstest.Daemon) (n int) {
	if runtime.GOOS != "linux" {
		t.Skip("this needs /proc")
	}
	processes, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, process := range processes {
		if stat, _ := os.ReadFile(process); !strings.Contains(string(stat), fmt.Sprintf(") S %d ", d.PID)) &&
			!strings.Contains(string(stat), fmt.Sprintf(") R %d ", d.PID)) {
			continue
		}
		threads, _ := filepath.Glob(filepath.Dir(process) + "/task/*/stat")
		for _, thread := range threads {
			if stat, _ := os.ReadFile(thread); strings.Contains(string(stat), ") R ") {
				n++
				break
			}
		}
	}
	return n
}

func TestHangsEndWithTheBudget(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, rtstest.Files{"b.go": bombTarget, "dir/a.go": "package a\n", "dir/b.go": bombTarget})
	d.WaitReady()
	compiling, running, partial := d.Dial(), d.Dial(), d.Dial()
	compiling.Send(queryRequest("1", compileBomb, "b.go", ""))
	running.Send(queryRequest("1", runBomb, "b.go", ""))
	partial.Send(queryRequest("1", "(package_clause) "+runBomb, "dir", ""))

	// Meanwhile other clients are served, and an edit is parsed.
	d.Write("c.go", "package a\nfunc added() { h(1) }\n")
	if r := rtstest.Call(d, protocol.Grep, patternIn("go", "h($A)")); len(r.Matches) != 1 || r.Matches[0].Symbol != "added" {
		t.Errorf("beside the bombs: %+v", r)
	}
	for _, conn := range []*rtstest.Conn{compiling, running} {
		if reply := conn.Receive(); rtstest.Outcome(reply) != protocol.StructuralQueryTimeout {
			t.Errorf("got %+v", reply)
		}
	}
	// On a fast machine it is the memory cap that the last one meets first.
	if reply := partial.Receive(); reply.Err == nil {
		if result := string(reply.Result); !strings.Contains(result, `"file":"dir/a.go"`) || !strings.Contains(result, `"next_cursor"`) {
			t.Errorf("with a file finished: %s", result)
		}
	} else if !strings.Contains(reply.Err.Message, "memory") {
		t.Errorf("with a file finished: %v", reply.Err)
	}
	rtstest.Await(t, "the end of the runaway workers", func() bool { return busyWorkers(t, d) == 0 })
}

func TestCancelKillsAStructuralSearch(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, rtstest.Files{"b.go": bombTarget})
	d.WaitReady()
	conn := d.Dial()
	for _, bomb := range []string{compileBomb, runBomb} {
		conn.Send(queryRequest("1", bomb, "b.go", `"cancel_id":"bomb"`))
		rtstest.Await(t, "a cancel that finds its target", func() bool {
			return busyWorkers(t, d) > 0 && rtstest.Call(d, protocol.Cancel, protocol.CancelParams{CancelID: "bomb"}).Cancelled
		})
		if got := rtstest.Outcome(conn.Receive()); got != protocol.Cancelled {
			t.Errorf("%s: %s", bomb, got)
		}
		conn.Send(queryRequest("2", bomb, "b.go", `"deadline_ms":100`))
		if got := rtstest.Outcome(conn.Receive()); got != protocol.DeadlineExceeded {
			t.Errorf("%s: %s", bomb, got)
		}
		rtstest.Await(t, "the end of the runaway worker", func() bool { return busyWorkers(t, d) == 0 })
	}
}

func TestOversizedQueriesAreRefused(t *testing.T) {
	t.Parallel()
	conn := rtstest.Start(t, rtstest.Files{"b.go": bombTarget}).Dial()
	for query, want := range map[string]protocol.Code{
		strings.Repeat("[", 40_000):                              protocol.StructuralQueryInvalid,
		strings.Repeat("a:", 30_000):                             protocol.StructuralQueryInvalid,
		strings.Repeat("[", 64<<10+1):                            protocol.StructuralQueryTooLarge,
		"((_) @x" + strings.Repeat(`(#match? @x "a")`, 33) + ")": protocol.RegexTooComplex,
	} {
		conn.Send(queryRequest("1", query, "b.go", ""))
		if got := rtstest.Outcome(conn.Receive()); got != want {
			t.Errorf("%.10s: %s, want %s", query, got, want)
		}
	}
}

func TestAFileThatCrashesTheParserIsSkipped(t *testing.T) {
	t.Parallel()
	name := strings.Repeat("A", 256)
	d := rtstest.Start(t, rtstest.Files{
		"bad.md": strings.Repeat(">", 256) + " beacon\n", "good.md": "beacon\n",
		"bad.rb": "beacon(<<" + name + ")\nx\n" + name + "\n", "good.rb": "beacon\n",
	})
	d.WaitReady()
	for language, query := range map[string]string{"markdown": "(paragraph)", "ruby": "(identifier)"} {
		r := rtstest.Call(d, protocol.Grep, queryIn(language, query))
		if len(r.Matches) != 1 || r.Skipped["unreadable"] != 1 || len(r.Hints) != 1 || !strings.Contains(r.Hints[0], `"bad.`) {
			t.Errorf("%s: %+v", language, r)
		}
	}
	if r := rtstest.Call(d, protocol.Grep, protocol.GrepParams{Text: "beacon"}); len(r.Matches) != 4 {
		t.Errorf("as text: %+v", r)
	}
}

func TestLargeThingsAreCutAndMarked(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, rtstest.Files{
		"a.py":     "f(" + strings.Repeat("1,", 64) + ")\nf(" + strings.Repeat("1,", 65) + ")\nf('" + strings.Repeat("é", 5000) + "')\n",
		"huge.py":  strings.Repeat("# padding\n", 420_000) + "f(1)\n",
		"other.py": strings.Repeat("# padding\n", 420_000),
	})
	r := rtstest.Call(d, protocol.Grep, patternIn("python", "f($$$ARGS)"))
	if len(r.Matches) != 3 || r.Skipped["too_large"] != 1 {
		t.Fatalf("%d matches, skipped %v", len(r.Matches), r.Skipped)
	}
	for i, m := range r.Matches[:2] {
		if n := len(m.Captures["ARGS"]); n != 64 || m.CapturesCut != (i == 1) {
			t.Errorf("line %d: %d captures, cut %v", m.Line, n, m.CapturesCut)
		}
	}
	if c := r.Matches[2].Captures["ARGS"][0]; len(c.Text) != 8<<10-1 || !c.Cut || !utf8.ValidString(c.Text) {
		t.Errorf("a capture of %d bytes, cut %v", len(c.Text), c.Cut)
	}
}

func TestManyHolesDoNotBacktrackForEver(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, rtstest.Files{"a.py": "f(x, " + strings.Repeat("1, ", 2000) + ")\n"})
	if r := rtstest.Call(d, protocol.Grep, patternIn("python", "f("+strings.Repeat("$$$, 1, ", 20)+"$$$, x)")); len(r.Matches) != 0 || r.Truncated {
		t.Errorf("got %+v", r)
	}
}
