// Package daemon serves one workspace on a Unix socket: peer check, admission,
// dispatch and lifecycle. It alone turns Go errors into wire codes. It must not
// know how any query is answered.
//
// A request goes one way. The connection's reader frames it, admits it, decodes
// its params and registers its cancel id; then a goroutine of its own takes a
// snapshot, waits for a turn, runs the handler, encodes, releases and writes.
package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"rts/cancel"
	"rts/internal/audit"
	"rts/internal/rundir"
	"rts/internal/worker"
	"rts/workspace"
)

// Options configure a Server.
type Options struct {
	Paths  rundir.Paths
	Build  int64    // as rundir.Build gives it
	Worker []string // the command that starts a parser worker
	Poll   bool     // notice changes by polling, never by events
	Log    *slog.Logger

	// Idle is how long to go on without any connection; 0 for ever.
	Idle time.Duration
	// Stall is how long a message may take to cross the socket; 20 s by default.
	Stall time.Duration
}

// A Server is a daemon that holds its workspace and socket.
type Server struct {
	options   Options
	log       *slog.Logger
	started   time.Time
	root      fs.FileInfo
	claim     *rundir.Claim
	listener  *net.UnixListener
	workers   *worker.Pool
	workspace *workspace.Workspace
	audit     *audit.Log
	routes    map[string]*route // by method name; not changed once serving
	cancels   cancel.Registry
	turns     *turns
	replies   sync.Pool // of *[]byte

	// What clients can make the daemon hold, each bounded daemon-wide.
	arriving *ledger // long lines being read
	pending  *ledger // large params of running requests, and large replies not yet written
	unsaved  *ledger // buffers

	stopped  chan struct{}  // closed by stop
	requests sync.WaitGroup // from admission until the reply is written
	readers  sync.WaitGroup // one for each open connection

	mu       sync.Mutex // guards the rest, and Add on the wait groups
	stopping bool
	conns    map[*conn]struct{}
	peers    map[int]*peer // by pid
	lastSeen time.Time     // when a connection last closed
}

// Listen claims the workspace, opens it and binds the socket. It returns
// rundir.ErrRunning if another daemon has it. The caller must call Serve.
func Listen(options Options) (*Server, error) {
	options.Stall = cmp.Or(options.Stall, 20*time.Second)
	s := &Server{
		options:  options,
		log:      options.Log,
		started:  time.Now(),
		lastSeen: time.Now(),
		routes:   routes(),
		turns:    newTurns(workspace.Cores()),
		arriving: newLedger(maxArrivingBytes),
		pending:  newLedger(maxPendingBytes),
		unsaved:  newLedger(maxUnsavedBytes),
		stopped:  make(chan struct{}),
		conns:    make(map[*conn]struct{}),
		peers:    make(map[int]*peer),
	}
	var err error
	if s.claim, err = options.Paths.Claim(options.Build); err != nil {
		return nil, err
	}
	s.workers = worker.NewPool(worker.Options{Command: options.Worker, Log: s.log, Cores: workspace.Cores()})
	s.audit = audit.NewLog(audit.NewFile(options.Paths.AuditLog()))
	if err := s.open(); err != nil {
		s.stop("it could not start")
		s.release()
		return nil, err
	}
	return s, nil
}

func (s *Server) open() (err error) {
	paths := s.options.Paths
	if s.root, err = os.Lstat(paths.Root); err != nil {
		return err
	}
	// Under the claim any socket here is stale. The directory is private, so
	// nobody can connect before the mode is set.
	s.claim.RemoveSocket()
	if s.listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: paths.Socket}); err != nil {
		return rundir.SocketError(paths.Socket, err)
	}
	s.listener.SetUnlinkOnClose(false)
	if err := os.Chmod(paths.Socket, 0o600); err != nil {
		return err
	}
	s.workspace, err = workspace.Open(workspace.Options{
		Root: paths.Root, CacheDir: paths.Index(), Poll: s.options.Poll, Workers: s.workers, Log: s.log,
	})
	if err != nil {
		return fmt.Errorf("opening the workspace: %w", err)
	}
	return nil
}

// Serve answers requests until ctx ends or the daemon has a reason of its own to
// stop. It returns when everything is released.
func (s *Server) Serve(ctx context.Context) {
	s.log.Info("serving", "root", s.options.Paths.Root, "socket", s.options.Paths.Socket, "pid", os.Getpid())
	defer context.AfterFunc(ctx, func() { s.stop("it was signalled") })()

	var upkeep sync.WaitGroup
	upkeep.Go(s.keepUp)
	s.accept()
	upkeep.Wait()

	// Requests get a moment to finish. The rest lose their connection without a
	// reply, which tells a client to ask the next daemon.
	const grace = time.Second
	impatience := time.AfterFunc(grace, func() { s.hangUp((*conn).busy) })
	s.requests.Wait()
	impatience.Stop()
	s.release()

	// Idle connections go last, so one that sees the end knows that the
	// workspace is free.
	s.hangUp(func(*conn) bool { return true })
	s.readers.Wait()
}

func (s *Server) accept() {
	for {
		socket, err := s.listener.AcceptUnix()
		switch {
		case err == nil:
			s.welcome(socket)
		case errors.Is(err, net.ErrClosed):
			return
		default: // such as running out of descriptors
			s.log.Warn("accepting a connection", "error", err)
			time.Sleep(100 * time.Millisecond)
		}
	}
}

// stop ends admission, and makes Serve wind down.
func (s *Server) stop(reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopping {
		return
	}
	s.stopping = true
	s.log.Info("stopping", "because", reason)
	close(s.stopped)
	if s.listener != nil {
		s.claim.RemoveSocket()
		s.listener.Close()
	}
}

// begin counts a request in, unless the daemon is stopping.
func (s *Server) begin() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.stopping {
		s.requests.Add(1)
	}
	return !s.stopping
}

func (s *Server) release() {
	if s.workspace != nil {
		s.workspace.Close()
	}
	s.workers.Close()
	s.audit.Close()
	s.claim.Release()
}

func (s *Server) hangUp(chosen func(*conn) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for c := range s.conns {
		if chosen(c) {
			c.hangUp()
		}
	}
}
