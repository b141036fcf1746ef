package rtstest

import (
	"bytes"
	"net"
	"testing"
	"time"

	"rts/protocol"
)

// A Conn is one raw connection, for tests of the wire and of buffers.
type Conn struct {
	*net.UnixConn
	t     testing.TB
	lines *protocol.LineReader
}

// Dial connects to a socket. The connection is closed with the test.
func Dial(t testing.TB, socket string) *Conn {
	t.Helper()
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return &Conn{UnixConn: conn, t: t, lines: protocol.NewLineReader(conn)}
}

// Send writes lines, each with a newline after it, in one write.
func (c *Conn) Send(lines ...string) {
	c.t.Helper()
	var all []byte
	for _, line := range lines {
		all = append(append(all, line...), '\n')
	}
	_ = c.SetWriteDeadline(time.Now().Add(patience))
	if _, err := c.Write(all); err != nil {
		c.t.Fatalf("sending: %v", err)
	}
}

// Line returns the next line, or the error that ended the connection.
func (c *Conn) Line() ([]byte, error) {
	_ = c.SetReadDeadline(time.Now().Add(patience))
	line, err := c.lines.Next()
	return bytes.Clone(line), err
}

// Receive returns the next reply.
func (c *Conn) Receive() protocol.Reply {
	c.t.Helper()
	line, err := c.Line()
	if err != nil {
		c.t.Fatalf("receiving: %v", err)
	}
	reply, err := protocol.ParseReply(line)
	if err != nil {
		c.t.Fatalf("%v: %s", err, line)
	}
	return reply
}

// Ask sends a request with params as JSON, or "" for none, and returns its reply.
func (c *Conn) Ask(method, params string) protocol.Reply {
	c.t.Helper()
	c.Send(Request("1", method, params, ""))
	return c.Receive()
}

// Request returns the line of a request. Its id, params and further members of
// the envelope are JSON; the last two may be "".
func Request(id, method, params, members string) string {
	line := `{"jsonrpc":"2.0","id":` + id + `,"method":"` + method + `"`
	if params != "" {
		line += `,"params":` + params
	}
	if members != "" {
		line += "," + members
	}
	return line + "}"
}

// Outcome returns a reply's error code, or "" for a result.
func Outcome(reply protocol.Reply) protocol.Code {
	if reply.Err == nil {
		return ""
	}
	return reply.Err.Code
}
