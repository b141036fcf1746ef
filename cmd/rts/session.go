package main

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"rts/client"
	"rts/internal/lang"
	"rts/protocol"
)

// A session is what all commands share: the global flags and, once open, the
// daemon and the user's place in its workspace.
type session struct {
	workspace string
	color     colorChoice
	json      bool

	place  place
	client *client.Client
}

// open chooses the workspace, with regard to the first of the path arguments.
func (s *session) open(paths ...string) (err error) {
	if s.place, err = locate(s.workspace, paths); err == nil {
		s.client = client.New(client.Options{Root: s.place.root})
	}
	return err
}

func (s *session) style() protocol.Style {
	return protocol.Style{Color: s.color.enabled(), Path: s.place.show}
}

func call[P, R any](s *session, method protocol.Method[P, R], params P) (R, error) {
	return client.Call(context.Background(), s.client, method, params)
}

// show prints a result's text form or JSON, and its notes on standard error.
func show[P, R any](s *session, method protocol.Method[P, R], params *P, result *R, found bool) (err error) {
	var out []byte
	if s.json {
		if out, err = method.AppendResult(nil, params, *result); err != nil {
			return err
		}
		out = append(appendSafeJSON(nil, out), '\n')
	} else {
		out = method.AppendBody(nil, s.style(), params, result)
	}
	if _, err := os.Stdout.Write(out); err != nil {
		return err
	}
	paging := protocol.PagingOf(result)
	if !s.json {
		printNotes(paging, found)
		if paging.NextCursor != "" {
			warn("there are more; raise --limit to see them")
		}
	}
	if !found {
		return errNotFound
	}
	return nil
}

// printNotes prints what a result leaves out. The gaps that every search has,
// such as binary files, are worth a line only when nothing was found.
func printNotes(paging *protocol.Paging, found bool) {
	if found {
		for _, usual := range []string{"binary", "denied", "masked"} {
			delete(paging.Skipped, usual)
		}
	}
	for _, note := range paging.Notes() {
		warn(inFlagTerms(note))
	}
}

// inFlagTerms replaces the params that the daemon's sentences name by the flags
// that set them. A sentence also holds the user's names and paths, which may be
// spelt like a param. So what is quoted stays, and a param is known only by the
// words around it or by opening a clause.
func inFlagTerms(sentence string) string {
	params := strings.NewReplacer("code_pattern", "--code", "structural_query", "--query", "within_symbol", "--within", "token_budget", "--budget")
	phrases := strings.NewReplacer(
		"set regex and multiline", "add -U",
		"search for it as a literal", "add -F",
		"use globs", "use -g",
		"Set regex", "Drop -F",
		"Unset regex", "Add -F",
		"Unset word", "Drop -w",
		"Set case_insensitive", "Add -i",
		"code_pattern or structural_query", "--code or --query",
		"structural_query or code_pattern", "--query or --code",
		"use code_pattern", "use --code",
		"Check within_symbol with find_symbol", "Check --within with `rts find`",
		"aise token_budget", "aise --budget",
		"with limit, token_budget", "with --limit, --budget",
		"with find_symbol's query", "with `rts find -z`",
		"use find_symbol", "use `rts find`",
		"with find_files", "with `rts files`",
	)
	quotedOrSubject := regexp.MustCompile(`"(\\.|[^"\\])*"|(^|[.;] )[a-z]+_[a-z]+[ :]`)
	var b strings.Builder
	done := 0
	for _, at := range quotedOrSubject.FindAllStringIndex(sentence, -1) {
		found := sentence[at[0]:at[1]]
		if found[0] != '"' {
			found = params.Replace(found)
		}
		b.WriteString(phrases.Replace(sentence[done:at[0]]) + found)
		done = at[1]
	}
	return b.String() + phrases.Replace(sentence[done:])
}

// scopeFlags adds the flags that narrow a search to some files.
func scopeFlags(cmd *cobra.Command, scope *protocol.Scope) {
	cmd.Flags().StringArrayVarP(&scope.Globs, "glob", "g", nil, "only paths that match `GLOB`; a leading ! excludes")
	cmd.Flags().StringSliceVarP(&scope.Language, "type", "t", nil, "only files in `LANGUAGE`, such as go or py")
	complete(cmd, "type", func() (names []string) {
		for _, id := range lang.All() {
			names = append(names, id.String())
		}
		return names
	})
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// A colorChoice is the value of --color.
type colorChoice string

func (c *colorChoice) Type() string   { return "WHEN" }
func (c *colorChoice) String() string { return string(*c) }

func (c *colorChoice) Set(value string) error {
	if value != "auto" && value != "always" && value != "ansi" && value != "never" {
		return errors.New("choose auto, always or never")
	}
	*c = colorChoice(value)
	return nil
}

func (c *colorChoice) enabled() bool {
	if *c == "" || *c == "auto" {
		return isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return *c != "never"
}
