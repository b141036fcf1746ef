package daemon

import (
	"context"
	"net"
	"os"
	"sync/atomic"
	"time"

	"rts/protocol"
)

// Bounds on open connections.
const (
	maxConnections        = 512
	maxConnectionsPerPeer = 256
)

// A peer is a client process. Shares are counted by peer as well as by
// connection, so that opening more connections gains a process nothing.
type peer struct {
	pid     int
	conns   int          // guarded by Server.mu
	queries atomic.Int64 // running or waiting for a turn
}

// welcome serves a new connection, if it is this user's and there is room.
func (s *Server) welcome(socket *net.UnixConn) {
	uid, pid, err := credentials(socket)
	if err != nil || uid != os.Geteuid() {
		s.log.Warn("refused a connection from another user", "uid", uid, "pid", pid, "error", err)
		socket.Close()
		return
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.peers[pid]
	if p == nil {
		p = &peer{pid: pid}
	}
	if len(s.conns) == maxConnections || p.conns == maxConnectionsPerPeer {
		full := &protocol.Error{Code: protocol.Busy, Message: "too many connections; close some, or send several requests on one"}
		_, _ = socket.Write(protocol.AppendError(nil, []byte("null"), full)) // a new socket has room for it
		socket.Close()
		return
	}
	p.conns++
	s.peers[pid] = p
	s.readers.Add(1)
	s.conns[serveConn(context.Background(), s, p, socket)] = struct{}{}
}

// forget undoes welcome.
func (s *Server) forget(c *conn) {
	defer s.readers.Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.conns, c)
	if c.peer.conns--; c.peer.conns == 0 {
		delete(s.peers, c.peer.pid)
	}
	s.lastSeen = time.Now()
}

// credentials asks the kernel who is at the other end.
func credentials(socket *net.UnixConn) (uid, pid int, err error) {
	raw, err := socket.SyscallConn()
	if err != nil {
		return 0, 0, err
	}
	if controlErr := raw.Control(func(fd uintptr) { uid, pid, err = peerCredentials(int(fd)) }); controlErr != nil {
		return 0, 0, controlErr
	}
	return uid, pid, err
}
