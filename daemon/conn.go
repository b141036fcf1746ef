package daemon

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"rts/internal/worker"
	"rts/protocol"
)

// A conn is one client connection. To jsonrpc2, which runs its read loop and
// puts its replies in sequence, it is both the stream and the handler.
//
// That library re-encodes what it carries, bends ids and closes on a bad line.
// So it is shown only a ticket for each request, and the real envelope, params
// and reply pass beside it as bytes.
type conn struct {
	server *Server
	peer   *peer
	link   *link
	ctx    context.Context // ends when the client is gone
	cancel context.CancelFunc

	calls    sync.WaitGroup // requests on goroutines of their own
	inFlight atomic.Int64   // slots taken
	unsent   atomic.Int64   // requests not yet answered in full
	cost     time.Duration  // a moving average over its turns; guarded by turns.mu

	// Only the reader uses these.
	request protocol.Request // the one that the latest ticket stands for
	size    int              // the length of its line
	buffers buffers

	// sending is guarded by the library's lock, which it holds from onSend
	// through WriteObject.
	sending []byte
}

func serveConn(ctx context.Context, s *Server, p *peer, socket *net.UnixConn) *conn {
	c := &conn{server: s, peer: p}
	c.ctx, c.cancel = context.WithCancel(worker.WithClient(ctx))
	c.link = newLink(c, socket)
	quiet := slog.NewLogLogger(s.log.Handler(), slog.LevelDebug)
	jsonrpc2.NewConn(ctx, c, c, jsonrpc2.OnSend(c.onSend), jsonrpc2.SetLogger(quiet))
	return c
}

// ReadObject gives the library the ticket of the next valid request, and itself
// answers the lines that are not one.
func (c *conn) ReadObject(message any) error {
	for {
		line, err := c.link.next()
		switch {
		case errors.Is(err, io.EOF):
			c.outlastCalls()
			return err
		case err != nil && protocol.CodeOf(err) == "":
			return err
		case err != nil:
			c.request = protocol.Request{ID: []byte("null")}
		case len(bytes.TrimSpace(line)) == 0:
			continue
		default:
			c.request, err = protocol.ParseRequest(line)
			c.size = len(line)
		}
		route := c.server.routes[c.request.Method]
		if err == nil && route == nil {
			err = unknownMethod(c.request.Method)
		}
		if err == nil {
			return message.(json.Unmarshaler).UnmarshalJSON(route.ticket)
		}
		if call := c.newCall(nil, route); call != nil {
			call.finish(nil, err)
		}
	}
}

// outlastCalls holds the end of input back from the library, which would drop
// the pending replies: a client that has only closed its sending side still
// gets them. It returns early if the client is really gone.
func (c *conn) outlastCalls() {
	if !c.busy() {
		return
	}
	go func() {
		c.calls.Wait()
		c.hangUp()
	}()
	c.link.awaitHangUp()
}

// Handle admits a request. It runs on the reader, so that a cancel or a buffer
// takes effect in the order of the lines.
func (c *conn) Handle(_ context.Context, rpc *jsonrpc2.Conn, ticket *jsonrpc2.Request) {
	route := c.server.routes[ticket.Method]
	call := c.newCall(rpc, route)
	if call == nil {
		return
	}
	if route.spec != protocol.Cancel.Spec {
		if c.inFlight.Load() == protocol.MaxInFlight {
			call.finish(nil, protocol.Errorf(protocol.Busy, "%d requests are in flight on this connection; wait for a reply, or cancel one", protocol.MaxInFlight))
			return
		}
		c.inFlight.Add(1)
		call.slot = ticket.ID
	}
	route.serve(call)
}

// newCall takes over c.request. Once the daemon is stopping it hangs up instead,
// as soon as the earlier requests are answered, and returns nil.
func (c *conn) newCall(rpc *jsonrpc2.Conn, route *route) *call {
	request := c.request
	c.request = protocol.Request{} // it points into a line that may be large
	if !c.server.begin() {
		c.calls.Wait()
		c.hangUp()
		return nil
	}
	c.unsent.Add(1)
	request.ID = bytes.Clone(request.ID)
	return &call{conn: c, rpc: rpc, route: route, request: request, start: time.Now()}
}

// onSend runs when a reply is next in line. Its slot is freed here: before the
// client can see the reply, but not while replies pile up behind one that the
// client does not read.
func (c *conn) onSend(_ *jsonrpc2.Request, response *jsonrpc2.Response) {
	c.sending = *response.Result
	if response.ID != (jsonrpc2.ID{}) {
		c.inFlight.Add(-1)
	}
}

// WriteObject writes the line that onSend has just seen.
func (c *conn) WriteObject(any) error {
	line := c.sending
	c.sending = nil
	return c.link.write(line)
}

// Close is called by the library, on the reader, when the reader ends.
func (c *conn) Close() error {
	c.hangUp()
	c.calls.Wait()
	c.buffers.clearAll()
	c.link.release()
	c.server.forget(c)
	return nil
}

// hangUp stops the connection's work and ends its reader. It does not block.
func (c *conn) hangUp() {
	c.cancel()
	c.link.socket.Close()
}

func (c *conn) busy() bool { return c.unsent.Load() > 0 }
