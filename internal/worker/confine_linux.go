package worker

import (
	"fmt"
	"os"
	"slices"
	"syscall"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/sys/unix"
)

func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// confine caps the worker's memory and leaves it only its two pipes.
func confine() error {
	// A larger pipe takes a whole file without waking the worker part-way. It is
	// refused once the user has many pipes, which costs only speed.
	_, _ = unix.FcntlInt(uintptr(unix.Stdin), unix.F_SETPIPE_SZ, 256<<10)
	// A core handler that is a program ignores RLIMIT_CORE, but not this.
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return err
	}
	if err := capMemory(); err != nil {
		return err
	}
	return filterSystemCalls()
}

// capMemory lets the writable mappings grow by memoryCap and no more.
func capMemory() error {
	var pages, skip uint64
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(statm), &skip, &skip, &skip, &skip, &skip, &pages)
	}
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_DATA, &limit); err != nil {
		return err
	}
	size := min(limit.Cur, pages*uint64(os.Getpagesize())+memoryCap)
	return unix.Setrlimit(unix.RLIMIT_DATA, &unix.Rlimit{Cur: size, Max: size})
}

// overgrown is never true here, because the kernel enforces the cap.
func overgrown(*unix.Rusage) bool { return false }

// filterSystemCalls refuses all but what the Go and C runtimes need to compute,
// so a parser taken over by a file can open no file or socket, run no program
// and signal no other process. Without seccomp in the kernel it does nothing.
func filterSystemCalls() error {
	table, err := arch.GetInfo("")
	if err != nil || !seccomp.Supported() {
		return nil
	}
	allowed := slices.DeleteFunc([]string{
		"read", "write", "writev", "close",
		"brk", "mmap", "mmap2", "munmap", "mremap", "mprotect", "madvise",
		"futex", "futex_time64", "set_robust_list", "rseq", "exit", "exit_group",
		"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigreturn", "sigaltstack", "restart_syscall",
		"epoll_create1", "epoll_ctl", "epoll_wait", "epoll_pwait", "eventfd2",
		"nanosleep", "clock_nanosleep", "clock_gettime", "clock_gettime64", "gettimeofday",
		"sched_yield", "sched_getaffinity", "getpid", "getppid", "gettid", "getrusage", "getrandom",
	}, func(name string) bool {
		_, exists := table.SyscallNames[name]
		return !exists
	})
	first := func(name string, test seccomp.Operation, value int) seccomp.NameWithConditions {
		return seccomp.NameWithConditions{Name: name, Conditions: []seccomp.Condition{
			{Argument: 0, Operation: test, Value: uint64(value)},
		}}
	}
	return seccomp.LoadFilter(seccomp.Filter{
		NoNewPrivs: true,
		Flag:       seccomp.FilterFlagTSync,
		Policy: seccomp.Policy{
			DefaultAction: seccomp.ActionErrno,
			Syscalls: []seccomp.SyscallGroup{
				{Action: seccomp.ActionAllow, Names: allowed},
				// A filter cannot see clone3's flags. ENOSYS makes libc use clone.
				{Action: seccomp.ActionErrno | seccomp.Action(unix.ENOSYS), Names: []string{"clone3"}},
				{Action: seccomp.ActionAllow, NamesWithCondtions: []seccomp.NameWithConditions{
					first("clone", seccomp.BitsSet, unix.CLONE_THREAD),
					first("tgkill", seccomp.Equal, os.Getpid()),
					first("sched_setattr", seccomp.Equal, threadID()),
					{Name: "setpriority", Conditions: []seccomp.Condition{
						{Argument: 0, Operation: seccomp.Equal, Value: unix.PRIO_PGRP},
						{Argument: 1, Operation: seccomp.Equal, Value: uint64(os.Getpid())},
					}},
				}},
			},
		},
	})
}

func threadID() int { return unix.Gettid() }

// runOnlyWhenIdle lets any other thread that wakes displace this one at once.
func runOnlyWhenIdle(thread int) {
	_ = unix.SchedSetAttr(thread, &unix.SchedAttr{Policy: unix.SCHED_IDLE, Nice: lowestNice}, 0)
}
