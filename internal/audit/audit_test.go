package audit

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestFullDiskCostsOnlyEntriesAndTheyAreCounted(t *testing.T) {
	var written bytes.Buffer
	full := true
	log := NewLog(writerFunc(func(p []byte) (int, error) {
		if full {
			return 0, syscall.ENOSPC
		}
		return written.Write(p)
	}))
	for range 3 {
		log.Record(Entry{Method: "lost"})
	}
	log.flush()
	log.flushing.Lock()
	full = false
	log.flushing.Unlock()
	log.Record(Entry{Start: time.Unix(0, 0), Duration: time.Millisecond, PID: 9, Method: "kept", Outcome: "ok"})
	log.Close()
	want := `{"time":"1970-01-01T00:00:00Z","pid":9,"method":"kept","outcome":"ok","duration_us":1000,"lost_before":3}` + "\n"
	if written.String() != want {
		t.Errorf("got %swant %s", &written, want)
	}
}

func TestStuckDiskBlocksNoRequestAndBoundsTheQueue(t *testing.T) {
	stuck, resume := make(chan struct{}, 1), make(chan struct{})
	log := NewLog(writerFunc(func(p []byte) (int, error) {
		select {
		case stuck <- struct{}{}:
		default:
		}
		<-resume
		return len(p), nil
	}))
	log.Record(Entry{})
	<-stuck
	for range 2 * mostQueued {
		log.Record(Entry{})
	}
	if len(log.queue) != mostQueued || log.lost != mostQueued {
		t.Errorf("%d queued and %d lost", len(log.queue), log.lost)
	}
	close(resume)
	log.Close()
}

func TestErrorLogScrubsEveryKindOfValue(t *testing.T) {
	token := "ghp_" + strings.Repeat("Zq7", 12)
	var written bytes.Buffer
	log := NewErrorLog(&written, slog.LevelInfo).With("bound", token)
	log.Error("saw "+token, "error", errors.New(token), "list", []string{token}, "bytes", []byte(token),
		slog.Group("group", "url", "https://me:hunter2@example.com/"), "terminal", "\x1b[2J")
	got := written.String()
	if strings.Contains(got, "Zq7") || strings.Contains(got, "90 113 55") || strings.Contains(got, "hunter2") || strings.Contains(got, "\x1b") || !strings.Contains(got, "example.com") {
		t.Errorf("got %s", got)
	}
}

func TestFileIsPrivateAndRotatedBySize(t *testing.T) {
	dir := t.TempDir()
	file := NewFile(filepath.Join(dir, "audit.log"))
	for range 9 {
		if _, err := file.Write(make([]byte, 1<<20)); err != nil {
			t.Fatal(err)
		}
	}
	entries, _ := os.ReadDir(dir)
	if len(entries) != 2 {
		t.Fatalf("got %v", entries)
	}
	for _, entry := range entries {
		if info, _ := entry.Info(); info.Mode() != 0o600 || info.Size() > 8<<20 {
			t.Errorf("%s: mode %v, %d bytes", entry.Name(), info.Mode(), info.Size())
		}
	}
}
