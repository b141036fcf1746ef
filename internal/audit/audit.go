package audit

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"sync"
	"time"
)

const (
	flushDelay      = 100 * time.Millisecond
	mostQueued      = 1 << 14
	longestArgument = 256
	batchBytes      = 256 << 10
)

// An Entry describes one answered request.
type Entry struct {
	Start     time.Time
	Duration  time.Duration
	PID       int    // of the peer
	Method    string // "" if the line named none that exists
	Outcome   string // "ok" or an error code
	Arguments []slog.Attr
}

// A Log writes entries as JSON lines, in batches and behind the caller's back: a
// disk that is slow or full costs entries, and never delays or fails a request.
// Lost entries are counted in the next line that can be written.
type Log struct {
	mu     sync.Mutex // guards queue, lost and timer
	queue  []Entry
	lost   int
	timer  *time.Timer
	ending bool

	flushing sync.Mutex // guards the rest
	to       io.Writer
	batch    bytes.Buffer
	encoder  slog.Handler // writes to batch
}

// NewLog returns a log that writes to to. The caller closes it.
func NewLog(to io.Writer) *Log {
	l := &Log{to: to}
	clean := scrub(longestArgument)
	l.encoder = slog.NewJSONHandler(&l.batch, &slog.HandlerOptions{
		ReplaceAttr: func(groups []string, attr slog.Attr) slog.Attr {
			if len(groups) == 0 && (attr.Key == slog.LevelKey || attr.Key == slog.MessageKey) {
				return slog.Attr{}
			}
			return clean(groups, attr)
		},
	})
	return l
}

// Record queues an entry. It does not block.
func (l *Log) Record(entry Entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queue) == mostQueued || l.ending {
		l.lost++
		return
	}
	if len(l.queue) == 0 {
		l.timer = time.AfterFunc(flushDelay, l.flush)
	}
	l.queue = append(l.queue, entry)
}

// Close writes what is queued. Later entries are dropped.
func (l *Log) Close() {
	l.mu.Lock()
	l.ending = true
	if l.timer != nil {
		l.timer.Stop()
	}
	l.mu.Unlock()
	l.flush()
}

func (l *Log) flush() {
	l.flushing.Lock()
	defer l.flushing.Unlock()

	l.mu.Lock()
	entries, lost := l.queue, l.lost
	l.queue, l.lost = nil, 0
	l.mu.Unlock()

	failed, inBatch := 0, 0
	for i := range entries {
		l.encode(&entries[i], lost)
		inBatch, lost = inBatch+1+lost, 0
		if l.batch.Len() >= batchBytes || i == len(entries)-1 {
			if _, err := l.batch.WriteTo(l.to); err != nil {
				failed += inBatch
			}
			l.batch.Reset()
			inBatch = 0
		}
	}

	l.mu.Lock()
	l.lost += lost + failed
	l.mu.Unlock()
}

func (l *Log) encode(entry *Entry, lost int) {
	record := slog.NewRecord(entry.Start.UTC(), slog.LevelInfo, "", 0)
	record.AddAttrs(
		slog.Int("pid", entry.PID),
		slog.String("method", entry.Method),
		slog.String("outcome", entry.Outcome),
		slog.Int64("duration_us", entry.Duration.Microseconds()),
		slog.GroupAttrs("args", entry.Arguments...),
	)
	if lost > 0 {
		record.AddAttrs(slog.Int("lost_before", lost))
	}
	_ = l.encoder.Handle(context.Background(), record) // a bytes.Buffer takes everything
}
