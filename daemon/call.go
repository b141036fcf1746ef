package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"rts/internal/audit"
	"rts/internal/secret"
	"rts/protocol"
	"rts/workspace"
)

// A call is one request, from its line to its reply.
type call struct {
	conn    *conn
	rpc     *jsonrpc2.Conn // nil for a line that the library never saw
	route   *route         // nil if it names no method
	request protocol.Request
	start   time.Time
	slot    jsonrpc2.ID // its ticket's id if it holds an in-flight slot; else zero

	arguments []slog.Attr // for the audit log
	reply     *[]byte     // from Server.replies, once encode has run
	charged   int         // bytes on the pending ledger
}

// decode returns the call's params, and lets go of the line that they came in.
func decode[P, R any](c *call, method protocol.Method[P, R]) (P, error) {
	params, err := method.DecodeRequest(&c.request)
	c.request.Params = nil
	if err == nil {
		c.arguments = method.Arguments(&params)
	}
	return params, err
}

// encode makes the reply that carries result, and charges for it if it is large.
func encode[P, R any](c *call, method protocol.Method[P, R], params *P, result R) ([]byte, error) {
	if c.reply == nil {
		if c.reply, _ = c.conn.server.replies.Get().(*[]byte); c.reply == nil {
			c.reply = new([]byte)
		}
	}
	line := (*c.reply)[:0]
	if size := likelySize(&result); size > cap(line) {
		if err := c.charge(size); err != nil {
			return nil, err
		}
		line = make([]byte, 0, size)
	}
	line, err := method.AppendReply(line, c.request.ID, params, result)
	if err != nil {
		return nil, err
	}
	*c.reply = line
	if cap(line) > 2*len(line)+smallMessage {
		// A short reply that waits for its reader must not pin a large buffer.
		line = append([]byte(nil), line...)
		c.recycle()
	}
	return line, c.charge(len(line))
}

// likelySize returns about how long a page of matches is when encoded, and 0 for
// other results. A buffer that grows to that length leaves four times as much garbage.
func likelySize(result any) (size int) {
	const perMatch, perLine, perSpan = 80, 4, 8
	page, ok := result.(*protocol.GrepResult)
	if !ok {
		return 0
	}
	for i := range page.Matches {
		m := &page.Matches[i]
		size += perMatch + len(m.File) + len(m.Text) + len(m.Symbol) + perSpan*len(m.Spans)
		for _, lines := range [...][]string{m.Before, m.After} {
			for _, line := range lines {
				size += perLine + len(line)
			}
		}
	}
	return min(size+size/8, protocol.MaxMessage) // an eighth for escapes
}

// charge sets what the call holds on the pending ledger.
func (c *call) charge(size int) error {
	pending := c.conn.server.pending
	if c.charged > 0 {
		pending.give(c.conn, c.charged)
		c.charged = 0
	}
	if size*int(c.conn.unsent.Load()) <= smallMessage {
		return nil
	}
	err := pending.take(c.conn, size)
	if err == nil {
		c.charged = size
	}
	return err
}

func (c *call) recycle() {
	if c.reply != nil {
		c.conn.server.replies.Put(c.reply)
		c.reply = nil
	}
}

// spawn runs work on a goroutine, under the request's deadline and cancel id,
// and answers with its outcome. The id is registered before spawn returns.
func (c *call) spawn(work func(context.Context) ([]byte, error)) {
	ctx, expire := c.conn.ctx, context.CancelFunc(func() {})
	if c.request.Deadline > 0 {
		ctx, expire = context.WithDeadline(ctx, c.start.Add(c.request.Deadline))
	}
	workCtx, release := ctx, func() bool { return false }
	if c.request.CancelID != "" {
		workCtx, release = c.conn.server.cancels.Register(ctx, c.request.CancelID)
	}
	c.conn.calls.Go(func() {
		growStack()
		line, err := c.guard(func() ([]byte, error) { return work(workCtx) })
		// Whatever the handler made of an ended context is void.
		if release() {
			err = context.Canceled
		} else if ctx.Err() != nil {
			err = ctx.Err()
		}
		expire()
		c.finish(line, err)
	})
}

// growStack gives a new goroutine a query's stack in one step, while there is
// nothing on it to move.
//
//go:noinline
func growStack() {
	var frame [12 << 10]byte
	runtime.KeepAlive(&frame)
}

// guard makes a panic in work, or a fault on a mapped file, fail only this call.
func (c *call) guard(work func() ([]byte, error)) (line []byte, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

// finish records the call and sends line, or else err. It is called exactly once.
func (c *call) finish(line []byte, err error) {
	s := c.conn.server
	defer s.requests.Done()
	defer c.conn.unsent.Add(-1)

	entry := audit.Entry{Start: c.start, Duration: time.Since(c.start), PID: c.conn.peer.pid, Outcome: "ok", Arguments: c.arguments}
	if c.route != nil {
		entry.Method = c.route.spec.Name
		c.route.latency.record(entry.Duration, err != nil)
	}
	if err != nil {
		failure := c.explain(err)
		entry.Outcome = string(failure.Code)
		line = protocol.AppendError(nil, c.request.ID, failure)
		c.recycle()
	}
	s.audit.Record(entry)

	// A failed write has hung up, and there is nobody left to tell.
	switch {
	case c.request.ID == nil && c.slot != (jsonrpc2.ID{}):
		c.conn.inFlight.Add(-1)
	case c.request.ID == nil:
	case c.rpc == nil:
		_ = c.conn.link.write(line)
	default:
		_ = c.rpc.SendResponse(c.conn.ctx, &jsonrpc2.Response{ID: c.slot, Result: (*json.RawMessage)(&line)})
	}
	_ = c.charge(0)
	c.recycle()
}

// explain turns err into what the client is told.
func (c *call) explain(err error) *protocol.Error {
	s := c.conn.server
	known, ok := errors.AsType[*protocol.Error](err)
	switch {
	case ok:
		return known
	case errors.Is(err, context.Canceled):
		return &protocol.Error{Code: protocol.Cancelled, Message: "the request was cancelled"}
	case errors.Is(err, context.DeadlineExceeded):
		return &protocol.Error{Code: protocol.DeadlineExceeded,
			Message: fmt.Sprintf("not finished within %d ms; narrow the request, or raise deadline_ms", c.request.Deadline.Milliseconds())}
	case errors.Is(err, workspace.ErrVanished):
		return &protocol.Error{Code: protocol.WorkspaceVanished,
			Message: fmt.Sprintf("the workspace %s was deleted or replaced; start a new daemon in the directory as it is now", protocol.Quote(s.options.Paths.Root))}
	}
	s.log.Error("a request failed", "method", c.request.Method, "error", err)
	cause, _, _ := strings.Cut(secret.Scrub(err.Error()), "\n") // a stack trace is for the log
	return &protocol.Error{Code: protocol.InternalError, Message: cause}
}
