package rundir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// ErrNotRunning means that no daemon listens for the workspace.
var ErrNotRunning = errors.New("no daemon is running for this workspace")

// Dial connects to the workspace's daemon: at p.Socket, or else at the socket
// recorded in the cache by a daemon that has another environment. It returns
// the daemon's record too; only Socket is sure to be set in it.
func (p Paths) Dial() (*os.File, Record, error) {
	conn, err := DialSocket(p.Socket)
	if err == nil {
		record := readRecord(p.socketLock())
		record.Socket = p.Socket
		return conn, record, nil
	}
	record := readRecord(p.cacheLock())
	if !errors.Is(err, ErrNotRunning) || record.Socket == p.Socket {
		return nil, Record{}, err
	}
	// The record may be stale, and its path taken by another user since.
	if info, err := os.Lstat(record.Socket); err != nil || !isOwn(info) {
		return nil, Record{}, ErrNotRunning
	}
	conn, err = DialSocket(record.Socket)
	return conn, record, err
}

// served reports whether a daemon accepts connections. That a dial succeeds is
// not enough, since a killed daemon's child holds its socket until it execs. A
// live daemon answers the end of input with its own; a dying socket resets.
func (p Paths) served() bool {
	conn, _, err := p.Dial()
	if err != nil {
		return false
	}
	defer conn.Close()
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _ = syscall.Shutdown(int(fd), syscall.SHUT_WR) }) // the read tells
	}
	_ = conn.SetReadDeadline(time.Now().Add(2 * time.Second))
	_, err = conn.Read(make([]byte, 1))
	return !errors.Is(err, syscall.ECONNRESET)
}

// DialSocket connects to the daemon at a socket. The file's name is that path.
func DialSocket(socket string) (*os.File, error) {
	fd, err := connect(socket)
	// A full backlog clears as soon as the daemon is scheduled.
	for wait := time.Millisecond; errors.Is(err, syscall.EAGAIN) && wait < 2*time.Second; wait *= 2 {
		time.Sleep(wait)
		fd, err = connect(socket)
	}
	switch {
	case err == nil:
		return os.NewFile(uintptr(fd), socket), nil
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, syscall.ENOTSOCK):
		return nil, ErrNotRunning
	default:
		return nil, SocketError(socket, err)
	}
}

func connect(socket string) (int, error) {
	syscall.ForkLock.RLock()
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return -1, err
	}
	if err = syscall.SetNonblock(fd, true); err == nil {
		err = syscall.Connect(fd, &syscall.SockaddrUnix{Name: socket})
	}
	if err != nil {
		syscall.Close(fd)
		return -1, err
	}
	return fd, nil
}

// SocketError explains a failure to use the socket, from either side.
func SocketError(socket string, err error) error {
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.EAFNOSUPPORT) {
		return fmt.Errorf("cannot use the socket %s: %w; if this is a sandbox, allow Unix sockets at that path or run rts outside it", socket, err)
	}
	return fmt.Errorf("cannot use the socket %s: %w", socket, err)
}
