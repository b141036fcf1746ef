package main

import (
	"errors"
	"fmt"
	"time"

	"rts/bench/internal/lab"
	"rts/protocol"
)

// firstAnswer times a search that has to start the daemon, after each reset.
func (b *bench) firstAnswer(reset func() error) (float64, error) {
	var times []float64
	for range repeats {
		if err := reset(); err != nil {
			return 0, err
		}
		took, err := timed(1, func() error { _, err := call(b, protocol.Grep, literal(absentText)); return err })
		if err != nil {
			return 0, err
		}
		times = append(times, took)
	}
	return median(times), nil
}

func (b *bench) coldStart() error {
	took, err := b.firstAnswer(b.daemon.Forget)
	fmt.Printf("\nFrom no daemon and no index to a complete answer: %s.\n", duration(took))
	b.atMost("linux", "Cold start to first complete answer, in ripgrep scans", took/b.scan, 2, "×")
	return err
}

func (b *bench) restart() error {
	if _, err := b.daemon.Await(lab.Ready); err != nil {
		return err
	}
	took, err := b.firstAnswer(b.daemon.Stop)
	fmt.Printf("\nFrom no daemon and a stored index to an answer: %s.\n", duration(took))
	b.atMost("linux", "Restart to first answer, in ripgrep scans", took/b.scan, 1, "×")
	return err
}

// A build is what it took to reach some state.
type build struct {
	seconds    float64
	size, peak int64 // of the index, and of the daemon's private memory
}

func (b build) String() string {
	return fmt.Sprintf("%s, %s MB of index, %.0f MB of private memory at the peak", duration(b.seconds), number(megabytes(b.size)), megabytes(b.peak))
}

// rebuild starts a daemon without an index, and waits until done.
func rebuild(d *lab.Daemon, done func(protocol.StatusResult) bool) (result build, err error) {
	if err := d.Forget(); err != nil {
		return result, err
	}
	start := time.Now()
	pid, err := d.PID()
	if err != nil {
		return result, err
	}
	status, err := d.Await(func(s protocol.StatusResult) bool {
		result.peak = max(result.peak, lab.PrivateMemory(pid))
		return done(s)
	})
	result.seconds, result.size = time.Since(start).Seconds(), status.IndexBytes
	return result, err
}

// settled returns the daemon's private memory once it has been left alone.
func settled(d *lab.Daemon) (int64, error) {
	pid, err := d.PID()
	time.Sleep(12 * time.Second)
	return lab.PrivateMemory(pid), err
}

func (b *bench) buildText() error {
	text, err := rebuild(b.daemon, lab.TextReady)
	fmt.Printf("\nText index: %s.\n", text)
	b.atMost("linux", "Text index ready, in ripgrep scans", text.seconds/b.scan, 12, "×")
	b.atMost("linux", "Text index against the text's size", 100*float64(text.size)/float64(b.textSize), 20, "%")
	return err
}

func (b *bench) buildSymbols() error {
	whole, err := rebuild(b.daemon, lab.Ready)
	if err != nil {
		return err
	}
	memory, err := settled(b.daemon)
	fmt.Printf("\nText and symbols: %s, %.0f MB settled.\n", whole, megabytes(memory))
	b.atMost("linux", "Whole index against the text's size", 100*float64(whole.size)/float64(b.textSize), 40, "%")
	b.atMost("linux", "Private memory while building", megabytes(whole.peak), 300, " MB")
	b.atMost("linux", "Private memory, settled", megabytes(memory), 100, " MB")
	if err != nil || b.corpus != "go" {
		return err
	}
	ctags, installErr := b.Conda("universal-ctags", "ctags")
	took, err := timed(1, func() error { _, err := lab.Output(b.daemon.Root, ctags, "-R", "-f", b.Path("tags")); return err })
	fmt.Printf("\nuniversal-ctags takes %s.\n", duration(took))
	b.atMost("go", "Go's tree fully parsed, against universal-ctags", whole.seconds/took, 6, "×")
	return errors.Join(installErr, err)
}
