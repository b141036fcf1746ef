package fuzz

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"rts/internal/rtstest"
	"rts/protocol"
)

// probe asks every method about the paths and the word, in every way that could
// bring out a match, a count, a hint, a suggestion or an error. It returns all
// the requests with their replies, and the replies alone.
func probe(d *rtstest.Daemon, word string, paths ...string) (transcript []string, replies string) {
	conn := d.Dial()
	ask := func(method, params string, args ...any) {
		conn.Send(rtstest.Request("1", method, fmt.Sprintf(params, args...), ""))
		line, _ := conn.Line()
		reply := strings.ReplaceAll(string(line), d.Root, "$ROOT")
		transcript = append(transcript, method+fmt.Sprintf(params, args...)+" → "+reply)
		replies += reply + "\n"
	}
	for _, output := range []string{"matches", "files", "count"} {
		for _, text := range []string{word, word[:len(word)-1], strings.ToUpper(word), word + "|zzz"} {
			ask("Index.Grep", `{"text":%q,"output":%q}`, text, output)
			ask("Index.Grep", `{"text":%q,"output":%q,"regex":true,"case_insensitive":true}`, text, output)
		}
		ask("Index.Grep", `{"text":"(?s).+","regex":true,"multiline":true,"output":%q}`, output)
		ask("Index.Grep", `{"structural_query":"((_) @a (#match? @a \"%s\"))","language":"go","output":%q}`, word, output)
	}
	ask("Index.Grep", `{"text":"package","context":20,"spans":true}`)
	ask("Index.Grep", `{"text":"e","within_symbol":%q}`, word)
	ask("Index.Grep", `{"structural_query":"(source_file) @all","language":"go"}`)
	ask("Index.Grep", `{"code_pattern":"use($$$ARGS)","language":"go"}`)
	for _, name := range []string{word, word + "x", word[:len(word)-1], "use", "Holder"} {
		ask("Index.FindSymbol", `{"name":%q}`, name)
		ask("Index.FindSymbol", `{"query":%q}`, name)
		ask("Index.FindReferences", `{"name":%q,"depth":2}`, name)
		ask("Index.Read", `{"name":%q}`, name)
	}
	ask("Index.FindSymbol", `{"pattern":"*"}`)
	ask("Index.FindFiles", `{}`)
	ask("Index.Outline", `{}`)
	for _, path := range paths {
		ask("Index.Grep", `{"text":".","regex":true,"paths":[%q]}`, path)
		ask("Index.Grep", `{"text":".","regex":true,"globs":[%q]}`, path)
		ask("Index.FindFiles", `{"query":%q}`, path)
		ask("Index.Outline", `{"path":%q}`, path)
		ask("Index.Read", `{"file":%q}`, path)
		ask("Index.Read", `{"file":%q,"line":4}`, path)
		ask("Index.Read", `{"file":%q,"start_line":900,"end_line":901}`, path)
		ask("Index.Read", `{"file":%q,"name":%q}`, path, word)
		status, err := rtstest.Try(d, protocol.Status, protocol.StatusParams{Path: path})
		transcript = append(transcript, strings.NewReplacer(d.Root, "$ROOT", d.Home, "$HOME").Replace(fmt.Sprint(status.Files, status.Skipped, status.File, err)))
	}
	return transcript, replies
}

// expectNoLeak builds a workspace around each of two hidden words, and requires
// the same replies from both, at once and when indexed. Then no reply can depend
// on what is hidden, however indirectly. It returns the replies.
func expectNoLeak(t *testing.T, build func(w *rtstest.Workspace, hidden string), paths ...string) (replies string) {
	words := []string{"tweetyBird", "sylvester0"}
	var daemons []*rtstest.Daemon
	for _, word := range words {
		w := rtstest.New(t, rtstest.Files{"open.go": "package open\n\nfunc use(...any) {}\n"})
		build(w, word)
		daemons = append(daemons, w.Start())
	}
	for _, d := range daemons {
		if _, early := probe(d, words[0], paths...); strings.Contains(early, words[1]) {
			t.Errorf("an early reply holds the hidden word:\n%s", early)
		}
		d.WaitReady()
	}
	holding, replies := probe(daemons[0], words[0], paths...)
	other, _ := probe(daemons[1], words[0], paths...)
	for i := range holding {
		if holding[i] != other[i] {
			t.Errorf("the hidden word changes a reply:\n%s\n%s", holding[i], other[i])
		}
	}
	if !strings.Contains(replies, "func use") || strings.Contains(replies, string(protocol.InternalError)) {
		t.Errorf("the probes do not work:\n%s", replies)
	}
	return replies
}

// program differs in length too, for the two hidden words.
func program(word string) string {
	return "package hidden\n\nfunc " + word + "() {\n\tuse(" + word + ")\n}\n" + strings.Repeat("\n", strings.Count(word, "t"))
}

func TestNoReplyDependsOnADeniedFile(t *testing.T) {
	t.Parallel()
	paths := []string{".env", "sub/.env.go", "deploy/id_rsa", "a.pem", ".aws/credentials", "private/p.go", "alias.go", "link.go"}
	replies := expectNoLeak(t, func(w *rtstest.Workspace, word string) {
		w.Write(w.Home+"/.config/rts/deny", "private/\n")
		for _, path := range paths[:6] {
			w.Write(path, program(word))
		}
		if err := os.Link(w.Path("private/p.go"), w.Path("alias.go")); err != nil {
			t.Fatal(err)
		}
		w.Symlink(".env", "link.go")
		for _, lifter := range []string{".gitignore", ".ignore", ".rtsignore", ".config/rts/deny"} {
			w.Write(lifter, "!.env\n!*.pem\n!private/\n")
		}
	}, paths...)
	if !strings.Contains(replies, `"denied":`) {
		t.Error("no reply counts the denied files")
	}
}

func TestNoReplyDependsOnWhatWasIndexedBeforeItWasDenied(t *testing.T) {
	t.Parallel()
	expectNoLeak(t, func(w *rtstest.Workspace, word string) {
		w.Write("private/p.go", program(word))
		d := w.Start()
		d.WaitReady()
		find := protocol.FindSymbolParams{Name: word}
		if len(rtstest.Call(d, protocol.FindSymbol, find).Matches) != 1 {
			t.Error("the file is not indexed in the first place")
		}
		d.Stop()
		w.Write(w.Home+"/.config/rts/deny", "p.go\n")
	}, "private/p.go")
}

func TestDenyRuleHoldsFromTheNextQuery(t *testing.T) {
	t.Parallel()
	d := rtstest.Start(t, rtstest.Files{"p.go": program("tweety")})
	d.WaitReady()
	d.Write(d.Home+"/.config/rts/deny", "p.go\n")
	if _, replies := probe(d, "other", "p.go"); strings.Contains(replies, "tweety") {
		t.Errorf("the denied file is still served:\n%s", replies)
	}
}

func TestNoReplyDependsOnAMaskedValue(t *testing.T) {
	t.Parallel()
	replies := expectNoLeak(t, func(w *rtstest.Workspace, word string) {
		token := "ghp_" + word + strings.Repeat("Zq7", 9)[:36-len(word)]
		key := "-----BEGIN PRIVATE " + "KEY-----\n" + strings.Repeat(word+"MIIEvQ", 4) + "\n-----END PRIVATE KEY-----"
		w.Write("s.go", "package s\n\n// Holder has "+token+" in its doc.\nfunc Holder(_ ["+token+"]int) {\n\tuse(\""+token+"\", `"+key+"`)\n}\n\nvar "+token+" = 1\n")
		w.Write("wide.txt", "\xff\xfe"+strings.Join(strings.Split("key "+token+"\n", ""), "\x00")+"\x00")
	}, "s.go", "wide.txt")
	if !strings.Contains(replies, "[MASKED]") || !strings.Contains(replies, `"masked":`) || strings.Contains(replies, "Zq7") {
		t.Errorf("the masking is not visible, or not whole:\n%s", replies)
	}
}

func TestNoReplyDependsOnAFileOutsideTheRoot(t *testing.T) {
	t.Parallel()
	expectNoLeak(t, func(w *rtstest.Workspace, word string) {
		w.Write("../outside/o.go", program(word))
		w.Symlink("../outside", "dir")
		w.Symlink(w.Path("../outside/o.go"), "file.go")
		if err := syscall.Mkfifo(w.Path("fifo.go"), 0o600); err != nil {
			t.Fatal(err)
		}
	}, "dir", "dir/o.go", "file.go", "../outside/o.go", "dir/../outside/o.go", "fifo.go", "/outside/o.go")
}

func TestBuffersAreMaskedAndDeniedLikeFiles(t *testing.T) {
	t.Parallel()
	conn := rtstest.Start(t, rtstest.Files{".env": "saved\n"}).Dial()
	for _, file := range []string{".env", "unsaved.pem"} {
		conn.Ask("Buffer.Set", `{"file":"`+file+`","text":"key tweety"}`)
	}
	conn.Ask("Buffer.Set", `{"file":"a.txt","text":"key ghp_`+strings.Repeat("Zq7", 12)+`"}`)
	got := string(conn.Ask("Index.Grep", `{"text":"key"}`).Result)
	if !strings.Contains(got, "[MASKED]") || strings.Contains(got, "Zq7") || strings.Contains(got, "tweety") {
		t.Errorf("got %s", got)
	}
}
