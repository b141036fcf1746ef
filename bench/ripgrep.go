package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"rts/client"
	"rts/protocol"
)

func call[P, R any](b *bench, method protocol.Method[P, R], params P) (R, error) {
	return client.Call(context.Background(), b.daemon.Client, method, params)
}

// search runs a grep-like command in the corpus, with its output in a pipe.
func (b *bench) search(command ...string) ([]byte, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = b.daemon.Root
	out, err := cmd.Output()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		if exit.ExitCode() == 1 {
			return out, nil // nothing was found
		}
		err = fmt.Errorf("%q: %w: %s", command, err, exit.Stderr)
	}
	return out, err
}

// flags spells a query for ripgrep and for rts grep.
func flags(p protocol.GrepParams) []string {
	args := []string{"-n", "-e", p.Text}
	for flag, set := range map[string]bool{"-F": !p.Regex, "-i": p.CaseInsensitive, "-U": p.Multiline} {
		if set {
			args = append(args, flag)
		}
	}
	return args
}

// rg runs ripgrep over what rts takes for the workspace, in a repository or not.
func (b *bench) rg(args ...string) ([]byte, error) {
	return b.search(append([]string{b.ripgrep, "--no-config", "--hidden", "--no-require-git", "--no-ignore-parent"}, args...)...)
}

// absentText is in no corpus.
const absentText = "qzvx_no_such_name_anywhere"

// survey lists the corpus and times a ripgrep scan.
func (b *bench) survey() error {
	out, err := b.rg("--files", "--sort=path")
	if err != nil {
		return err
	}
	b.files, b.textSize = strings.Split(strings.TrimSpace(string(out)), "\n"), 0
	for _, file := range b.files {
		if info, err := os.Stat(filepath.Join(b.daemon.Root, file)); err == nil {
			b.textSize += info.Size()
		}
	}
	return b.timeScan()
}

// timeScan sets b.scan. Its first scans warm the page cache.
func (b *bench) timeScan() (err error) {
	b.scan, err = timed(7, func() error {
		_, err := b.rg(flags(literal(absentText))...)
		return err
	})
	return err
}

// agree compares the lines that ripgrep printed with rts's matches. ripgrep may
// also search files that rts skips, and secrets that it masks.
func (b *bench) agree(p protocol.GrepParams, printed []byte, matches []protocol.Match) error {
	ours := map[string]bool{}
	for _, m := range matches {
		for line := m.Line; line <= m.EndLine; line++ {
			ours[fmt.Sprintf("%s:%d", m.File, line)] = true
		}
	}
	var onlyTheirs []string
	for line := range bytes.Lines(printed) {
		fields := strings.SplitN(string(line), ":", 3)
		if len(fields) < 3 {
			continue // a note on a binary file
		}
		if place := fields[0] + ":" + fields[1]; ours[place] {
			delete(ours, place)
		} else if r, err := call(b, protocol.Grep, protocol.GrepParams{Text: p.Text, Scope: protocol.Scope{Paths: fields[:1]}}); err != nil {
			return err
		} else if len(r.Skipped) == 0 {
			onlyTheirs = append(onlyTheirs, place)
		}
	}
	if len(ours)+len(onlyTheirs) > 0 {
		b.targets.wrong++
		fmt.Fprintf(os.Stderr, "%q: only rts has %.300s; only ripgrep has %.300s\n", p.Text, fmt.Sprint(ours), fmt.Sprint(onlyTheirs))
	}
	return nil
}
