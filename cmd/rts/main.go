// Command rts searches a workspace from the terminal. It turns command lines into
// calls of the daemon, which it starts if none runs, and knows nothing of the index.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"rts/protocol"
)

// errNotFound ends a command with exit status 1 and no message.
var errNotFound = errors.New("nothing found")

func main() {
	signal.Ignore(syscall.SIGPIPE) // a reader that has had enough is no failure
	s := &session{}
	switch err := rootCommand(s).Execute(); {
	case err == nil || errors.Is(err, syscall.EPIPE):
	case errors.Is(err, errNotFound):
		os.Exit(1)
	case protocol.CodeOf(err) != "":
		warn(inFlagTerms(err.Error()))
		os.Exit(2)
	default:
		warn(err.Error())
		os.Exit(2)
	}
}

// warn prints a message on standard error.
func warn(message string) {
	fmt.Fprintln(os.Stderr, "rts:", protocol.SafeLines(message))
}

func rootCommand(s *session) *cobra.Command {
	root := &cobra.Command{
		Use:   "rts",
		Short: "Search and navigate code through an index that is always current",
		Long: `rts searches and navigates code through an index that is always current.

The workspace is the repository around the working directory, or else that
directory. Its daemon starts with the first search and stops when idle.

Exit status: 0 if something was found, 1 if not, 2 on an error.`,
		Example: `  rts grep 'func \w+Handler'   lines that match, as with ripgrep
  rts find Server.Close        where it is defined
  rts refs Server.Close        who uses it
  rts read Server.Close        its source
  rts setup claude             give the same tools to an agent`,
		Version:       protocol.Release,
		SilenceErrors: true,
		Args:          cobra.ArbitraryArgs,
		RunE:          noCommand,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&s.workspace, "workspace", "", "use `DIR` as the workspace")
	root.PersistentFlags().Var(&s.color, "color", "when to use colour: auto, always or never")
	root.Flags().BoolP("version", "V", false, "print the version")
	_ = root.MarkPersistentFlagDirname("workspace")
	complete(root, "color", func() []string { return []string{"auto", "always", "never"} })
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(
		grepCommand(s), findCommand(s), refsCommand(s), readCommand(s), outlineCommand(s), filesCommand(s),
		statusCommand(s), socketCommand(s), stopCommand(s), setupCommand(s),
	)
	return root
}

// noCommand helps someone who gave no command, or gave a pattern as with ripgrep.
func noCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return root.Help()
	}
	root.SuggestionsMinimumDistance = 2
	if near := root.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("no command %q; did you mean `rts %s`?", args[0], near[0])
	}
	return fmt.Errorf("no command %q; to search for it use `rts grep PATTERN`, or see `rts --help`", args[0])
}

func explainFlagError(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	flag := "--" + unknown.GetSpecifiedName()
	if unknown.GetSpecifiedShortnames() != "" {
		flag = flag[1:]
	}
	advice := "see `" + cmd.CommandPath() + " --help`"
	if !cmd.HasParent() {
		return fmt.Errorf("%s needs a command before it, as in `rts grep %s`; %s", flag, flag, advice)
	}
	if cmd.Name() == protocol.Grep.Command {
		advice += ", or put -e before a pattern that starts with a dash"
	}
	return fmt.Errorf("%s has no flag %s; %s", cmd.Name(), flag, advice)
}

// arguments accepts from least to most arguments; a negative most is no bound.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// complete has the shell offer values for a flag.
func complete(cmd *cobra.Command, flag string, values func() []string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return values(), cobra.ShellCompDirectiveNoFileComp
	})
}
