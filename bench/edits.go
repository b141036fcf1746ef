package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"rts/bench/internal/lab"
	"rts/protocol"
)

// A condition is how a daemon at rest performs.
type condition struct {
	latency      float64 // of the rare identifiers
	memory, size int64
}

func (c condition) String() string {
	return fmt.Sprintf("rare identifiers take %s, the index %.0f MB and the daemon %.0f MB", duration(c.latency), megabytes(c.size), megabytes(c.memory))
}

func (b *bench) condition(rare []protocol.GrepParams) (c condition, err error) {
	status, err := b.daemon.Await(func(s protocol.StatusResult) bool { return lab.Ready(s) && s.Progress.TextDone == s.Progress.TextTotal })
	if err != nil {
		return c, err
	}
	c.size = status.IndexBytes
	if c.memory, err = settled(b.daemon); err != nil {
		return c, err
	}
	c.latency, err = b.latency(rare)
	return c, err
}

// latency returns the geometric mean of the time to the queries' first pages.
func (b *bench) latency(queries []protocol.GrepParams) (float64, error) {
	var times []float64
	for _, p := range queries {
		took, err := timed(51, func() error { _, err := b.raw(protocol.Grep.Name, p); return err })
		if err != nil {
			return 0, err
		}
		times = append(times, took)
	}
	return lab.GeometricMean(times), nil
}

// edit appends lines to Linux's files, and takes them off again at the end.
func (b *bench) edit() (err error) {
	const checked, total, workingSet = 10_000, 100_000, 10_000
	if b.corpus != "linux" {
		return nil
	}
	_, readyErr := b.daemon.Await(lab.Ready)
	if err := errors.Join(readyErr, b.drawQueries()); err != nil {
		return err
	}
	rare := b.queriesOf(rareClass)
	fresh, err := b.condition(rare)
	if err != nil {
		return err
	}
	random, sizes := b.random(200), map[string]int64{}
	var files []string
	for len(files) < workingSet {
		file := filepath.Join(b.daemon.Root, b.files[random.IntN(len(b.files))])
		if info, err := os.Stat(file); err == nil && sizes[file] == 0 && strings.HasSuffix(file, ".c") {
			files, sizes[file] = append(files, file), info.Size()
		}
	}
	defer func() {
		for file, size := range sizes {
			err = errors.Join(err, os.Truncate(file, size))
		}
	}()
	var times []float64
	stale := 0
	for i := range total {
		name := fmt.Sprintf("edit_number_%d_here", i)
		if err := appendLine(files[random.IntN(len(files))], "int "+name+";"); err != nil {
			return err
		}
		if i >= checked {
			continue
		}
		start := time.Now()
		r, err := call(b, protocol.Grep, literal(name))
		if err != nil {
			return err
		}
		if times = append(times, time.Since(start).Seconds()); len(r.Matches) != 1 {
			stale++
		}
	}
	edited, err := b.condition(rare)
	fmt.Printf("\nA search just after a write takes %s; %d of %d were stale.\n", duration(median(times)), stale, checked)
	fmt.Printf("Before %d edits of %d files, %s. Afterwards, %s.\n", total, workingSet, fresh, edited)
	b.targets.wrong += stale
	b.atMost("linux", "Write, then query, median", 1e3*median(times), 5, " ms")
	b.atMost("linux", "After 100,000 edits: latency", edited.latency/fresh.latency, 1.5, "×")
	b.atMost("linux", "After 100,000 edits: memory", float64(edited.memory)/float64(fresh.memory), 1.5, "×")
	b.atMost("linux", "After 100,000 edits: index size", float64(edited.size)/float64(fresh.size), 1.5, "×")
	return err
}

func appendLine(file, line string) error {
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(f, line)
	return errors.Join(err, f.Close())
}
