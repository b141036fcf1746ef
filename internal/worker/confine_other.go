//go:build !linux

package worker

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// Without Linux's facilities the watchdog does their work: it notices a worker
// that has overgrown or lost its daemon. System calls are not filtered.

func processAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func confine() error { return nil }

// overgrown reads the peak resident size, which macOS gives in bytes.
func overgrown(u *unix.Rusage) bool { return u.Maxrss > memoryCap }

func threadID() int { return 0 }

func runOnlyWhenIdle(int) {}
