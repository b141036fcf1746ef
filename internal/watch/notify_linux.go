package watch

import (
	"bytes"
	"encoding/binary"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// drainPause paces the background reader, so that a file written without
	// pause costs a hundred reads a second and not one for each write.
	drainPause = 10 * time.Millisecond
	// maxNews bounds the entries remembered between Syncs. Past it, a sweep is
	// the cheaper way to find them.
	maxNews      = 100_000
	maxEventSize = unix.SizeofInotifyEvent + unix.NAME_MAX + 1
)

// A notifier gathers inotify events. The kernel queues an event before the call
// that caused it returns, and events leave the queue only under mu, so take has
// heard of every change that finished before it. A goroutine also empties the
// queue between Syncs, to keep it from overflowing and to signal Wake.
type notifier struct {
	log     *slog.Logger
	wake    func()
	on      atomic.Bool // written under mu
	stopper int         // an eventfd that ends the reader
	reader  sync.WaitGroup

	mu      sync.Mutex
	fd      int
	watches map[int32]*watch
	limit   int // on len(watches)
	news    news
	waking  *time.Timer // non-nil while a signal is on its way
	buf     [64 << 10]byte
}

// newNotifier returns a notifier that is inactive if poll is set or the kernel
// refuses.
func newNotifier(poll bool, wake func(), log *slog.Logger) *notifier {
	n := &notifier{log: log, wake: wake}
	if poll {
		return n
	}
	var err error
	if n.fd, err = unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC); err == nil {
		if n.stopper, err = unix.Eventfd(0, unix.EFD_CLOEXEC); err != nil {
			_ = unix.Close(n.fd)
		}
	}
	if err != nil {
		log.Warn("polling for changes", "reason", "no inotify instance; raise fs.inotify.max_user_instances", "error", err)
		return n
	}
	n.watches, n.limit = map[int32]*watch{}, watchLimit()
	n.on.Store(true)
	n.reader.Go(n.readInBackground)
	return n
}

func (n *notifier) active() bool { return n.on.Load() }

func (n *notifier) close() {
	n.mu.Lock()
	n.stop()
	n.mu.Unlock()
	n.reader.Wait()
}

// giveUp turns to polling. The caller holds mu.
func (n *notifier) giveUp(reason string, err error) {
	n.log.Warn("polling for changes", "reason", reason, "error", err)
	n.stop()
}

// stop has the reader close the descriptors, which frees every watch. The caller
// holds mu.
func (n *notifier) stop() {
	if n.on.Swap(false) {
		n.watches = nil
		_, _ = unix.Write(n.stopper, binary.NativeEndian.AppendUint64(nil, 1))
	}
}

func (n *notifier) readInBackground() {
	fds := []unix.PollFd{{Fd: int32(n.stopper), Events: unix.POLLIN}, {Fd: int32(n.fd), Events: unix.POLLIN}}
	for {
		_, _ = unix.Poll(fds, -1)
		n.mu.Lock()
		if !n.active() {
			n.mu.Unlock()
			_, _ = unix.Close(n.fd), unix.Close(n.stopper)
			return
		}
		if n.drain() && n.waking == nil {
			n.waking = time.AfterFunc(wakeDelay, n.wakeIfUnread)
		}
		n.mu.Unlock()
		_, _ = unix.Poll(fds[:1], int(drainPause.Milliseconds()))
	}
}

func (n *notifier) wakeIfUnread() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.waking = nil; n.news.any() {
		n.wake()
	}
}

// take returns all that has happened since the last call.
func (n *notifier) take() news {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.active() {
		n.drain()
	}
	taken := n.news
	n.news = news{}
	taken.lost = taken.lost || !n.active()
	return taken
}

// drain reads the events that are queued now, and does not chase those that
// arrive meanwhile. It reports whether there is news.
func (n *notifier) drain() bool {
	if n.readEvents() > len(n.buf)-maxEventSize {
		queued, err := unix.IoctlGetInt(n.fd, unix.TIOCINQ) // FIONREAD
		n.news.lost = n.news.lost || err != nil
		for size := 1; queued > 0 && size > 0; queued -= size {
			size = n.readEvents()
		}
	}
	return n.news.any()
}

// readEvents handles one buffer of events and returns its size.
func (n *notifier) readEvents() int {
	size, err := unix.Read(n.fd, n.buf[:])
	if err != nil {
		n.news.lost = n.news.lost || !errors.Is(err, unix.EAGAIN)
		return 0
	}
	for rest := n.buf[:size]; len(rest) > 0; {
		wd, mask := int32(binary.NativeEndian.Uint32(rest)), binary.NativeEndian.Uint32(rest[4:])
		end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(rest[12:]))
		n.handle(wd, mask, bytes.TrimRight(rest[unix.SizeofInotifyEvent:end], "\x00"))
		rest = rest[end:]
	}
	return size
}

func (n *notifier) handle(wd int32, mask uint32, name []byte) {
	if mask&(unix.IN_Q_OVERFLOW|unix.IN_UNMOUNT) != 0 {
		n.news.lost = true
	}
	w := n.watches[wd]
	if w == nil {
		return
	}
	for path := range w.followers[string(name)] {
		n.news.addPath(path)
	}
	var how touch
	switch {
	case mask&unix.IN_IGNORED != 0:
		how = replaced
		delete(n.watches, wd)
	case mask&(unix.IN_CREATE|unix.IN_MOVED_TO) != 0:
		how = written | replaced
	case mask&unix.IN_MODIFY != 0:
		how = written
	}
	if len(n.news.entries) >= maxNews {
		n.news.lost = true
		return
	}
	for _, d := range w.dirs {
		// A directory's parent hears the same of it, by name.
		if len(name) > 0 || how != 0 || d.parent == nil {
			n.news.addEntry(location{d, string(name)}, how)
		}
	}
}

func (n *news) any() bool { return n.lost || len(n.entries) > 0 || len(n.paths) > 0 }

func (n *news) addEntry(at location, how touch) {
	if n.entries == nil {
		n.entries = map[location]touch{}
	}
	n.entries[at] |= how
}

func (n *news) addPath(path string) {
	if n.paths == nil {
		n.paths = map[string]bool{}
	}
	n.paths[path] = true
}
