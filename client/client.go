// Package client calls a workspace's daemon, and starts one if none runs. It
// knows the protocol and where daemons live, but nothing of the index.
//
// A call has a connection to itself, so it needs no goroutine of its own and is
// cancelled by hanging up. Idle connections are kept for the next call.
package client

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/segmentio/encoding/json"

	"rts/internal/rundir"
	"rts/protocol"
)

var (
	// ErrNotRunning is returned by Stop, and by calls under Options.NoStart.
	ErrNotRunning = rundir.ErrNotRunning
	// ErrNoWorkspace is in the chain of Root's refusal of / or the home directory.
	ErrNoWorkspace = rundir.ErrNoWorkspace
)

// Root returns the canonical root for a --workspace value. If that is empty it
// is RootAbove the working directory.
func Root(named string) (string, error) { return rundir.Root(named) }

// RootAbove returns the repository that encloses dir, or else dir itself. It
// refuses / and the home directory.
func RootAbove(dir string) (string, error) { return rundir.RootAbove(dir) }

// Options configure a Client.
type Options struct {
	Root     string        // canonical, as Root returns it
	Deadline time.Duration // sent as deadline_ms with each call; 0 for none
	NoStart  bool          // never start or replace a daemon
	Socket   string        // use the daemon at this socket and no other; Root is then ignored
	Daemon   string        // the rtsd to start; by default the one beside this program, or on PATH
}

// A Client is safe for concurrent use. The Buffer methods are of no use through
// it, since any call may get a new connection.
type Client struct {
	options Options
	slots   chan struct{} // one token per running call
	finding chan struct{} // held while connecting, so that only one call starts a daemon

	mu     sync.Mutex // guards the rest
	idle   []*conn
	closed bool
}

// New returns a client. It does no work until the first call.
func New(options Options) *Client {
	return &Client{
		options: options,
		slots:   make(chan struct{}, protocol.MaxInFlight),
		finding: make(chan struct{}, 1),
	}
}

// Call calls a method. The daemon's refusals are *protocol.Error. If ctx ends,
// the daemon stops the work and Call returns ctx's error.
func Call[P, R any](ctx context.Context, c *Client, method protocol.Method[P, R], params P) (R, error) {
	var result R
	encoded, err := json.Append(nil, &params, 0)
	if err != nil {
		return result, err
	}
	raw, err := c.CallRaw(ctx, method.Name, encoded)
	if err != nil {
		return result, err
	}
	return method.DecodeResult(raw)
}

// CallRaw is Call with params and result as JSON; params, if any, are on one
// line. If the daemon goes away, or has lost its root, the call is sent again to
// a new one.
func (c *Client) CallRaw(ctx context.Context, method string, params []byte) ([]byte, error) {
	if err := acquire(ctx, c.slots); err != nil {
		return nil, err
	}
	defer func() { <-c.slots }()

	const attempts = 3
	request := protocol.Request{ID: []byte("1"), Method: method, Params: params, Deadline: c.options.Deadline}
	var last error
	for range attempts {
		conn, err := c.take(ctx)
		if err != nil {
			return nil, err
		}
		result, err := conn.call(ctx, &request)
		switch {
		case errors.Is(err, errLost):
			conn.close()
		case protocol.CodeOf(err) == protocol.WorkspaceVanished && c.mayStart():
			_ = conn.shutdown(ctx) // if it stays, the next attempt meets the same error
		default:
			c.keep(conn)
			return result, err
		}
		c.dropIdle()
		last = err
	}
	return nil, last
}

// Socket returns the path of the daemon's socket, starting the daemon if need be.
func (c *Client) Socket(ctx context.Context) (string, error) {
	conn, err := c.take(ctx)
	if err != nil {
		return "", err
	}
	defer c.keep(conn)
	return conn.file.Name(), nil
}

// Stop shuts the daemon down and waits until it has let go of the workspace.
func (c *Client) Stop(ctx context.Context) error {
	c.dropIdle()
	conn, _, err := c.dial()
	if err != nil {
		return err
	}
	return conn.shutdown(ctx)
}

// Close closes the idle connections, and each other one when its call ends.
func (c *Client) Close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.dropIdle()
}

func (c *Client) take(ctx context.Context) (*conn, error) {
	c.mu.Lock()
	if last := len(c.idle) - 1; last >= 0 {
		defer c.mu.Unlock()
		conn := c.idle[last]
		c.idle = c.idle[:last]
		return conn, nil
	}
	c.mu.Unlock()

	if err := acquire(ctx, c.finding); err != nil {
		return nil, err
	}
	defer func() { <-c.finding }()
	return c.connect(ctx)
}

func (c *Client) keep(conn *conn) {
	const mostIdle = 4
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed || conn.broken || len(c.idle) == mostIdle {
		conn.close()
		return
	}
	c.idle = append(c.idle, conn)
}

func (c *Client) dropIdle() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, conn := range c.idle {
		conn.close()
	}
	c.idle = nil
}

func acquire(ctx context.Context, tokens chan<- struct{}) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case tokens <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
