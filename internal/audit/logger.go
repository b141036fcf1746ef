// Package audit writes the daemon's two logs: a line for each request, and the
// error log. Everything in either passes through one function that takes out
// secrets. It knows nothing of what a request means.
package audit

import (
	"io"
	"log/slog"
	"strings"

	"gopkg.in/natefinch/lumberjack.v2"

	"rts/internal/secret"
)

// NewErrorLog returns a logger for people to read.
func NewErrorLog(to io.Writer, level slog.Level) *slog.Logger {
	const longestValue = 16 << 10 // room for a stack trace
	return slog.New(slog.NewTextHandler(to, &slog.HandlerOptions{Level: level, ReplaceAttr: scrub(longestValue)}))
}

// scrub returns the hook through which every logged value goes. It masks before
// it cuts, since the start of a secret may not look like one.
func scrub(longest int) func([]string, slog.Attr) slog.Attr {
	return func(groups []string, attr slog.Attr) slog.Attr {
		kind := attr.Value.Kind()
		if kind != slog.KindString && kind != slog.KindAny || len(groups) == 0 && attr.Key == slog.LevelKey {
			return attr
		}
		text := attr.Value.String()
		if raw, ok := attr.Value.Any().([]byte); ok {
			text = string(raw) // not a list of numbers, in which no secret is seen
		}
		text = secret.Scrub(text)
		if len(text) > longest {
			text = strings.ToValidUTF8(text[:longest], "") + "…"
		}
		return slog.String(attr.Key, text)
	}
}

// A File is a log file of mode 0600 that is rotated by size, with one older file
// kept. It is open only during a write, so it needs no closing and comes back
// after it is deleted.
type File struct{ rotating *lumberjack.Logger }

// NewFile returns the log file at path.
func NewFile(path string) File {
	const megabytes = 8
	return File{&lumberjack.Logger{Filename: path, MaxSize: megabytes, MaxBackups: 1}}
}

func (f File) Write(lines []byte) (int, error) {
	defer f.rotating.Close()
	return f.rotating.Write(lines)
}
