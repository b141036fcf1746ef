package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"rts/protocol"
)

// grace is how long past a request's deadline the daemon may stay silent.
const grace = 2 * time.Second

var errLost = errors.New("lost the connection to the daemon")

// A conn carries one call at a time.
type conn struct {
	file   *os.File
	lines  *protocol.LineReader
	broken bool // it must not carry another call
}

func newConn(file *os.File) *conn {
	return &conn{file: file, lines: protocol.NewLineReader(file)}
}

func (c *conn) close() { c.file.Close() }

// call returns the raw result.
func (c *conn) call(ctx context.Context, request *protocol.Request) ([]byte, error) {
	if request.Deadline > 0 {
		_ = c.file.SetDeadline(time.Now().Add(request.Deadline + grace))
	}
	stop := context.AfterFunc(ctx, c.close)
	reply, err := c.exchange(request)
	c.broken = !stop() || err != nil || !bytes.Equal(reply.ID, request.ID)
	switch {
	case err == nil && reply.Err != nil:
		return nil, reply.Err
	case err == nil:
		return c.lines.Keep(reply.Result), nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, protocol.Errorf(protocol.DeadlineExceeded, "the daemon did not answer within %v", request.Deadline)
	default:
		return nil, fmt.Errorf("%w: %v", errLost, err) //nolint:errorlint // an EOF here is not the caller's end of input
	}
}

func (c *conn) exchange(request *protocol.Request) (protocol.Reply, error) {
	if _, err := c.file.Write(request.Append(make([]byte, 0, 128+len(request.Params)))); err != nil {
		return protocol.Reply{}, err
	}
	line, err := c.lines.Next()
	if err != nil {
		return protocol.Reply{}, err
	}
	if c.lines.Unterminated() {
		return protocol.Reply{}, io.ErrUnexpectedEOF
	}
	return protocol.ParseReply(line)
}

// shutdown stops the daemon and closes c. The daemon hangs up last of all, so
// the workspace is free by then.
func (c *conn) shutdown(ctx context.Context) error {
	defer c.close()
	const patience = 20 * time.Second
	_, err := c.call(ctx, &protocol.Request{ID: []byte("1"), Method: protocol.Shutdown.Name, Deadline: patience})
	if err != nil && !errors.Is(err, errLost) {
		return err
	}
	defer context.AfterFunc(ctx, c.close)()
	if _, err := io.Copy(io.Discard, c.file); errors.Is(err, os.ErrDeadlineExceeded) {
		return fmt.Errorf("the daemon did not stop within %v", patience)
	}
	return ctx.Err()
}
