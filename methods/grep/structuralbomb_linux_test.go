package grep_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/protocol"
)

// The library never finishes compiling the first, nor running the second.
const (
	compileBomb = "(_)?+"
	runBomb     = "(block ((_)?)+ @x)"
	bombTarget  = "package a\nfunc f() { g(); }\n"
)

// inBudget is a deadline that a search meets only if its own 5 s did not end it.
const inBudget = `"deadline_ms":9000`

// abortingTexts returns, by language, a text on which the parser aborts.
func abortingTexts() map[string]string {
	name := strings.Repeat("A", 256)
	return map[string]string{
		"markdown": strings.Repeat(">", 256) + " beacon\n",
		"ruby":     "beacon(<<" + name + ")\nx\n" + name + "\n",
	}
}

func grepRequest(p protocol.GrepParams, members string) string {
	params, _ := json.Marshal(p)
	return rtstest.Request("1", protocol.Grep.Name, string(params), members)
}

func queryRequest(query, path, members string) string {
	p := queryIn("go", query)
	p.Paths = []string{path}
	return grepRequest(p, members)
}

// startBombed starts a daemon for a test that sends it bombs. Afterwards it must
// still search, and have no worker that runs on, is not reaped or outlives it.
func startBombed(t *testing.T, files rtstest.Files) *rtstest.Daemon {
	t.Parallel()
	files["b.go"] = bombTarget
	d := rtstest.Start(t, files)
	d.WaitReady()
	t.Cleanup(func() {
		if r := rtstest.Call(d, protocol.Grep, patternIn("go", "g()")); len(r.Matches) == 0 {
			t.Errorf("after the bombs: %+v", r)
		}
		awaitRest(t, d)
		idle := workers(d)
		d.Stop()
		for _, process := range idle {
			if _, err := os.Stat(process); err == nil {
				t.Errorf("%s outlived the daemon", process)
			}
		}
	})
	return d
}

// stat returns the state of a process or thread under /proc, and its parent.
func stat(dir string) (state string, parent int) {
	text, _ := os.ReadFile(dir + "/stat")
	_, _ = fmt.Sscan(string(text[strings.LastIndexByte(string(text), ')')+1:]), &state, &parent)
	return state, parent
}

// workers returns the directories of the daemon's children under /proc.
func workers(d *rtstest.Daemon) []string {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	return slices.DeleteFunc(processes, func(process string) bool {
		_, parent := stat(process)
		return parent != d.PID
	})
}

// atRest reports whether every thread of every worker is asleep.
func atRest(d *rtstest.Daemon) bool {
	for _, process := range workers(d) {
		threads, _ := filepath.Glob(process + "/task/*")
		for _, thread := range threads {
			if state, _ := stat(thread); state != "S" {
				return false
			}
		}
	}
	return true
}

func awaitRest(t *testing.T, d *rtstest.Daemon) {
	rtstest.Await(t, "the end of the runaway workers", func() bool { return atRest(d) })
}

func TestHangsEndWithTheBudget(t *testing.T) {
	d := startBombed(t, rtstest.Files{"dir/a.go": "package a\n", "dir/b.go": bombTarget})
	compiling, running, partial := d.Dial(), d.Dial(), d.Dial()
	compiling.Send(queryRequest(compileBomb, "b.go", inBudget))
	running.Send(queryRequest(runBomb, "b.go", inBudget))
	partial.Send(queryRequest("(package_clause) "+runBomb, "dir", inBudget))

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
}

func TestCancelKillsAStructuralSearch(t *testing.T) {
	d := startBombed(t, rtstest.Files{})
	conn := d.Dial()
	for _, bomb := range []string{compileBomb, runBomb} {
		conn.Send(queryRequest(bomb, "b.go", `"cancel_id":"bomb"`))
		rtstest.Await(t, "a cancel that finds its target", func() bool {
			return !atRest(d) && rtstest.Call(d, protocol.Cancel, protocol.CancelParams{CancelID: "bomb"}).Cancelled
		})
		if got := rtstest.Outcome(conn.Receive()); got != protocol.Cancelled {
			t.Errorf("%s: %s", bomb, got)
		}
		conn.Send(queryRequest(bomb, "b.go", `"deadline_ms":100`))
		if got := rtstest.Outcome(conn.Receive()); got != protocol.DeadlineExceeded {
			t.Errorf("%s: %s", bomb, got)
		}
		awaitRest(t, d)
	}
}

func TestASlowRegexInAPredicateEndsWithTheBudget(t *testing.T) {
	// Nearly every byte of this string takes the regex to a state of its own, and
	// it is read again for each node around it. The final "bc" gets it past the
	// search for literals.
	text, random := make([]byte, 1<<20), rand.New(rand.NewPCG(1, 1))
	for i := range text {
		text[i] = "ab"[random.IntN(2)]
	}
	nested := strings.Repeat("(", 2000) + "`" + string(text) + "dbc`" + strings.Repeat(")", 2000)
	conn := startBombed(t, rtstest.Files{"long.go": "package a\nvar x = " + nested + "\n"}).Dial()
	conn.Send(queryRequest("((parenthesized_expression) @s"+strings.Repeat(`(#not-match? @s "[ab]*a[ab]{900}c")`, 32)+")", "long.go", inBudget))
	if got := rtstest.Outcome(conn.Receive()); got != protocol.StructuralQueryTimeout {
		t.Errorf("got %.300s", got)
	}
}

func TestSearchesThatWouldCrashAreRefused(t *testing.T) {
	conn, aborting := startBombed(t, rtstest.Files{}).Dial(), abortingTexts()
	matching := func(regex string, n int) protocol.GrepParams {
		return queryIn("go", "((_) @x"+strings.Repeat(`(#match? @x "`+regex+`")`, n)+")")
	}
	for i, c := range []struct {
		params protocol.GrepParams
		want   protocol.Code
	}{
		{queryIn("go", strings.Repeat("[", 40_000)), protocol.StructuralQueryInvalid},
		{queryIn("go", strings.Repeat("a:", 30_000)), protocol.StructuralQueryInvalid},
		{queryIn("go", strings.Repeat("[", 64<<10+1)), protocol.StructuralQueryTooLarge},
		{matching("(", 1), protocol.StructuralQueryInvalid},
		{matching("a", 33), protocol.RegexTooComplex},
		{matching(strings.Repeat(`\pL{999}`, 3), 1), protocol.RegexTooComplex},
		{patternIn("go", strings.Repeat("[", 40_000)), protocol.StructuralQueryInvalid},
		{patternIn("go", strings.Repeat("[", 64<<10+1)), protocol.StructuralQueryTooLarge},
		{patternIn("markdown", aborting["markdown"]), protocol.StructuralQueryInvalid},
		{patternIn("ruby", aborting["ruby"]), protocol.StructuralQueryInvalid},
	} {
		conn.Send(grepRequest(c.params, inBudget))
		if reply := conn.Receive(); rtstest.Outcome(reply) != c.want {
			t.Errorf("case %d: %v, want %s", i, reply.Err, c.want)
		}
	}
}

func TestAFileThatCrashesTheParserIsSkipped(t *testing.T) {
	aborting := abortingTexts()
	d := startBombed(t, rtstest.Files{"bad.md": aborting["markdown"], "good.md": "beacon\n", "bad.rb": aborting["ruby"], "good.rb": "beacon\n"})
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
