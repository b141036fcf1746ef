package main

import (
	"os"
	"runtime/debug"
	"strconv"

	"golang.org/x/sys/unix"
)

// detach closes the descriptors that leaked through the client from its host,
// which might wait for their end, and returns the one that the client waits on.
func detach() *os.File {
	const report = 3
	unix.CloseOnExec(report)
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		// All that this process has opened itself is close-on-exec.
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd > report && err == nil && flags&unix.FD_CLOEXEC == 0 {
			unix.Close(fd)
		}
	}
	return os.NewFile(report, "report")
}

// forbidCoreDumps keeps the text of the workspace out of crash collectors.
// Workers inherit both settings.
func forbidCoreDumps() {
	_ = unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}) // lowering a limit cannot fail
	// Linux ignores that limit when dumps are piped to a program. This leaves
	// all memory out of such a dump; other systems have no such file.
	if filter, err := os.OpenFile("/proc/self/coredump_filter", os.O_WRONLY, 0); err == nil {
		_, _ = filter.WriteString("0")
		filter.Close()
	}
}

// keepCrashReport has the runtime append its report of a crash to path, since a
// detached daemon has no stderr. An unwritable cache costs only the report.
func keepCrashReport(path string) {
	const mostKept = 1 << 20
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(path); err == nil && info.Size() > mostKept {
		flags |= os.O_TRUNC
	}
	if file, err := os.OpenFile(path, flags, 0o600); err == nil {
		_ = debug.SetCrashOutput(file, debug.CrashOptions{})
		file.Close()
	}
}
