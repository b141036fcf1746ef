package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"rts/bench/internal/lab"
	"rts/protocol"
)

// scale compares a workspace with one ten times its size: Go's tree against ten
// copies, and 50,000 small files against 500,000. A rare literal is a name that
// is added to each workspace once.
func (b *bench) scale() error {
	if b.corpus != "go" {
		return nil
	}
	var rare []protocol.GrepParams
	var planted string
	s := b.sampler(300)
	for range 2 * b.each {
		first, second := s.one(longName), s.one(longName)
		name := first[:len(first)/2] + "_" + second[len(second)/2:]
		rare, planted = append(rare, literal(name)), planted+name+"\n"
	}
	header("Workspace", "ripgrep scan", "Text ready", "All ready", "Index", "Peak memory", "Settled", "Rare literal")
	for _, input := range []struct {
		name, unit string
		fill       func(dir string) error
	}{
		{"go", "Go's tree", func(dir string) error { _, err := lab.Output("", "cp", "-r", b.daemon.Root, dir); return err }},
		{"files", "50,000 small files", smallFiles},
	} {
		var builds [2]growth
		var rests [2]condition
		for i, copies := range []int{1, 10} {
			root, err := b.Once(fmt.Sprintf("%s-times-%d", input.name, copies), func(dir string) (err error) {
				for n := range copies {
					err = errors.Join(err, input.fill(filepath.Join(dir, strconv.Itoa(n))))
				}
				return err
			})
			if err != nil {
				return err
			}
			label := fmt.Sprintf("%d × %s", copies, input.unit)
			if builds[i], rests[i], err = b.grow(label, root, planted, rare); err != nil {
				return err
			}
		}
		ten := "Ten times " + input.unit + ": "
		b.atMost("go", ten+"time to index the text", builds[1].textSeconds/builds[0].textSeconds, 10, "×")
		b.atMost("go", ten+"time to index everything", builds[1].seconds/builds[0].seconds, 10, "×")
		b.atMost("go", ten+"index size", float64(builds[1].size)/float64(builds[0].size), 10, "×")
		b.atMost("go", ten+"peak memory", float64(builds[1].peak)/float64(builds[0].peak), 10, "×")
		b.atMost("go", ten+"rare literal", rests[1].latency/rests[0].latency, 2, "×")
	}
	return nil
}

// A growth is a whole build, and how soon its text was ready.
type growth struct {
	build
	textSeconds float64
}

// grow indexes one of scale's workspaces, and prints its row.
func (b bench) grow(label, root, planted string, rare []protocol.GrepParams) (whole growth, rest condition, err error) {
	if err := errors.Join(b.daemon.Stop(), os.WriteFile(filepath.Join(root, "planted.txt"), []byte(planted), 0o644)); err != nil {
		return whole, rest, err
	}
	if b.daemon, err = b.Daemon(b.daemon.Bin, root); err != nil {
		return whole, rest, err
	}
	defer func() { err = errors.Join(err, b.daemon.Forget()) }()
	if err := b.timeScan(); err != nil {
		return whole, rest, err
	}
	text, err := rebuild(b.daemon, lab.TextReady)
	if err != nil {
		return whole, rest, err
	}
	if whole.build, err = rebuild(b.daemon, lab.Ready); err != nil {
		return whole, rest, err
	}
	whole.textSeconds = text.seconds
	rest, err = b.condition(rare)
	size := func(bytes int64) string { return number(megabytes(bytes)) + " MB" }
	row(label, duration(b.scan), duration(text.seconds), duration(whole.seconds), size(whole.size), size(whole.peak), size(rest.memory), duration(rest.latency))
	return whole, rest, err
}

// smallFiles writes 50,000 short Go files, all different, a hundred to a directory.
func smallFiles(root string) error {
	for i := range 50_000 {
		dir, name := filepath.Join(root, strconv.Itoa(i/100)), fmt.Sprintf("Item%s_%d", filepath.Base(root), i)
		text := fmt.Sprintf("package items\n\n// %s returns its number.\nfunc %[1]s() int { return %d }\n", name, i)
		if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, name+".go"), []byte(text), 0o644)); err != nil {
			return err
		}
	}
	return nil
}
