package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"rts/client"
	"rts/cmd/rts/internal/setup"
	"rts/protocol"
)

const bridgeName = "rts-mcp"

func setupCommand(s *session) *cobra.Command {
	var printOnly, project bool
	cmd := &cobra.Command{
		Use:   "setup [flags] " + strings.Join(setup.Names(), "|"),
		Short: "Register the MCP server with an agent host",
		Long: `Adds rts-mcp to a host's configuration, for all your projects. The rest of the
file, comments included, is kept, and running it again changes nothing.`,
		Example:   "  rts setup claude\n  rts setup vscode --project\n  rts setup codex --print",
		Args:      arguments(1, 1),
		ValidArgs: setup.Names(),
		RunE: func(_ *cobra.Command, args []string) error {
			host, err := setup.Lookup(args[0])
			if err != nil {
				return err
			}
			command, err := bridgeCommand(project)
			if err != nil {
				return err
			}
			file, err := configFile(s, host, project)
			if printOnly {
				if err == nil {
					warn("this belongs in " + file)
				}
				return printSnippet(host, command)
			} else if err != nil {
				return err
			}
			changed, err := host.Register(file, command)
			if err != nil {
				return err
			}
			report := "rts is already registered in " + file
			if changed {
				report = fmt.Sprintf("Registered rts in %s. Restart %s to use it.", file, host.Title)
			}
			_, err = fmt.Println(protocol.SafeLines(report))
			return err
		},
	}
	cmd.Flags().BoolVar(&printOnly, "print", false, "print the entry, and change nothing")
	cmd.Flags().BoolVar(&project, "project", false, "write this project's file, to be shared, in place of yours")
	return cmd
}

func printSnippet(host setup.Host, command string) error {
	snippet, err := host.Snippet(command)
	if err == nil {
		_, err = os.Stdout.Write(snippet)
	}
	return err
}

func configFile(s *session, host setup.Host, project bool) (string, error) {
	if !project {
		return host.UserFile()
	}
	root, err := client.Root(s.workspace)
	if err != nil {
		return "", err
	}
	return host.ProjectFile(root)
}

// bridgeCommand returns how a host should start the bridge. Hosts often lack the
// shell's PATH, so that is a full path, except in a file shared with other people.
func bridgeCommand(shared bool) (string, error) {
	onPath, pathErr := exec.LookPath(bridgeName)
	if shared && pathErr == nil {
		return bridgeName, nil
	}
	self, _ := os.Executable()
	if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), bridgeName)); err == nil {
		return beside, nil
	}
	if pathErr != nil {
		return "", errors.New("cannot find rts-mcp beside this program or on PATH; install it there with `go install ./cmd/...` or from the release archive")
	}
	return filepath.Abs(onPath)
}
