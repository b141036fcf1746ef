package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"rts/bench/internal/lab"
	"rts/client"
	"rts/protocol"
)

// A comparison runs patterns on one tree.
type comparison struct {
	*bench
	daemon   *lab.Daemon
	language string
	listed   []string        // differences, as lines
	broken   map[string]bool // what isBroken said of each file
}

// A hit is a match, with the start of the text of each hole that takes one node.
type hit struct {
	file         string
	line, column int
	holes        string
}

var singleHole = regexp.MustCompile(`(?:^|[^$])\$([A-Z]+)`)

func describeHoles(pattern string, text func(name string) string) (holes string) {
	for _, name := range singleHole.FindAllStringSubmatch(pattern, -1) {
		holes += fmt.Sprintf(" %s=%.60q", name[1], strings.ReplaceAll(text(name[1]), "\r", ""))
	}
	return holes
}

func cell(pattern string) string { return "`" + strings.ReplaceAll(pattern, "|", `\|`) + "`" }

// timeAll prints how long rts takes for each pattern.
func (c *comparison) timeAll(patterns []string) error {
	fmt.Print("| Pattern | Matches | rts |\n|---|--:|--:|\n")
	for _, pattern := range patterns {
		hits, took, err := c.runRts(pattern)
		if err != nil {
			return fmt.Errorf("%s: %w", pattern, err)
		}
		fmt.Printf("| %s | %d | %d ms |\n", cell(pattern), len(hits), took.Milliseconds())
	}
	return nil
}

// compareAll prints a table of patterns that name an identifier and of those
// that do not, its summary, and the differences.
func (c *comparison) compareAll(named, unnamed []string) error {
	fmt.Print("| Pattern | Agree | Only rts | Only ast-grep | rts | ast-grep | Ratio |\n|---|--:|--:|--:|--:|--:|--:|\n")
	var ratios []float64
	for _, pattern := range slices.Concat(named, unnamed) {
		ratio, err := c.compare(pattern)
		if err != nil {
			return fmt.Errorf("%s: %w", pattern, err)
		}
		ratios = append(ratios, ratio)
	}
	fmt.Println()
	if len(named) > 0 {
		fmt.Printf("With an identifier: %.1f× (geometric mean of %d).\n", lab.GeometricMean(ratios[:len(named)]), len(named))
	}
	if len(unnamed) > 0 {
		fmt.Printf("With none: %.1f× at worst (of %d).\n", slices.Min(ratios[len(named):]), len(unnamed))
	}
	fmt.Print(strings.Join(c.listed, ""))
	return nil
}

// compare prints a pattern's row and returns how many times faster rts was.
func (c *comparison) compare(pattern string) (ratio float64, err error) {
	theirs, theirTime, err := c.runAstGrep(pattern)
	if err != nil {
		return 0, err
	}
	ours, ourTime, err := c.runRts(pattern)
	if err != nil {
		return 0, err
	}
	balance := map[hit]int{}
	for _, h := range ours {
		balance[h]++
	}
	for _, h := range theirs {
		balance[h]--
	}
	listed := len(c.listed)
	onlyOurs, err := c.judge(pattern, "rts", balance, 1)
	if err != nil {
		return 0, err
	}
	onlyTheirs, err := c.judge(pattern, "ast-grep", balance, -1)
	if cause, known := knownDifferences[pattern]; !known {
		c.unexplained += onlyOurs.total - onlyOurs.broken + onlyTheirs.total - onlyTheirs.broken
	} else if len(c.listed) > listed {
		c.listed = append(c.listed, fmt.Sprintf("- `%s`: known causes: %s\n", pattern, cause))
	}
	ratio = theirTime.Seconds() / ourTime.Seconds()
	fmt.Printf("| %s | %d | %v | %v | %d ms | %d ms | %.1f× |\n", cell(pattern),
		len(ours)-onlyOurs.total, onlyOurs, onlyTheirs, ourTime.Milliseconds(), theirTime.Milliseconds(), ratio)
	return ratio, err
}

// differences counts the matches that only one tool has.
type differences struct {
	total  int
	broken int // in files that either tool cannot parse cleanly
}

func (d differences) String() string {
	if d.broken > 0 {
		return fmt.Sprintf("%d (%d in files with parse errors)", d.total, d.broken)
	}
	return fmt.Sprint(d.total)
}

// judge counts and lists the hits whose balance has a sign.
func (c *comparison) judge(pattern, tool string, balance map[hit]int, sign int) (d differences, err error) {
	hits := slices.DeleteFunc(slices.Collect(maps.Keys(balance)), func(h hit) bool { return balance[h]*sign <= 0 })
	slices.SortFunc(hits, func(a, b hit) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	for i, h := range hits {
		if _, known := c.broken[h.file]; !known {
			if c.broken[h.file], err = c.isBroken(h.file); err != nil {
				return d, err
			}
		}
		if d.total += balance[h] * sign; c.broken[h.file] {
			d.broken += balance[h] * sign
		}
		if i < c.show {
			c.listed = append(c.listed, fmt.Sprintf("- `%s`: only %s has %s:%d:%d%s (parse errors: %v)\n",
				pattern, tool, h.file, h.line, h.column, h.holes, c.broken[h.file]))
		}
	}
	return d, nil
}

// isBroken reports whether either tool's grammar finds a syntax error in a file.
func (c *comparison) isBroken(file string) (bool, error) {
	p := protocol.GrepParams{StructuralQuery: "((_) @node (#is? @node has-error))", Output: protocol.OutputCount}
	p.Language, p.Paths = []string{c.language}, []string{file}
	r, err := client.Call(context.Background(), c.daemon.Client, protocol.Grep, p)
	if err != nil || r.TotalMatches > 0 {
		return true, err
	}
	out, err := c.astGrepOutput("scan", "--inline-rules", "{id: e, language: "+c.language+", rule: {kind: ERROR}}", file)
	return len(out) > 0, err
}

// glob keeps both tools to the files that both take for the language.
func (c *comparison) glob() string {
	return map[string]string{"go": "*.go", "c": "*.[ch]", "python": "*.py", "typescript": "*.ts", "rust": "*.rs"}[c.language]
}

func (c *comparison) runRts(pattern string) (hits []hit, took time.Duration, err error) {
	p := protocol.GrepParams{CodePattern: pattern}
	p.Language, p.Globs, p.Limit = []string{c.language}, []string{c.glob()}, 100_000
	for {
		start := time.Now()
		r, err := client.Call(context.Background(), c.daemon.Client, protocol.Grep, p)
		took += time.Since(start)
		for _, m := range r.Matches {
			hits = append(hits, hit{m.File, m.Line, m.Column, describeHoles(pattern, func(name string) string { return m.Captures[name][0].Text })})
		}
		if p.Cursor = r.NextCursor; p.Cursor == "" || err != nil {
			return hits, took, err
		}
	}
}

func (c *comparison) astGrepOutput(args ...string) ([]byte, error) {
	out, err := lab.Output(c.daemon.Root, slices.Concat([]string{c.astGrep}, args, []string{"--json=stream"})...)
	if exit := new(exec.ExitError); errors.As(err, &exit) && exit.ExitCode() == 1 {
		err = nil // nothing matched
	}
	return out, err
}

func (c *comparison) runAstGrep(pattern string) (hits []hit, took time.Duration, err error) {
	args := []string{"--pattern", pattern}
	// Alone, these parse as something else, and ast-grep has to be told what is meant.
	if kind, ok := meanings[pattern]; ok {
		function := map[string]string{"go": "func f() {\n%s\n}", "c": "void f() { %s; }"}[c.language]
		args = []string{"--pattern", fmt.Sprintf(function, pattern), "--selector", kind}
	}
	start := time.Now()
	out, err := c.astGrepOutput(append([]string{"run", "--lang", c.language, "--globs", c.glob(), "--no-ignore", "hidden", "."}, args...)...)
	took = time.Since(start)

	var file string
	var text []byte
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		var m struct {
			File  string
			Range struct {
				ByteOffset struct{ Start int }
				Start      struct{ Line int }
			}
			MetaVariables struct {
				Single map[string]struct{ Text string }
			}
		}
		if err = decoder.Decode(&m); err == nil && m.File != file {
			file = m.File
			text, err = os.ReadFile(filepath.Join(c.daemon.Root, file))
		}
		if offset := m.Range.ByteOffset.Start; err == nil {
			holes := describeHoles(pattern, func(name string) string { return m.MetaVariables.Single[name].Text })
			hits = append(hits, hit{filepath.Clean(file), m.Range.Start.Line + 1, offset - bytes.LastIndexByte(text[:offset], '\n'), holes})
		}
	}
	return hits, took, err
}
