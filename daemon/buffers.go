package daemon

import (
	"sync/atomic"

	"rts/protocol"
)

// buffers is one connection's unsaved text. Only its reader may use it.
type buffers struct {
	byPath map[string]*buffer
	bytes  int
}

// A buffer stays on the ledger until it is neither set nor seen by a running query.
type buffer struct {
	conn  *conn
	text  string
	users atomic.Int64
}

func (b *buffer) release() {
	if b.users.Add(-1) == 0 {
		b.conn.server.unsaved.give(b.conn, len(b.text))
	}
}

func (c *conn) setBuffer(params protocol.BufferSetParams) (protocol.Empty, error) {
	path, err := c.bufferPath(params.File)
	if err != nil {
		return protocol.Empty{}, err
	}
	// Text that is out of date must not stay in force when its successor is refused.
	all := &c.buffers
	all.clear(path)
	if len(all.byPath) == protocol.MaxBuffers || all.bytes+len(params.Text) > protocol.MaxBufferBytes {
		return protocol.Empty{}, protocol.Errorf(protocol.InvalidParams,
			"a connection may hold %d buffers and %d MiB of text; clear some with Buffer.Clear", protocol.MaxBuffers, protocol.MaxBufferBytes>>20)
	}
	if err := c.server.unsaved.take(c, len(params.Text)); err != nil {
		return protocol.Empty{}, err
	}
	if all.byPath == nil {
		all.byPath = make(map[string]*buffer)
	}
	b := &buffer{conn: c, text: params.Text}
	b.users.Store(1)
	all.byPath[path] = b
	all.bytes += len(b.text)
	return protocol.Empty{}, nil
}

func (c *conn) clearBuffer(params protocol.BufferClearParams) (protocol.Empty, error) {
	path, err := c.bufferPath(params.File)
	if err == nil {
		c.buffers.clear(path)
	}
	return protocol.Empty{}, err
}

func (c *conn) bufferPath(file string) (string, error) {
	path, err := protocol.RelativePath(c.server.options.Paths.Root, file)
	if err == nil && path == "" {
		err = protocol.Errorf(protocol.InvalidParams, "file names the root; give a file under it")
	}
	return path, err
}

func (all *buffers) clear(path string) {
	if b := all.byPath[path]; b != nil {
		delete(all.byPath, path)
		all.bytes -= len(b.text)
		b.release()
	}
}

func (all *buffers) clearAll() {
	for path := range all.byPath {
		all.clear(path)
	}
}

// borrow returns the texts as they are now, by path, for a query that calls
// release when it is done with them.
func (all *buffers) borrow() (texts map[string]string, release func()) {
	if len(all.byPath) == 0 {
		return nil, func() {}
	}
	texts = make(map[string]string, len(all.byPath))
	held := make([]*buffer, 0, len(all.byPath))
	for path, b := range all.byPath {
		b.users.Add(1)
		texts[path] = b.text
		held = append(held, b)
	}
	return texts, func() {
		for _, b := range held {
			b.release()
		}
	}
}
