// Bench measures rts beside ripgrep and zoekt, checks that their answers agree,
// and prints the figures as Markdown, each target with its verdict.
//
//	go run ./bench [-seed N] [-corpus linux,go,small] [-parts build,queries,…] [-chart FILE]
//
// It needs Linux, apt-get, micromamba, and a machine that is doing nothing else.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"rts/bench/internal/lab"
)

// A bench is one run on one corpus.
type bench struct {
	*lab.Lab
	corpus  string
	daemon  *lab.Daemon
	ripgrep string
	seed    uint64
	each    int  // queries in a class
	zoekt   bool // whether to compare with it
	chart   string

	files    []string // those that are searched
	textSize int64
	scan     float64 // seconds that ripgrep takes to find a rare literal
	queries  []query
	targets  *targets
}

// parts lists what can be measured, in the order that it is.
var parts = []struct {
	name string
	run  func(*bench) error
}{
	{"cold", (*bench).coldStart},
	{"text", (*bench).buildText},
	{"symbols", (*bench).buildSymbols},
	{"queries", (*bench).compareQueries},
	{"methods", (*bench).timeMethods},
	{"cancel", (*bench).cancelWork},
	{"restart", (*bench).restart},
	{"edits", (*bench).edit},
	{"scale", (*bench).scale},
}

func main() {
	log.SetFlags(log.Ltime)
	b := bench{Lab: lab.Flag(), targets: new(targets)}
	flag.Uint64Var(&b.seed, "seed", 1, "draws the queries")
	flag.IntVar(&b.each, "each", 5, "queries in each class")
	flag.BoolVar(&b.zoekt, "zoekt", true, "compare with zoekt, whose index of Linux takes minutes and 4 GB")
	flag.StringVar(&b.chart, "chart", "", "write an SVG chart of the queries on Linux to this `file`")
	corpora := flag.String("corpus", "small,go,linux", "corpora to run on")
	only := flag.String("parts", "", "measure only these: cold, text, symbols, queries, methods, cancel, restart, edits, scale")
	flag.Parse()
	if err := b.run(strings.Split(*corpora, ","), strings.FieldsFunc(*only, func(r rune) bool { return r == ',' })); err != nil {
		log.Fatal(err)
	}
	if b.targets.print(); b.targets.wrong > 0 {
		os.Exit(1)
	}
}

func (b bench) run(corpora, only []string) (err error) {
	if b.ripgrep, err = b.Conda("ripgrep", "rg"); err != nil {
		return err
	}
	bin, err := b.Build()
	if err != nil {
		return err
	}
	for _, b.corpus = range corpora {
		fetch := map[string]func() (string, error){"small": b.Small, "go": b.Go, "linux": b.Linux}[b.corpus]
		if fetch == nil {
			return fmt.Errorf("no corpus is named %q; use small, go or linux", b.corpus)
		}
		root, err := fetch()
		if err != nil {
			return err
		}
		if b.daemon, err = b.Daemon(bin, root); err != nil {
			return err
		}
		if err := errors.Join(b.measure(only), b.daemon.Stop()); err != nil {
			return err
		}
	}
	return nil
}

func (b bench) measure(only []string) error {
	if err := b.survey(); err != nil {
		return err
	}
	fmt.Printf("\n## %s: %d files, %.0f MB; one ripgrep scan takes %s\n", b.corpus, len(b.files), megabytes(b.textSize), duration(b.scan))
	for _, part := range parts {
		if len(only) == 0 || slices.Contains(only, part.name) {
			log.Printf("%s: %s", b.corpus, part.name)
			if err := part.run(&b); err != nil {
				return fmt.Errorf("%s: %s: %w", b.corpus, part.name, err)
			}
		}
	}
	return nil
}

// random returns the generator for one purpose, so that no part changes another's draw.
func (b *bench) random(purpose uint64) *rand.Rand { return rand.New(rand.NewPCG(b.seed, purpose)) }
