package daemon

import (
	"net"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"rts/protocol"
)

// A link moves lines over a connection's socket, within the daemon's bounds on
// the memory and time that a message may take.
type link struct {
	conn   *conn
	socket *net.UnixConn

	// Only the reader uses these.
	lines   *protocol.LineReader
	charged bool // the line buffer is on the ledger

	writing sync.Mutex

	// When the message now crossing the socket began to, as time since the
	// daemon's start; 0 if there is none.
	readingSince, writingSince atomic.Int64
}

func newLink(c *conn, socket *net.UnixConn) *link {
	l := &link{conn: c, socket: socket}
	l.lines = protocol.NewLineReader(l)
	l.lines.Grow = l.grow
	return l
}

// next returns the next line. A *protocol.Error stands for a line that was
// dropped; any other error ends the connection.
func (l *link) next() ([]byte, error) {
	line, err := l.lines.Next()
	l.stopReadClock()
	return line, err
}

// Read feeds the line reader. A client may be silent between lines for as long
// as it likes, but not within one.
func (l *link) Read(p []byte) (int, error) {
	if l.lines.Size() <= smallMessage {
		l.release()
	}
	if !l.lines.Midline() {
		l.stopReadClock()
	} else if l.readingSince.Load() == 0 {
		_ = l.socket.SetReadDeadline(l.startClock(&l.readingSince))
	}
	return l.socket.Read(p)
}

func (l *link) stopReadClock() {
	if l.readingSince.Load() != 0 {
		l.readingSince.Store(0)
		_ = l.socket.SetReadDeadline(time.Time{})
	}
}

// startClock notes that a message begins to cross, and returns its deadline.
func (l *link) startClock(since *atomic.Int64) time.Time {
	now, s := time.Now(), l.conn.server
	since.Store(int64(now.Sub(s.started)))
	return now.Add(s.options.Stall)
}

// stalled returns for how long a message has been crossing the socket.
func (l *link) stalled() time.Duration {
	var longest time.Duration
	now := time.Since(l.conn.server.started)
	for _, since := range []int64{l.readingSince.Load(), l.writingSince.Load()} {
		if since != 0 {
			longest = max(longest, now-time.Duration(since))
		}
	}
	return longest
}

// grow waits for room for a long line. It asks at once for the most that the
// line can come to, so that no reader holds a part while it waits for more.
func (l *link) grow(size int) error {
	if size <= smallMessage || l.charged {
		return nil
	}
	l.stopReadClock() // the wait is not the client's fault
	s := l.conn.server
	err := s.arriving.await(l.conn, protocol.MaxMessage, s.options.Stall)
	l.charged = err == nil
	awaitCollector()
	return err
}

// release takes the line buffer off the ledger.
func (l *link) release() {
	if l.charged {
		l.conn.server.arriving.give(l.conn, protocol.MaxMessage)
		l.charged = false
	}
}

// write sends one line, and hangs up on a client that does not take it in time.
func (l *link) write(line []byte) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	_ = l.socket.SetWriteDeadline(l.startClock(&l.writingSince))
	_, err := l.socket.Write(line)
	l.writingSince.Store(0)
	if err != nil {
		l.conn.hangUp()
	}
	return err
}

// awaitHangUp returns when either side has closed the socket for good. It is for
// after the end of input, which a half close gives too.
func (l *link) awaitHangUp() {
	raw, err := l.socket.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Read(func(fd uintptr) bool {
		state := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}
		for {
			if _, err := unix.Poll(state, 0); err != unix.EINTR {
				return state[0].Revents&(unix.POLLHUP|unix.POLLERR) != 0
			}
		}
	})
}
