package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"rts/client"
	"rts/protocol"
)

func statusCommand(s *session) *cobra.Command {
	var wait bool
	cmd := resultCommand(s, &cobra.Command{
		Use:     protocol.Status.Command + " [flags] [PATH]",
		Short:   "Show the state of the index, or why a file is or is not searched",
		Example: "  rts status --wait\n  rts status build/out.js",
		Args:    arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := s.open(args...); err != nil {
				return err
			}
			var p protocol.StatusParams
			if len(args) > 0 {
				rel, err := s.place.addUnresolved(args[0])
				if err != nil {
					return err
				} else if rel != "." { // the root's status is the workspace's
					p.Path = rel
				}
			}
			if wait {
				if err := waitUntilReady(s); err != nil {
					return err
				}
			}
			status, err := call(s, protocol.Status, p)
			if err != nil {
				return err
			}
			return show(s, protocol.Status, &p, &status, status.File == nil || status.File.Searched)
		},
	})
	cmd.Flags().BoolVar(&wait, "wait", false, "wait until indexing is done, with a progress bar")
	return cmd
}

func waitUntilReady(s *session) error {
	const clearLine = "\r\x1b[K"
	draw := isTerminal(os.Stderr)
	if draw {
		defer fmt.Fprint(os.Stderr, clearLine)
	}
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		status, err := call(s, protocol.Status, protocol.StatusParams{})
		if err != nil || status.State == protocol.StateReady {
			return err
		}
		if draw {
			fmt.Fprint(os.Stderr, clearLine+progressBar(&status))
		}
		time.Sleep(pause)
	}
}

func progressBar(status *protocol.StatusResult) string {
	const width = 30
	stage, done, total := status.Stage()
	filled := min(width, width*done/max(total, 1))
	return fmt.Sprintf("%-7s [%s%s] %d/%d files", stage, strings.Repeat("=", filled), strings.Repeat(" ", width-filled), done, total)
}

func socketCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:     "socket",
		Short:   "Print the path of the daemon's socket, starting it if need be",
		Example: `  echo '{"jsonrpc":"2.0","id":1,"method":"Daemon.Ping"}' | socat - "UNIX:$(rts socket)"`,
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := s.open(); err != nil {
				return err
			}
			socket, err := s.client.Socket(cmd.Context())
			if err == nil {
				_, err = fmt.Println(socket)
			}
			return err
		},
	}
}

func stopCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:   protocol.Shutdown.Command,
		Short: "Stop the workspace's daemon; its index is kept",
		Args:  arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := s.open(); err != nil {
				return err
			}
			err := s.client.Stop(cmd.Context())
			if errors.Is(err, client.ErrNotRunning) {
				warn("no daemon runs for " + s.place.root)
				return nil
			}
			return err
		},
	}
}
