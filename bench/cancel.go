package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"rts/bench/internal/lab"
	"rts/client"
	"rts/protocol"
)

// worstRegexes have a new state at nearly every byte of code, with as many
// threads in each as the budget allows.
var worstRegexes = []string{
	`(?s)[a-m].{999}.{999}.{999}[^ -~\s]{3}`,
	`(?s)[a-m]` + strings.Repeat(`(?:.?){1000}`, 30) + `[n-z].{999}[^ -~\s]{3}`,
	`(?s)[a-m]` + strings.Repeat(`.{1000}`, 125) + `\pL`,
}

// cancelWork measures how long the daemon goes on working after a client hangs up.
func (b *bench) cancelWork() error {
	_, readyErr := b.daemon.Await(lab.Ready)
	pid, err := b.daemon.PID()
	if err := errors.Join(readyErr, err); err != nil {
		return err
	}
	var worst float64
	for _, pattern := range worstRegexes {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		_, err := client.Call(ctx, b.daemon.Client, protocol.Grep, protocol.GrepParams{Text: pattern, Regex: true, Multiline: true, Output: protocol.OutputCount})
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("%.40s was not cut short: %w", pattern, err)
		}
		// The CPU is free once the daemon uses under a tenth of an interval.
		const interval = 5 * time.Millisecond
		start := time.Now()
		for before := time.Duration(0); ; time.Sleep(interval) {
			now := cpuTime(pid)
			if now-before < interval/10 {
				break
			}
			before = now
		}
		worst = max(worst, time.Since(start).Seconds())
	}
	fmt.Printf("\nAfter cancelling the costliest regexes, the CPU is free within %s.\n", duration(worst))
	b.atMost("linux", "Cancel to a free CPU, worst regex", 1e3*worst, 100, " ms")
	return nil
}

// cpuTime returns how long a process's threads have run.
func cpuTime(pid int) (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		var nanoseconds int64
		stat, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(stat), &nanoseconds) // a thread that has ended counts nothing
		total += time.Duration(nanoseconds)
	}
	return total
}
