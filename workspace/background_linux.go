package workspace

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// inBackground runs work on a thread that gives way to queries and to the
// user's other programs.
func inBackground(work func()) {
	// Any nicer, and on a busy machine the collector waits for this thread for seconds.
	const niceness = 5
	done := make(chan struct{})
	go func() {
		defer close(done)
		// A thread cannot raise its priority again. Left locked, it ends with the goroutine.
		runtime.LockOSThread()
		if thread := unix.Gettid(); thread == unix.Getpid() {
			// The main thread would not end, and stands for the process. Hold it, and take another.
			defer runtime.UnlockOSThread()
			inBackground(work)
		} else {
			_ = unix.Setpriority(unix.PRIO_PROCESS, thread, niceness) // at worst, work runs at full priority
			work()
		}
	}()
	<-done
}
