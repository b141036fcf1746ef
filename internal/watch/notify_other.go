//go:build !linux

package watch

import (
	"log/slog"

	"rts/internal/source"
)

// A notifier hears nothing on this system, whose event interfaces cannot be read
// to a point that is known to be current. Every Sync is a sweep.
type notifier struct{}

func newNotifier(bool, func(), *slog.Logger) *notifier { return &notifier{} }

func (*notifier) active() bool                 { return false }
func (*notifier) take() news                   { return news{lost: true} }
func (*notifier) watch(*dir, source.Dir, bool) {}
func (*notifier) unwatch(*dir)                 {}
func (*notifier) follow(string) bool           { return false }
func (*notifier) suspect(string)               {}
func (*notifier) close()                       {}
