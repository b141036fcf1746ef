package rtstest

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"rts/protocol"
)

var update = flag.Bool("update", false, "rewrite expected output instead of comparing with it")

// Updating reports whether the tests run with -update.
func Updating() bool { return *update }

// Run runs each txtar file that matches glob as a parallel subtest, with a
// daemon of its own. The sections of a file take effect in order:
//
//	-- dir/a.go --                       write the file
//	-- a.txt quoted --                   write it from Go string literals, one a line
//	-- > Index.Grep {"text":"x"} --      expect the text form of the reply
//	-- > json Index.Grep {"text":"x"} -- expect the result as indented JSON
//	-- > rts grep x --                   expect a command's output, and its status unless 0
//	-- > git add -f a.go --              run git
//	-- > remove PATH --, -- > rename FROM TO --, -- > symlink TARGET PATH --
//	-- > restart --                      stop the daemon; the next request starts one
//	-- > ready --                        wait for the index
//
// Every Index request is asked twice, at once and when the index is ready, and
// must get the same answer. Requests share one connection, so buffers apply. An
// error reads "error CODE: message". In names and in expected text, $ROOT is the
// root and $CURSOR the latest next_cursor; a path may start with $HOME.
//
// With -update, the expected text is rewritten.
func Run(t *testing.T, glob string) {
	t.Helper()
	paths, err := filepath.Glob(glob)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases match %s (%v)", glob, err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			runCase(t, path)
		})
	}
}

func runCase(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	s := &script{Workspace: New(t, nil)}
	for i := range archive.Files {
		section := &archive.Files[i]
		name := strings.NewReplacer("$ROOT", s.Root, "$HOME", s.Home, "$CURSOR", s.cursor).Replace(section.Name)
		step, ok := strings.CutPrefix(name, "> ")
		if !ok {
			s.writeSection(name, string(section.Data))
			continue
		}
		got := []byte(s.step(step))
		if Updating() {
			section.Data = got
		} else if !bytes.Equal(got, section.Data) {
			t.Errorf("%s: %s\n%s", path, section.Name, diff.Diff("want", section.Data, "got", got))
		}
	}
	if Updating() {
		s.must(os.WriteFile(path, txtar.Format(archive), 0o644))
	}
}

// A script is the state of one case.
type script struct {
	*Workspace
	daemon *Daemon // nil until a step needs it
	conn   *Conn
	cursor string
}

func (s *script) started() *Daemon {
	if s.daemon == nil {
		s.daemon = s.Start()
		s.conn = s.daemon.Dial()
	}
	return s.daemon
}

func (s *script) writeSection(name, text string) {
	if path, ok := strings.CutSuffix(name, " quoted"); ok {
		var all strings.Builder
		for line := range strings.Lines(text) {
			part, err := strconv.Unquote(strings.TrimSpace(line))
			s.must(err)
			all.WriteString(part)
		}
		name, text = path, all.String()
	}
	s.Write(name, text)
}

// step takes one step and returns its output.
func (s *script) step(step string) string {
	verb, rest, _ := strings.Cut(step, " ")
	switch args := strings.Fields(rest); {
	case strings.Contains(verb, "."):
		return s.request(step, false)
	case verb == "json":
		return s.request(rest, true)
	case verb == "rts":
		s.started()
		stdout, stderr, status := s.Output(s.Command("sh", "-c", step))
		if status != 0 {
			stderr += fmt.Sprintf("exit status %d\n", status)
		}
		return s.generalize(stdout + stderr)
	case verb == "git":
		s.Git(args...)
	case verb == "remove" && len(args) == 1:
		s.Remove(args[0])
	case verb == "rename" && len(args) == 2:
		s.Rename(args[0], args[1])
	case verb == "symlink" && len(args) == 2:
		s.Symlink(args[0], args[1])
	case step == "restart":
		s.started().Stop()
		s.daemon = nil
	case step == "ready":
		s.started().WaitReady()
	default:
		s.t.Fatalf("unknown step %q", step)
	}
	return ""
}

func (s *script) request(request string, asJSON bool) string {
	method, params, _ := strings.Cut(request, " ")
	daemon := s.started()
	early := s.ask(method, params, asJSON)
	if !strings.HasPrefix(method, "Index.") {
		return early
	}
	daemon.WaitReady()
	indexed := s.ask(method, params, asJSON)
	if early != indexed {
		s.t.Errorf("%s\n%s", request, diff.Diff("at once", []byte(early), "indexed", []byte(indexed)))
	}
	return indexed
}

func (s *script) ask(method, params string, asJSON bool) string {
	reply := s.conn.Ask(method, params)
	if reply.Err != nil {
		return s.generalize(fmt.Sprintf("error %s: %s", reply.Err.Code, reply.Err.Message))
	}
	var paging protocol.Paging
	s.must(json.Unmarshal(reply.Result, &paging))
	if paging.NextCursor != "" {
		s.cursor = paging.NextCursor
	}
	forms := []textForm{
		formOf(protocol.Status), formOf(protocol.Grep), formOf(protocol.FindSymbol), formOf(protocol.FindReferences),
		formOf(protocol.Read), formOf(protocol.Outline), formOf(protocol.FindFiles),
	}
	if i := slices.IndexFunc(forms, func(f textForm) bool { return f.method == method }); i >= 0 && !asJSON {
		text, err := forms[i].render([]byte(params), reply.Result)
		s.must(err)
		return s.generalize(text)
	}
	var indented bytes.Buffer
	s.must(json.Indent(&indented, reply.Result, "", "  "))
	return s.generalize(indented.String())
}

// generalize takes out of text what differs from run to run.
func (s *script) generalize(text string) string {
	if s.cursor != "" {
		text = strings.ReplaceAll(text, s.cursor, "$CURSOR")
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return strings.NewReplacer(s.Root, "$ROOT", s.Home, "$HOME").Replace(text)
}

type textForm struct {
	method string
	render func(params, result []byte) (string, error)
}

func formOf[P, R any](method protocol.Method[P, R]) textForm {
	return textForm{method.Name, func(rawParams, rawResult []byte) (string, error) {
		params, err := method.Decode(rawParams)
		if err != nil {
			return "", err
		}
		var result R
		if err := json.Unmarshal(rawResult, &result); err != nil {
			return "", err
		}
		return method.Text(&params, &result), nil
	}}
}
