package worker

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// stallLimit bounds the wait for a worker that uses no processor time, such as
// a stopped one. It is long because a busy machine may starve a background
// worker, which is no fault of the job.
const stallLimit = 5 * time.Minute

// pipeBuffer is the size of the buffers at either end of a pipe.
const pipeBuffer = 64 << 10

var errStalled = errors.New("the parser worker stopped responding")

// process is the daemon's end of one worker. One job uses it at a time.
type process struct {
	cmd           *exec.Cmd
	jobs, replies *os.File
	out           *bufio.Writer
	in            *bufio.Reader
	exited        chan struct{} // closed once the process has been reaped
	expiry        *time.Timer   // set while idle; guarded by Pool.mu
}

func startProcess(command []string) (*process, error) {
	if len(command) == 0 {
		return nil, errors.New("no worker command is configured")
	}
	stdin, jobs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	replies, stdout, err := os.Pipe()
	if err != nil {
		jobs.Close()
		return nil, err
	}
	defer stdout.Close()

	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Dir = stdin, stdout, "/"
	// One thread works and one watches it. Nothing of the daemon's environment
	// is passed on.
	cmd.Env = []string{"GOMAXPROCS=2", "GOTRACEBACK=none"}
	cmd.SysProcAttr = processAttributes()
	w := &process{
		cmd: cmd, jobs: jobs, replies: replies,
		out:    bufio.NewWriterSize(jobs, pipeBuffer),
		in:     bufio.NewReaderSize(replies, pipeBuffer),
		exited: make(chan struct{}),
	}
	started := make(chan error)
	go w.supervise(started)
	return w, <-started
}

// supervise starts the process and reaps it.
func (w *process) supervise(started chan<- error) {
	// Linux sends the parent-death signal when the starting thread ends, so that
	// thread is held for as long as the worker lives.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(w.exited)
	defer w.jobs.Close()
	defer w.replies.Close()
	err := w.cmd.Start()
	started <- err
	if err == nil {
		_ = w.cmd.Wait() // the outcome is in ProcessState
	}
}

// kill ends the process and fails any exchange at once, without waiting.
func (w *process) kill() {
	_ = w.cmd.Process.Kill() // fails only if it has ended already
	w.jobs.Close()
	w.replies.Close()
}

// fate says how the process ended. It is valid once exited is closed.
func (w *process) fate() string { return w.cmd.ProcessState.String() }

func (w *process) awaitGreeting(ctx context.Context) error {
	return w.converse(ctx, func() error {
		var b [len(greeting)]byte
		if _, err := io.ReadFull(w.in, b[:]); err != nil {
			return err
		}
		if string(b[:]) != greeting {
			return errors.New("it is not a worker of this version")
		}
		return nil
	})
}

// exchange runs one job. After an error the process is of no further use.
func (w *process) exchange(ctx context.Context, job jobHeader, parts [][]byte) (r reply, err error) {
	err = w.converse(ctx, func() error {
		if err := send(w.out, job.encode(), parts...); err != nil {
			return err
		}
		r, err = readReply(w.in)
		return err
	})
	return r, err
}

// converse runs talk, which uses the pipes, and kills the process if ctx ends.
func (w *process) converse(ctx context.Context, talk func() error) error {
	deadline := time.Now().Add(stallLimit)
	if err := errors.Join(w.jobs.SetDeadline(deadline), w.replies.SetDeadline(deadline)); err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, w.kill)
	err := talk()
	switch {
	case !stop():
		return ctx.Err()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return errStalled
	}
	return err
}

// send writes one message; a small one takes a single system call.
func send(out *bufio.Writer, header []byte, parts ...[]byte) error {
	_, _ = out.Write(header) // errors are sticky, and Flush returns them
	for _, part := range parts {
		_, _ = out.Write(part)
	}
	return out.Flush()
}
