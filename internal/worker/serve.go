package worker

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"golang.org/x/sys/unix"
)

// memoryCap bounds what a worker may allocate. The largest files that are
// parsed need about half of it.
const memoryCap = 1 << 30

// Serve turns the calling process into a worker: it gives up what a parser does
// not need, then answers jobs on standard input until that ends. The process
// must exit when Serve returns. A job that overruns its budget ends the process
// at once, since nothing else stops C code.
func Serve(handler Handler) error {
	// Scheduling classes belong to threads, so all jobs run on this one.
	runtime.LockOSThread()
	debug.SetMemoryLimit(memoryCap / 2)
	if err := unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}); err != nil {
		return fmt.Errorf("turn core dumps off: %w", err)
	}
	dog := newWatchdog()
	if err := confine(); err != nil {
		return fmt.Errorf("confine the worker: %w", err)
	}

	in, out := bufio.NewReaderSize(os.Stdin, pipeBuffer), bufio.NewWriterSize(os.Stdout, pipeBuffer)
	if err := send(out, []byte(greeting)); err != nil {
		return err
	}
	var body []byte
	for {
		job, err := readJobHeader(in)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		body = slices.Grow(body[:0], job.size)[:job.size]
		if _, err := io.ReadFull(in, body); err != nil {
			return err
		}

		var r reply
		dog.begin(job)
		if r.body, err = handler.handle(job.kind, body); err != nil {
			r.failed, r.body = true, []byte(err.Error())
		}
		// Priority, once given up, cannot be had back.
		r.retire = dog.end() && job.priority != Background
		if err := send(out, r.header(), r.body); err != nil {
			return err
		}
	}
}
