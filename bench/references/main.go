// Command references scores the calls that Index.FindReferences finds in Go's tree against go/types.
// The method and the results are in docs/accuracy.md.
//
//	go run ./bench/references [-dir DIR] [-sample 1000] [-seed 1] [-v]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"

	"rts/bench/internal/lab"
	"rts/client"
	"rts/protocol"
)

// The targets, in percent.
const (
	leastRecall    = 99
	leastPrecision = 98
)

type options struct {
	lab     *lab.Lab
	sample  int
	seed    uint64
	details io.Writer
}

func main() {
	o := options{lab: lab.Flag(), details: io.Discard}
	flag.IntVar(&o.sample, "sample", 1000, "score this many `functions`, of those that are called")
	flag.Uint64Var(&o.seed, "seed", 1, "seed of the sample")
	verbose := flag.Bool("v", false, "list each difference on standard error")
	flag.Parse()
	if *verbose {
		o.details = os.Stderr
	}
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "references:", err)
		os.Exit(1)
	}
}

func run(o options) (err error) {
	root, err := o.lab.Go()
	if err != nil {
		return err
	}
	truth, err := loadOracle(o.lab, root)
	if err != nil {
		return err
	}
	bin, err := o.lab.Build()
	if err != nil {
		return err
	}
	daemon, err := o.lab.Daemon(bin, root)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, daemon.Stop()) }()
	if _, err := daemon.Await(lab.Ready); err != nil {
		return err
	}

	sites := make(map[string][]site)
	for at, callee := range truth.Calls {
		sites[callee] = append(sites[callee], at)
	}
	names := slices.Sorted(maps.Keys(sites))
	rand.New(rand.NewPCG(o.seed, 0)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	sample := names[:min(o.sample, len(names))]
	var s score
	for _, name := range sample {
		found, err := calls(daemon.Client, name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		s.add(o.details, truth, name, sites[name], found)
	}

	recall, precision := percent(s.found, s.wanted), percent(s.resolvedRight, s.resolved)
	fmt.Println("| Functions | Call sites | Recall | Of those found, `resolved` | Precision of `resolved` | Precision of `name` | Exact answers |")
	fmt.Println("|--:|--:|--:|--:|--:|--:|--:|")
	fmt.Printf("| %d of %d | %d | %.2f%% | %.1f%% | %.2f%% | %.1f%% | %.1f%% |\n", len(sample), len(names), s.wanted,
		recall, percent(s.resolvedRight, s.found), precision, percent(s.found-s.resolvedRight, s.byName), percent(s.exact, len(sample)))
	if !(recall >= leastRecall && precision >= leastPrecision) {
		return fmt.Errorf("below the target of %d%% recall and %d%% precision", leastRecall, leastPrecision)
	}
	return nil
}

// calls returns the confidence of every call of name that the daemon finds.
func calls(c *client.Client, name string) (map[site]string, error) {
	found := make(map[site]string)
	params := protocol.FindReferencesParams{Name: name, CallsOnly: true, Page: protocol.Page{Limit: 100_000}}
	for {
		result, err := client.Call(context.Background(), c, protocol.FindReferences, params)
		for _, r := range result.References {
			found[site{r.File, r.Line, r.Column}] = r.Confidence
		}
		if params.Cursor = result.NextCursor; err != nil || params.Cursor == "" {
			return found, err
		}
	}
}

// A score counts call sites, in the files that the oracle covers.
type score struct {
	wanted, found           int
	resolved, resolvedRight int
	byName                  int
	exact                   int // counts functions: those with every call found, and nothing else
}

func (s *score) add(details io.Writer, truth oracle, name string, wanted []site, found map[site]string) {
	maps.DeleteFunc(found, func(at site, _ string) bool { return !truth.Files[at.File] })
	right := 0
	for _, at := range wanted {
		if found[at] != "" {
			right++
		} else {
			fmt.Fprintf(details, "missed\t%s\t%s:%d:%d\n", name, at.File, at.Line, at.Column)
		}
	}
	s.wanted, s.found = s.wanted+len(wanted), s.found+right
	if right == len(wanted) && right == len(found) {
		s.exact++
	}
	for at, confidence := range found {
		switch {
		case confidence == protocol.ConfidenceName:
			s.byName++
		case truth.Calls[at] == name:
			s.resolved, s.resolvedRight = s.resolved+1, s.resolvedRight+1
		default:
			s.resolved++
			fmt.Fprintf(details, "wrong\t%s\t%s:%d:%d\t%s\n", name, at.File, at.Line, at.Column, truth.Calls[at])
		}
	}
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }
