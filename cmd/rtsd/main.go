// Command rtsd is the daemon: it indexes one workspace and answers queries on a
// Unix socket. It also re-executes itself as its parser workers.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"rts/daemon"
	"rts/internal/audit"
	"rts/internal/parse"
	"rts/internal/rundir"
	"rts/protocol"
)

const workerFlag = "--worker"

const usage = `rtsd indexes one workspace and answers queries on a Unix socket.
rts and rts-mcp start it when they need it; run it yourself to watch its log.

Usage: rtsd [--workspace DIR] [--watch auto|poll]

%s
Environment: RTS_WATCH and RTS_IDLE_TIMEOUT give the defaults of those flags, also
for a daemon that a client starts. RTS_LOG is debug, info, warn or error.
`

type config struct {
	workspace string
	poll      bool
	idle      time.Duration
	level     slog.Level
	version   bool
	detached  bool  // a client started it, and waits on descriptor 3
	build     int64 // the build that the client believes it started
}

func main() {
	if len(os.Args) == 2 && os.Args[1] == workerFlag {
		exitOn(parse.ServeWorker(), os.Stderr, 1)
		return
	}
	c, err := parseFlags(os.Args[1:])
	if errors.Is(err, pflag.ErrHelp) {
		return
	}
	report := os.Stderr
	if c.detached {
		report = detach()
	}
	exitOn(err, report, 2)
	if c.version {
		fmt.Println("rtsd", protocol.Release)
		return
	}
	err = run(c, report)
	if c.detached && errors.Is(err, rundir.ErrRunning) {
		return // the client has what it wanted
	}
	exitOn(err, report, 1)
}

func exitOn(err error, report io.Writer, status int) {
	if err != nil {
		fmt.Fprintln(report, "rtsd:", err)
		os.Exit(status)
	}
}

func parseFlags(args []string) (c config, err error) {
	flags := pflag.NewFlagSet("rtsd", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() { fmt.Printf(usage, flags.FlagUsages()) }
	flags.StringVar(&c.workspace, "workspace", "", "the `DIR` to serve (default: the enclosing repository, else the working directory)")
	watch := flags.String("watch", cmp.Or(os.Getenv("RTS_WATCH"), "auto"), "how to notice changes: `MODE` is auto (events where they work) or poll")
	idle := flags.String("idle-timeout", cmp.Or(os.Getenv("RTS_IDLE_TIMEOUT"), "30m"), "exit after this `TIME` without a connection; 0 for never")
	flags.BoolVar(&c.version, "version", false, "print the version")
	flags.BoolVar(&c.detached, "detached", false, "")
	flags.Int64Var(&c.build, "build", 0, "")
	flags.Lookup("detached").Hidden = true
	flags.Lookup("build").Hidden = true

	if err := flags.Parse(args); err != nil {
		return c, fmt.Errorf("%w; see rtsd --help", err)
	}
	if flags.NArg() > 0 {
		return c, fmt.Errorf("unexpected argument %q; name the workspace with --workspace", flags.Arg(0))
	}
	if c.poll = *watch == "poll"; !c.poll && *watch != "auto" {
		return c, fmt.Errorf("--watch (or RTS_WATCH) is auto or poll, not %q", *watch)
	}
	if c.idle, err = time.ParseDuration(*idle); err != nil || c.idle < 0 {
		return c, fmt.Errorf("--idle-timeout (or RTS_IDLE_TIMEOUT) is a time such as 90s or 30m, or 0, not %q", *idle)
	}
	if level := os.Getenv("RTS_LOG"); level != "" && c.level.UnmarshalText([]byte(level)) != nil {
		return c, fmt.Errorf("RTS_LOG is debug, info, warn or error, not %q", level)
	}
	return c, nil
}

// run serves until the daemon stops. It fails only before it is listening.
func run(c config, report io.Closer) error {
	forbidCoreDumps()
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	signal.Ignore(syscall.SIGPIPE)
	// Indexing keeps a low-priority thread for each core. The kernel makes those
	// give way to a query only if Go has other threads to run it on.
	runtime.GOMAXPROCS(2 * runtime.GOMAXPROCS(0))

	root, err := rundir.Root(c.workspace)
	if err != nil {
		return err
	}
	paths, err := rundir.For(root)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// Behind a wrapper script the client knows the build by another file's time.
	// Going by the later of the two keeps it from replacing this daemon again.
	build := max(c.build, rundir.Build(self))
	if runtime.GOOS == "linux" {
		self = "/proc/self/exe" // still this build after an upgrade
	}
	var logFile io.Writer = os.Stderr
	if c.detached {
		logFile = audit.NewFile(paths.Log())
	}

	server, err := daemon.Listen(daemon.Options{
		Paths: paths, Build: build, Worker: []string{self, workerFlag},
		Poll: c.poll, Idle: c.idle, Log: audit.NewErrorLog(logFile, c.level),
	})
	if err != nil {
		return err
	}
	if c.detached {
		report.Close()
		keepCrashReport(paths.CrashLog())
	}
	go server.Govern()
	server.Serve(ctx)
	return nil
}
