package fuzz

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/rtstest"
	"rts/protocol"
)

// expectOneOf fails unless reply has one of the outcomes; "" is success.
func expectOneOf(t *rapid.T, reply protocol.Reply, allowed ...protocol.Code) {
	t.Helper()
	if got := rtstest.Outcome(reply); !slices.Contains(allowed, got) {
		t.Fatalf("got %q (%v), want one of %q", got, reply.Err, allowed)
	}
}

// expectServing fails unless the daemon still finds what programs() holds.
func expectServing(t *rapid.T, conn *rtstest.Conn) {
	t.Helper()
	if reply := conn.Ask("Index.Grep", `{"code_pattern":"fmt.Println($$$)","language":"go"}`); !strings.Contains(string(reply.Result), `"a.go"`) {
		t.Fatalf("a good request now gets %s, %v", reply.Result, reply.Err)
	}
}

func joined(pieces []string, least, most int, separator string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), least, most), func(drawn []string) string { return strings.Join(drawn, separator) })
}

// awkward is text with joiners, bidi marks, both normal forms and astral runes.
func awkward(least, most int) *rapid.Generator[string] {
	return joined([]string{"a", "é", "e\u0301", "\u200d", "\u202e", "\u2066", "\ufeff", "\u2028", "😀", "𝒳", "한", "\u1112\u1161\u11ab", "ß", `"`, `\`, "*"}, least, most, "")
}

func TestOnlyThePinnedRootMounts(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, rtstest.Files{"ws/file": "", "../other/file": ""})
	base := filepath.Dir(d.Root)
	d.Symlink(d.Root, "../link")
	d.Symlink(base, "../up")
	conn := d.Dial()
	rapid.Check(t, func(t *rapid.T) {
		root := rapid.SampledFrom([]string{base + "/", base + "/ws/", ""}).Draw(t, "start") +
			joined([]string{"ws", "", ".", "..", "link", "up", "other", "file", "missing", "\x00"}, 0, 3, "/").Draw(t, "rest")
		reply := conn.Ask("Workspace.Mount", toJSON(protocol.MountParams{Root: root}))
		resolved, _ := filepath.EvalSymlinks(root)
		switch {
		case slices.Contains(strings.Split(root, "/"), ".."):
			expectOneOf(t, reply, protocol.PathTraversal)
		case !filepath.IsAbs(root):
			expectOneOf(t, reply, protocol.InvalidWorkspacePath)
		case resolved != d.Root:
			expectOneOf(t, reply, protocol.InvalidWorkspacePath, protocol.MountHasSymlink, protocol.WorkspaceMismatch)
		case filepath.Base(filepath.Clean(root)) == "link":
			expectOneOf(t, reply, protocol.MountHasSymlink)
		default:
			expectOneOf(t, reply, "")
		}
	})
}

func regexBombs() *rapid.Generator[string] {
	return joined([]string{
		`[ab]*a[ab]{900}c`, `\pL{999}`, `(a*)*`, `(a|aa)+`, `(?:[ab]{30}){30}`, `(?i)[\x{0}-\x{10ffff}]{500}`, `(.*){99}`, `\b\B`, `((((a{9}){9}){9}){9})`, `|`, `(`,
	}, 1, 12, "")
}

// noise is a and b in no short order, on which a DFA keeps meeting new states.
func noise(size int) string {
	text, state := make([]byte, size), uint32(1)
	for i := range text {
		state = state*1664525 + 1013904223
		text[i] = 'a' + byte(state>>31)
	}
	return string(text) + "c\n"
}

func TestRegexBombsAreRefusedOrStopped(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, programs())
	d.Write("noise.txt", noise(1<<20))
	conn := d.Dial()
	rapid.Check(t, func(t *rapid.T) {
		params := protocol.GrepParams{Text: regexBombs().Draw(t, "regex"), Regex: true, Multiline: rapid.Bool().Draw(t, "multiline")}
		conn.Send(rtstest.Request("1", "Index.Grep", toJSON(params), `"deadline_ms":20`))
		expectOneOf(t, conn.Receive(), "", protocol.InvalidParams, protocol.RegexTooComplex, protocol.DeadlineExceeded)
		expectServing(t, conn)
	})
}

func structuralBombs() *rapid.Generator[protocol.GrepParams] {
	return rapid.Custom(func(t *rapid.T) protocol.GrepParams {
		params := protocol.GrepParams{Scope: protocol.Scope{Language: []string{"go"}}}
		piece := rapid.SampledFrom([]string{"(_)?+", "(block ((_)?)+ @x)", "[", "(", "(_ ", "(_)* @a ", "f($$$, ", "$A + "}).Draw(t, "piece")
		source := strings.Repeat(piece, rapid.SampledFrom([]int{1, 30, 6000, 40000}).Draw(t, "times"))
		if strings.Contains(piece, "$") {
			params.CodePattern = source + "$B"
		} else {
			params.StructuralQuery = source
		}
		return params
	})
}

func TestStructuralBombsAreRefusedOrStopped(t *testing.T) {
	t.Parallel()
	conn := rtstest.Start(t, programs()).Dial()
	rapid.Check(t, func(t *rapid.T) {
		conn.Send(rtstest.Request("1", "Index.Grep", toJSON(structuralBombs().Draw(t, "bomb")), `"deadline_ms":50`))
		expectOneOf(t, conn.Receive(), "", protocol.StructuralQueryInvalid, protocol.StructuralQueryTooLarge, protocol.StructuralQueryTimeout, protocol.DeadlineExceeded)
		expectServing(t, conn)
	})
}

func TestCancelIDMeansTheSameOnBothSides(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, rtstest.Files{"noise.txt": noise(4 << 20)})
	conn := d.Dial()
	const slow = `{"text":"[ab]*a[ab]{900}c","regex":true}`
	rapid.Check(t, func(t *rapid.T) {
		id := awkward(0, 3).Draw(t, "id") + rapid.StringN(0, 2, -1).Draw(t, "more")
		id += strings.Repeat("x", max(0, rapid.SampledFrom([]int{0, 0, 256, 257}).Draw(t, "length")-len(id)))
		member := `"cancel_id":` + toJSON(id)
		conn.Send(rtstest.Request("1", "Index.Grep", slow, member), rtstest.Request("2", "Daemon.Cancel", "{"+member+"}", ""))
		for range 2 {
			switch reply := conn.Receive(); {
			case id == "" || len(id) > 256:
				expectOneOf(t, reply, protocol.InvalidParams)
			case string(reply.ID) == "1":
				expectOneOf(t, reply, protocol.Cancelled)
			case string(reply.Result) != `{"cancelled":true}`:
				t.Fatalf("the cancel gets %s, %v", reply.Result, reply.Err)
			}
		}
	})
}

func TestUnicodeIsFoundByteForByte(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, nil)
	rapid.Check(t, func(t *rapid.T) {
		name, lines := "f"+awkward(0, 4).Draw(t, "name"), rapid.SliceOfN(awkward(1, 5), 1, 8).Draw(t, "lines")
		needle := awkward(1, 2).Draw(t, "needle")
		d.Write(name, "first\n"+strings.Join(lines, "\n"))
		defer d.Remove(name)

		var got, want []string
		for i, line := range lines {
			if at := strings.Index(line, needle); at >= 0 {
				want = append(want, fmt.Sprint(name, i+2, at+1, line))
			}
		}
		result, err := rtstest.Try(d, protocol.Grep, protocol.GrepParams{Text: needle, Scope: protocol.Scope{Paths: []string{name}}})
		for _, m := range result.Matches {
			got = append(got, fmt.Sprint(m.File, m.Line, m.Column, m.Text))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}

func TestEveryBoundInTheMethodTableHoldsFromBothSides(t *testing.T) {
	t.Parallel()
	conn := rtstest.Start(t, nil).Dial()
	rapid.Check(t, func(t *rapid.T) {
		filler := awkward(0, 8).Draw(t, "filler")
		for _, spec := range protocol.Methods() {
			for _, f := range spec.Params() {
				if f.Max == 0 || f.Enum != nil {
					continue
				}
				size := rapid.SampledFrom([]int{f.Min - 1, f.Min, f.Max, f.Max + 1}).Draw(t, f.Name)
				value := fmt.Sprint(size)
				if f.JSONType() != "integer" {
					size = max(size, 0)
					text := strings.ToValidUTF8(filler[:min(size, len(filler))], "")
					value = toJSON(text + strings.Repeat("x", size-len(text)))
				}
				// The member alone may be refused for what it lacks, but not for its size.
				required := ""
				if f.Optional && spec == protocol.FindReferences.Spec {
					required = `"name":"a",`
				}
				reply := conn.Ask(spec.Name, fmt.Sprintf(`{%s%q:%s}`, required, f.Name, value))
				refused := rtstest.Outcome(reply) == f.Code && strings.HasPrefix(reply.Err.Message, f.Name+" must be")
				if refused != (size < f.Min || size > f.Max) || rtstest.Outcome(reply) == protocol.InternalError {
					t.Fatalf("%s with %s at %d: %v", spec.Name, f.Name, size, reply.Err)
				}
			}
		}
	})
}

func TestManyConnectionsEachGetTheirOwnAnswers(t *testing.T) {
	t.Parallel()
	files := rtstest.Files{}
	for i := range 64 {
		files[fmt.Sprint(i)] = fmt.Sprintf("<%d>\n", i)
	}
	d := rtstest.Start(t, files)
	rapid.Check(t, func(rt *rapid.T) {
		var clients sync.WaitGroup
		for i, requests := range rapid.SliceOfN(rapid.IntRange(-4, protocol.MaxInFlight), 8, 64).Draw(rt, "requests") {
			conn := d.Dial()
			for id := range max(requests, -requests) {
				conn.Send(rtstest.Request(fmt.Sprint((i+id)%64), "Index.Grep", fmt.Sprintf(`{"text":"<%d>"}`, (i+id)%64), ""))
			}
			clients.Go(func() {
				defer conn.Close() // without reading, if requests is negative
				for range requests {
					var reply struct {
						ID     int
						Result protocol.GrepResult
					}
					line, err := conn.Line()
					if err != nil || json.Unmarshal(line, &reply) != nil || len(reply.Result.Matches) != 1 || reply.Result.Matches[0].File != fmt.Sprint(reply.ID) {
						rt.Errorf("got %s, %v", line, err)
						return
					}
				}
			})
		}
		clients.Wait()
	})
}
