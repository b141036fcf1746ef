// Command rts-mcp offers the daemon's searches to an agent, as an MCP server on
// standard input and output. It translates, sizes replies for a model's context
// and forwards cancellation; it knows nothing of the index.
//
// Nothing but the protocol is set up before the first tool call, so the
// handshake is quick wherever the host starts the server.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"math"
	"os"
	"strconv"
	"time"

	"rts/protocol"
)

const usage = `usage: rts-mcp [--workspace DIR]

An MCP server on stdio, for an agent's host to start: see "rts setup --help".

  --workspace DIR   search DIR, whatever project the host names
  --version         print the version

Environment:
  RTS_DEADLINE_MS   time allowed for a search (default 30000; 0 for no limit)
  RTS_REPLY_BYTES   size at which a reply is cut (default 8000)
  RTS_LOG=debug     log each call on standard error
`

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "rts-mcp:", protocol.SafeLines(err.Error()))
		os.Exit(2)
	}
}

func run() error {
	flags := flag.NewFlagSet("rts-mcp", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	workspace := flags.String("workspace", "", "")
	version := flags.Bool("version", false, "")
	switch err := flags.Parse(os.Args[1:]); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage)
		return nil
	case err != nil:
		return fmt.Errorf("%w; see rts-mcp --help", err)
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; name a directory with --workspace", flags.Arg(0))
	case *version:
		fmt.Println("rts-mcp version", protocol.Release)
		return nil
	}
	deadline, deadlineErr := setting("RTS_DEADLINE_MS", 30_000, 0, int(protocol.MaxDeadline.Milliseconds()))
	replyBytes, replyErr := setting("RTS_REPLY_BYTES", 8000, 1000, math.MaxInt32)
	if err := errors.Join(deadlineErr, replyErr); err != nil {
		return err
	}
	level := slog.LevelError
	if os.Getenv("RTS_LOG") == "debug" {
		level = slog.LevelDebug
	}
	b := &bridge{
		roots:      &roots{named: *workspace, deadline: time.Duration(deadline) * time.Millisecond},
		replyBytes: replyBytes,
		log:        slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level})),
	}

	ended := make(chan error, 1)
	go func() { ended <- b.server().Run(context.Background(), stdio{}) }()
	select {
	case err := <-ended:
		return err
	case <-hostGone():
		return nil
	}
}

// setting reads a number from the environment.
func setting(name string, otherwise, least, most int) (int, error) {
	text := os.Getenv(name)
	if text == "" {
		return otherwise, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%s is %q; set it to a whole number from %d to %d", name, text, least, most)
	}
	return n, nil
}
