package worker

import (
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// exitOvertime is the exit status of a worker whose job used up its budget.
	exitOvertime = 75
	// exitAbandoned is that of one that outgrew its memory or lost its daemon.
	exitAbandoned = 76

	watchInterval = 50 * time.Millisecond
	lowestNice    = 19
	// A job that has used one part in this many of its budget is probably a
	// runaway. It goes on at background priority, where it cannot starve indexing.
	suspectShare = 5
)

// watchdog holds the running job to its budget, from inside the worker. It
// counts processor time, so a busy machine never makes a good file look bad.
type watchdog struct {
	parent, thread int
	timer          *time.Timer

	mu      sync.Mutex // guards the rest
	running bool
	start   time.Duration
	budget  time.Duration
	demoted bool
}

// newWatchdog watches the calling thread, which must be locked.
func newWatchdog() *watchdog {
	d := &watchdog{parent: os.Getppid(), thread: threadID()}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.timer = time.AfterFunc(watchInterval, d.check)
	return d
}

func (d *watchdog) begin(job jobHeader) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if job.priority == Background {
		d.demote()
	}
	d.running, d.start, d.budget = true, processorTime(usage()), job.budget
	d.timer.Reset(watchInterval)
}

// end reports whether the worker now runs at background priority.
func (d *watchdog) end() (demoted bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.running = false
	return d.demoted
}

func (d *watchdog) check() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.running {
		d.enforce()
		d.timer.Reset(watchInterval)
	}
}

// enforce ends the process if its job is past a budget. d.mu is held.
func (d *watchdog) enforce() {
	u := usage()
	switch used := processorTime(u) - d.start; {
	case overgrown(u) || os.Getppid() != d.parent:
		os.Exit(exitAbandoned)
	case used > d.budget:
		os.Exit(exitOvertime)
	case used > d.budget/suspectShare:
		d.demote()
	}
}

// demote gives the worker the lowest priority that the system will grant.
func (d *watchdog) demote() {
	if d.demoted {
		return
	}
	d.demoted = true
	// A worker leads its own process group, which names all of its threads.
	_ = unix.Setpriority(unix.PRIO_PGRP, os.Getpid(), lowestNice)
	runOnlyWhenIdle(d.thread)
}

func usage() *unix.Rusage {
	var u unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &u) // fails only on bad arguments
	return &u
}

func processorTime(u *unix.Rusage) time.Duration {
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}
