package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"rts/protocol"
)

// rankedResults is how many results of a ranked search are shown unless asked.
const rankedResults = 20

// resultCommand adds what the commands that print one result have in common.
func resultCommand(s *session, cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&s.json, "json", false, "print the daemon's result as JSON")
	return cmd
}

// openScope opens the workspace and narrows scope to the path arguments.
func (s *session) openScope(scope *protocol.Scope, paths []string) error {
	if err := s.open(paths...); err != nil {
		return err
	}
	return s.place.narrow(scope, paths)
}

// callAll follows a search to its end, or gets one page if that has a limit.
// page lies within params, and items picks the list out of a result.
func callAll[P, R, T any](s *session, method protocol.Method[P, R], params *P, page *protocol.Page, items func(*R) *[]T) (R, error) {
	if page.Limit != 0 {
		return call(s, method, *params)
	}
	var all []T
	for page.Limit = protocol.MaxLimit; ; {
		result, err := call(s, method, *params)
		all = append(all, *items(&result)...)
		if page.Cursor = protocol.PagingOf(&result).NextCursor; page.Cursor == "" {
			*items(&result) = all
			return result, err
		}
	}
}

func findCommand(s *session) *cobra.Command {
	var p protocol.FindSymbolParams
	var fuzzy bool
	cmd := resultCommand(s, &cobra.Command{
		Use:   protocol.FindSymbol.Command + " [flags] NAME [PATH...]",
		Short: "Find definitions by name, best first",
		Long: `Finds definitions in the whole workspace, or in the given paths. NAME may be
qualified by its owner, package or module, and may hold the wildcards * and ?.`,
		Example: "  rts find Server.Close\n  rts find 'parse*' --kind function\n  rts find -z httpsrv",
		Args:    arguments(1, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			switch name := args[0]; {
			case fuzzy:
				p.Query = name
			case protocol.HasWildcards(name):
				p.Pattern = name
			default:
				p.Name = name
			}
			if err := s.openScope(&p.Scope, args[1:]); err != nil {
				return err
			}
			result, err := callAll(s, protocol.FindSymbol, &p, &p.Page, func(r *protocol.FindSymbolResult) *[]protocol.Symbol { return &r.Matches })
			if err != nil {
				return err
			}
			return show(s, protocol.FindSymbol, &p, &result, len(result.Matches) > 0)
		},
	})
	cmd.Flags().BoolVarP(&fuzzy, "fuzzy", "z", false, "match NAME loosely")
	cmd.Flags().StringSliceVarP(&p.Kind, "kind", "k", nil, "only definitions of `KIND`, such as function or class")
	cmd.Flags().IntVar(&p.Limit, "limit", rankedResults, "at most `N` results; 0 for all")
	scopeFlags(cmd, &p.Scope)
	complete(cmd, "kind", func() []string {
		fields := protocol.FindSymbol.Params()
		return fields[slices.IndexFunc(fields, func(f protocol.Field) bool { return f.Name == "kind" })].Enum
	})
	return cmd
}

func refsCommand(s *session) *cobra.Command {
	var p protocol.FindReferencesParams
	cmd := resultCommand(s, &cobra.Command{
		Use:   protocol.FindReferences.Command + " [flags] NAME [PATH...]",
		Short: "Find the calls and other uses of a name",
		Long: `Finds the calls, imports and other uses of NAME in the whole workspace, or in the
given paths. Comments and strings do not count.`,
		Example: "  rts refs Server.Close\n  rts refs --calls --depth 3 parseConfig",
		Args:    arguments(1, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			p.Name = args[0]
			if err := s.openScope(&p.Scope, args[1:]); err != nil {
				return err
			}
			result, err := callAll(s, protocol.FindReferences, &p, &p.Page, func(r *protocol.FindReferencesResult) *[]protocol.Reference { return &r.References })
			if err != nil {
				return err
			}
			return show(s, protocol.FindReferences, &p, &result, len(result.References) > 0)
		},
	})
	cmd.Flags().BoolVar(&p.CallsOnly, "calls", false, "only calls")
	cmd.Flags().IntVarP(&p.Depth, "depth", "d", 0, "follow callers of callers, to `N` levels (1 to 4)")
	cmd.Flags().IntVar(&p.Limit, "limit", 0, "at most `N` results")
	scopeFlags(cmd, &p.Scope)
	return cmd
}

func readCommand(s *session) *cobra.Command {
	var p protocol.ReadParams
	cmd := resultCommand(s, &cobra.Command{
		Use:   protocol.Read.Command + " [flags] NAME [FILE] | FILE:LINE | FILE:START-END | FILE",
		Short: "Print a definition or a range of lines",
		Example: `  rts read Server.Close            the definition
  rts read Close net/conn.go       the one in that file
  rts read net/conn.go:120         the definition around that line
  rts read net/conn.go:120-160     those lines`,
		Args: arguments(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := readTarget(s, &p, args); err != nil {
				return err
			}
			result, err := call(s, protocol.Read, p)
			if protocol.CodeOf(err) == protocol.SymbolNotFound {
				miss, advice, _ := strings.Cut(err.Error(), "; ") // the name stays as typed
				warn(miss + "; " + inFlagTerms(advice))
				return errNotFound
			} else if err != nil {
				return err
			}
			return show(s, protocol.Read, &p, &result, len(result.Items) > 0)
		},
	})
	cmd.Flags().IntVar(&p.TokenBudget, "budget", 0, "cut the text at about `N` tokens")
	return cmd
}

// readTarget opens the workspace and sets what to read. A lone argument is a
// file if there is one of that name, and else the name of a definition.
func readTarget(s *session, p *protocol.ReadParams, args []string) (err error) {
	file, lines := args[len(args)-1], ""
	if i := strings.LastIndexByte(file, ':'); i > 0 && i+1 < len(file) && strings.Trim(file[i+1:], "0123456789-") == "" {
		file, lines = file[:i], file[i+1:]
	}
	if err := s.open(file); err != nil {
		return err
	}
	p.File, err = s.place.add(file)
	if len(args) == 2 {
		p.Name = args[0]
	} else if lines == "" && !strings.Contains(file, "/") && (err != nil || !s.place.isFile(p.File)) {
		p.Name, p.File = file, ""
		return nil
	}
	if err != nil || lines == "" {
		return err
	}
	start, end, isRange := strings.Cut(lines, "-")
	var endErr error
	if !isRange {
		p.Line, err = strconv.Atoi(start)
	} else if p.StartLine, err = strconv.Atoi(start); end != "" {
		p.EndLine, endErr = strconv.Atoi(end)
	}
	if errors.Join(err, endErr) != nil || p.Line+p.StartLine == 0 {
		return fmt.Errorf("%q is neither a line nor a range such as 10-20; lines count from 1", lines)
	}
	return nil
}

func outlineCommand(s *session) *cobra.Command {
	var p protocol.OutlineParams
	cmd := resultCommand(s, &cobra.Command{
		Use:     protocol.Outline.Command + " [flags] [PATH]",
		Short:   "List a file's definitions, or map a directory",
		Example: "  rts outline net/conn.go\n  rts outline --budget 500",
		Args:    arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if err := s.open(args...); err != nil {
				return err
			}
			if p.Path = s.place.here; len(args) > 0 {
				if p.Path, err = s.place.add(args[0]); err != nil {
					return err
				}
			}
			result, err := call(s, protocol.Outline, p)
			if err != nil {
				return err
			}
			return show(s, protocol.Outline, &p, &result, len(result.Symbols)+len(result.Map) > 0)
		},
	})
	cmd.Flags().IntVar(&p.TokenBudget, "budget", 0, "cut the outline at about `N` tokens")
	return cmd
}

func filesCommand(s *session) *cobra.Command {
	var p protocol.FindFilesParams
	cmd := resultCommand(s, &cobra.Command{
		Use:     protocol.FindFiles.Command + " [flags] [QUERY [PATH...]]",
		Short:   "List files, or find one by a fuzzy name",
		Long:    "Lists the searched files under the working directory, or those that best match QUERY.\nA QUERY with * or ? is a glob.",
		Example: "  rts files\n  rts files netconn\n  rts files '*.proto'",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				p.Query, args = args[0], args[1:]
			}
			if p.Query != "" && !protocol.HasWildcards(p.Query) && !cmd.Flags().Changed("limit") {
				p.Limit = rankedResults
			}
			if err := s.open(args...); err != nil {
				return err
			}
			if err := s.place.narrowOrHere(&p.Scope, args); err != nil {
				return err
			}
			if protocol.HasWildcards(p.Query) {
				p.GlobBase = s.place.here
			}
			result, err := callAll(s, protocol.FindFiles, &p, &p.Page, func(r *protocol.FindFilesResult) *[]protocol.File { return &r.Files })
			if err != nil {
				return err
			}
			return show(s, protocol.FindFiles, &p, &result, len(result.Files) > 0)
		},
	})
	cmd.Flags().IntVar(&p.Limit, "limit", 0, "at most `N` files; by default all, or 20 with a fuzzy QUERY")
	scopeFlags(cmd, &p.Scope)
	return cmd
}
