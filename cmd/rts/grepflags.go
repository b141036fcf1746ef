package main

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"rts/protocol"
)

// grepFlags are the flags of rts grep. Where ripgrep has a flag of the same
// name, the two mean the same.
type grepFlags struct {
	params   protocol.GrepParams // what needs no translation
	patterns []string
	fixed    bool
	line     bool
	letters  string // "" for sensitive, "ignore" or "smart"
	context  int

	mode                    string // "" for lines, "files" or "count"
	quiet, only, vimgrep    bool
	column, null, symbols   bool
	numbers, heading, names string // "yes", "no", or "" to suit the output
}

func grepCommand(s *session) *cobra.Command {
	var f grepFlags
	cmd := &cobra.Command{
		Use:   protocol.Grep.Command + " [flags] PATTERN [PATH...]",
		Short: "Search file contents, as ripgrep does",
		Long: `Prints every line that matches a regex (RE2 syntax), in the given paths or else
the working directory. It searches the files that git sees, dotfiles too;
"rts status PATH" says why a file is left out.

With -e, --code or --query, every argument is a path.`,
		Example: `  rts grep -i 'time(d )?out' src
  rts grep -F 'a[i]' -g '!*_test.go' -C2
  rts grep -U 'if err != nil \{\n\s*panic'
  rts grep --within Server.Close Unlock
  rts grep -t go --code 'fmt.Errorf($FORMAT, $$$)'
  rts grep -t py --query '(class_definition name: (identifier) @match)'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := f.translate(cmd.Flags(), args, s.json)
			if err != nil {
				return err
			}
			return grep(s, &f, paths)
		},
	}
	flags, p := cmd.Flags(), &f.params
	flags.SortFlags = false
	flags.StringArrayVarP(&f.patterns, "regexp", "e", nil, "search for `PATTERN`; may be repeated")
	flags.BoolVarP(&f.fixed, "fixed-strings", "F", false, "take the pattern literally")
	choice(flags, &f.letters, "ignore", "ignore-case", "i", "ignore case")
	choice(flags, &f.letters, "smart", "smart-case", "S", "ignore case unless the pattern has a capital")
	choice(flags, &f.letters, "", "case-sensitive", "s", "mind case (the default)")
	flags.BoolVarP(&p.Word, "word-regexp", "w", false, "match whole words")
	flags.BoolVarP(&f.line, "line-regexp", "x", false, "match whole lines")
	flags.BoolVarP(&p.Multiline, "multiline", "U", false, `let \n match, so that a match can span lines`)
	flags.StringVar(&p.CodePattern, "code", "", "match `CODE` with holes such as $A and $$$; needs -t")
	flags.StringVar(&p.StructuralQuery, "query", "", "match a tree-sitter `QUERY`; needs -t")
	flags.StringVar(&p.WithinSymbol, "within", "", "only inside the definitions of `NAME`")
	scopeFlags(cmd, &p.Scope)
	flags.IntVarP(&p.MaxPerFile, "max-count", "m", 0, "at most `N` matches in each file")
	flags.IntVarP(&p.After, "after-context", "A", 0, "show `N` lines after each match")
	flags.IntVarP(&p.Before, "before-context", "B", 0, "show `N` lines before each match")
	flags.IntVarP(&f.context, "context", "C", 0, "show `N` lines around each match")
	choice(flags, &f.mode, protocol.OutputFiles, "files-with-matches", "l", "print only the names of files")
	choice(flags, &f.mode, protocol.OutputCount, "count", "c", "print how many lines match in each file")
	flags.BoolVarP(&f.only, "only-matching", "o", false, "print only the matching parts")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print nothing; the exit status tells")
	choice(flags, &f.numbers, "yes", "line-number", "n", "show line numbers (the default on a terminal)")
	choice(flags, &f.numbers, "no", "no-line-number", "N", "hide line numbers")
	choice(flags, &f.names, "yes", "with-filename", "H", "show file names (the default unless PATH is one file)")
	choice(flags, &f.names, "no", "no-filename", "I", "hide file names")
	choice(flags, &f.heading, "yes", "heading", "", "name each file above its matches (the default on a terminal)")
	choice(flags, &f.heading, "no", "no-heading", "", "name the file on each line")
	flags.BoolVar(&f.column, "column", false, "show the byte column of each line's first match")
	flags.BoolVar(&f.symbols, "symbol", false, "show the definition around each match")
	flags.BoolVarP(&f.null, "null", "0", false, "end file names with a NUL")
	flags.BoolVar(&f.vimgrep, "vimgrep", false, "print file:line:column:text for every match")
	flags.BoolVar(&s.json, "json", false, "print ripgrep's JSON lines")
	flags.Bool("hidden", false, "no effect: dotfiles are always searched")
	return cmd
}

// choice adds one of several flags that set the same variable. The last one wins.
func choice(flags *pflag.FlagSet, variable *string, value, name, shorthand, usage string) {
	flags.BoolFuncP(name, shorthand, usage, func(string) error {
		*variable = value
		return nil
	})
}

// translate completes f.params, and returns the arguments that are paths.
func (f *grepFlags) translate(flags *pflag.FlagSet, args []string, json bool) (paths []string, err error) {
	p := &f.params
	if len(f.patterns) == 0 && !p.Structural() && len(args) > 0 {
		f.patterns, args = args[:1], args[1:]
	}
	switch {
	case len(f.patterns) == 0 && !p.Structural():
		return nil, errors.New("nothing to search for: give a PATTERN, --code or --query")
	case p.Structural() && len(p.Language) == 0:
		return nil, errors.New("--code and --query need a language: add one, such as -t go")
	case !utf8.ValidString(strings.Join(f.patterns, "")):
		return nil, errors.New("the pattern is not valid UTF-8; put . in place of each other byte")
	case slices.Contains(args, "-"):
		return nil, errors.New("rts searches the workspace, not standard input; use rg or grep for that")
	case f.mode == protocol.OutputCount && f.only:
		return nil, errors.New("-c counts lines, so it cannot go with -o; pipe -o into `wc -l`")
	case f.mode != "" && json:
		return nil, errors.New("--json prints matches, so it cannot go with -l or -c")
	case flags.Changed("max-count") && p.MaxPerFile == 0:
		return nil, errNotFound
	}
	f.setPattern()
	if !flags.Changed("before-context") {
		p.Before = f.context
	}
	if !flags.Changed("after-context") {
		p.After = f.context
	}
	if f.mode != "" || f.quiet {
		p.Output = protocol.OutputFiles
	}
	if f.mode == protocol.OutputFiles || f.quiet {
		p.MaxPerFile = 1
	}
	p.FullLines, p.NoSymbols = true, !f.symbols
	return args, nil
}

// setPattern joins the patterns into the one text that the daemon takes.
func (f *grepFlags) setPattern() {
	p := &f.params
	hasCapital := func(pattern string) bool { return hasCapital(pattern, f.fixed) }
	p.CaseInsensitive = f.letters == "ignore" || f.letters == "smart" && !slices.ContainsFunc(f.patterns, hasCapital)
	if len(f.patterns) == 0 {
		return
	}
	if f.fixed && len(f.patterns) == 1 && f.patterns[0] != "" && !f.line && !p.Multiline {
		p.Text = f.patterns[0]
		return
	}
	var branches []string
	for _, pattern := range f.patterns {
		if f.fixed {
			pattern = regexp.QuoteMeta(pattern)
		} else if len(f.patterns) > 1 && strings.Contains(pattern, "(?") {
			pattern = "(?:" + pattern + ")" // its flags must not reach the next
		}
		branches = append(branches, cmp.Or(pattern, "^"))
	}
	p.Text, p.Regex = strings.Join(branches, "|"), true
	if f.line {
		p.Text, p.Word = "^(?:"+p.Text+")$", false
	}
}

// hasCapital reports whether a pattern asks for a capital letter. Those in a
// regex's escapes, as in \W, \p{Lu} and \x4F, and in its group names do not count.
func hasCapital(pattern string, fixed bool) bool {
	if !fixed {
		pattern = regexp.MustCompile(`\\[pPx]\{.*?\}|\\x..|\\[pP]?.|\(\?[^:>)]*`).ReplaceAllString(pattern, "")
	}
	return strings.ContainsFunc(pattern, unicode.IsUpper)
}
