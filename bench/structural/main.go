// Structural runs code patterns through rts and ast-grep, checks that they find
// the same matches and captures, and prints their times as Markdown.
//
//	go run ./bench/structural [-languages go,c] [-sample] [-solo] [-only REGEX] [-show N]
//
// rts is timed from the request to the last page decoded, with its text index
// built; ast-grep from its start to its exit. It needs Linux, apt-get,
// micromamba, and a machine that is doing nothing else.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"

	"rts/bench/internal/lab"
)

type bench struct {
	*lab.Lab
	bin, astGrep string
	sample, solo bool
	only         *regexp.Regexp
	show         int
	unexplained  int // differences of no known cause, in files that both tools can parse
}

func main() {
	log.SetFlags(log.Ltime)
	b := bench{Lab: lab.Flag()}
	languages := flag.String("languages", "go,c,python,typescript,rust", "trees to run on")
	only := flag.String("only", "", "run only the patterns that this `regex` matches")
	flag.BoolVar(&b.sample, "sample", false, "search only a few megabytes of each tree")
	flag.BoolVar(&b.solo, "solo", false, "only time rts, as when profiling it")
	flag.IntVar(&b.show, "show", 3, "differences to list for each pattern")
	flag.StringVar(&b.bin, "bin", "", "`directory` that holds rtsd (default: build it)")
	flag.Parse()
	if err := b.run(strings.Split(*languages, ","), *only); err != nil {
		log.Fatal(err)
	}
	if b.unexplained > 0 {
		os.Exit(1)
	}
}

func (b *bench) run(languages []string, only string) (err error) {
	if b.only, err = regexp.Compile(only); err != nil {
		return err
	}
	if b.astGrep, err = b.Conda("ast-grep", "ast-grep"); err != nil {
		return err
	}
	if b.bin == "" {
		if b.bin, err = b.Build(); err != nil {
			return err
		}
	}
	for _, t := range trees {
		if slices.Contains(languages, t.language) {
			if err := b.runTree(t); err != nil {
				return fmt.Errorf("%s: %w", t.language, err)
			}
		}
	}
	return nil
}

func (b *bench) runTree(t tree) (err error) {
	root, err := t.root(b.Lab)
	if err != nil {
		return err
	}
	if b.sample {
		if root, err = b.copySample(t, root); err != nil {
			return err
		}
	}
	daemon, err := b.Daemon(b.bin, root)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, daemon.Stop()) }()
	// Until symbols are indexed too, that work would slow ast-grep down.
	if _, err := daemon.Await(lab.Ready); err != nil {
		return err
	}

	fmt.Printf("\n## %s\n\n", t.language)
	c := comparison{bench: b, daemon: daemon, language: t.language, broken: map[string]bool{}}
	if b.solo {
		return c.timeAll(b.chosen(slices.Concat(t.named, t.unnamed)))
	}
	return c.compareAll(b.chosen(t.named), b.chosen(t.unnamed))
}

func (b *bench) chosen(patterns []string) []string {
	return slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return !b.only.MatchString(pattern) })
}

// copySample returns a workspace that holds only a tree's sample.
func (b *bench) copySample(t tree, root string) (string, error) {
	if t.sample == nil {
		return root, nil
	}
	return b.Once("structural-sample-"+t.language, func(dir string) error {
		_, err := lab.Output(root, slices.Concat([]string{"cp", "-r", "--parents", "--no-preserve=mode"}, t.sample, []string{dir})...)
		return err
	})
}
