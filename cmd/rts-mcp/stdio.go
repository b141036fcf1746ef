package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/segmentio/encoding/json"
	"golang.org/x/sys/unix"

	"rts/protocol"
)

// lastReplies is how long calls under way may go on once the input has ended.
const lastReplies = 5 * time.Second

// stdio is the SDK's stdio transport, except that a bad line is answered instead
// of ending the session, and that the end of input waits for pending replies.
type stdio struct{}

func (stdio) Connect(context.Context) (mcp.Connection, error) {
	c := &stdioConn{incoming: make(chan jsonrpc.Message), closed: make(chan struct{}), answered: make(chan struct{}, 1)}
	go c.readLines()
	return c, nil
}

type stdioConn struct {
	incoming chan jsonrpc.Message
	closed   chan struct{}
	closing  sync.Once

	pending  atomic.Int64  // calls read and not answered yet
	answered chan struct{} // signalled after each answer
}

func (c *stdioConn) readLines() {
	defer c.Close()
	lines := protocol.NewLineReader(os.Stdin)
	for {
		line, err := lines.Next()
		if code := protocol.CodeOf(err); code != "" {
			refuse(code, err)
			continue
		} else if err != nil {
			break
		}
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		message, err := jsonrpc.DecodeMessage(bytes.Clone(line))
		if err != nil && json.Valid(line) {
			refuse(protocol.InvalidRequest, err)
			continue
		} else if err != nil {
			refuse(protocol.ParseError, err)
			continue
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			c.pending.Add(1)
		}
		select {
		case c.incoming <- message:
		case <-c.closed:
			return
		}
	}
	for timeout := time.After(lastReplies); c.pending.Load() > 0; {
		select {
		case <-c.answered:
		case <-timeout:
			return
		}
	}
}

// refuse answers a line that is not one JSON-RPC message. Like every write, it
// is a single call, which os.File keeps whole among concurrent ones.
func refuse(code protocol.Code, cause error) {
	message := "send one JSON-RPC 2.0 message per line: " + protocol.Quote(cause.Error())
	_, _ = os.Stdout.Write(protocol.AppendError(nil, []byte("null"), &protocol.Error{Code: code, Message: message}))
}

func (c *stdioConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-c.incoming:
		return message, nil
	case <-c.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *stdioConn) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(append(line, '\n'))
	if _, ok := message.(*jsonrpc.Response); ok {
		c.pending.Add(-1)
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return err
}

func (c *stdioConn) Close() error {
	c.closing.Do(func() { close(c.closed) })
	return nil
}

func (*stdioConn) SessionID() string { return "" }

// hostGone returns a channel that is closed once the parent has exited or nobody
// reads the output. The end of input does not tell: any process that the host
// started may hold that pipe open. A parent-death signal would also come when
// only the host's starting thread ends.
func hostGone() <-chan struct{} {
	const intervalMillis = 1000
	gone, parent := make(chan struct{}), os.Getppid()
	go func() {
		defer close(gone)
		for os.Getppid() == parent {
			output := []unix.PollFd{{Fd: int32(unix.Stdout)}}
			if _, err := unix.Poll(output, intervalMillis); err == nil && output[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
				return
			} else if output[0].Revents != 0 { // a file that cannot be polled
				time.Sleep(intervalMillis * time.Millisecond)
			}
		}
	}()
	return gone
}
