// Command accuracy scores the definitions that rts finds against independent oracles on real source trees.
// The method and the results are in docs/accuracy.md.
//
//	go run ./bench/accuracy [-dir DIR] [-sample 300] [-seed 1] [-v] [language ...]
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"rts/bench/internal/lab"
)

type options struct {
	lab     *lab.Lab
	sample  int
	seed    uint64
	details io.Writer
}

func main() {
	o := options{lab: lab.Flag(), details: io.Discard}
	flag.IntVar(&o.sample, "sample", 0, "score at most this many `files` of each tree; 0 for all")
	flag.Uint64Var(&o.seed, "seed", 1, "seed of the sample")
	verbose := flag.Bool("v", false, "list each difference on standard error")
	flag.Parse()
	if *verbose {
		o.details = os.Stderr
	}
	if err := run(o, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

func run(o options, languages []string) error {
	for _, name := range languages {
		if !slices.ContainsFunc(corpora, func(c corpus) bool { return c.language.String() == name }) {
			return fmt.Errorf("there is no tree for %q: use a language id from the table in docs/accuracy.md", name)
		}
	}
	fmt.Println("| Language | Tree | Oracle | Files | Oracle's definitions | Excluded | Recall | Precision |")
	fmt.Println("|---|---|---|--:|--:|--:|--:|--:|")
	var below []string
	for _, c := range corpora {
		if len(languages) > 0 && !slices.Contains(languages, c.language.String()) {
			continue
		}
		files, total, err := c.files(o)
		if err != nil {
			return fmt.Errorf("%s: %w", c.title, err)
		}
		s, err := measure(o, c, files)
		if err != nil {
			return fmt.Errorf("%s: %w", c.title, err)
		}
		fmt.Printf("| %s | %s | %s | %d of %d | %d | %d | %.2f%% | %.2f%% |\n",
			c.language, c.title, c.oracle.name, s.files, total, s.wanted, s.excluded, s.recall(), s.precision())
		if !(s.recall() >= c.oracle.leastRecall && s.precision() >= c.oracle.leastPrecision) {
			below = append(below, c.title)
		}
	}
	if len(below) > 0 {
		return fmt.Errorf("below the target: %q", below)
	}
	return nil
}
