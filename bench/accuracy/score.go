package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"rts/bench/internal/lab"
	"rts/internal/facts"
	"rts/internal/lang"
	"rts/internal/parse"
	"rts/internal/source"
)

// A tag is a definition as an oracle or rts reports it.
type tag struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	Line int    `json:"line"`

	scored bool // it counts as an error if the other side lacks it
}

type oracle struct {
	name string
	// tags returns the definitions of each file that the oracle can read.
	tags func(l *lab.Lab, files []string) (map[string][]tag, error)
	// translate states a definition of rts in the oracle's terms.
	translate func(f *facts.File, i int) tag
	// key returns what two tags must share to agree.
	key func(tag) tag
	// mistaken, if set, picks the oracle's tags that are excluded from the score.
	mistaken func(t tag, line string) bool

	leastRecall, leastPrecision float64 // per cent
}

// exact makes an oracle of a language's own parser: qualified name, kind and line must all agree, and every definition counts.
func exact(name string, tags func(*lab.Lab, []string) (map[string][]tag, error)) oracle {
	return oracle{
		name: name, tags: tags, leastRecall: 99.5, leastPrecision: 99.5,
		translate: func(f *facts.File, i int) tag {
			d := &f.Definitions[i]
			return tag{Name: f.QualifiedName(i), Kind: d.Kind.String(), Line: int(d.Line), scored: true}
		},
		key: func(t tag) tag { return t },
	}
}

type score struct{ files, excluded, wanted, missed, reported, extra int }

func (s score) recall() float64    { return 100 * float64(s.wanted-s.missed) / float64(s.wanted) }
func (s score) precision() float64 { return 100 * float64(s.reported-s.extra) / float64(s.reported) }

func measure(o options, c corpus, files []string) (score, error) {
	var s score
	truth, err := c.oracle.tags(o.lab, files)
	if err != nil {
		return s, err
	}
	parser := parse.New()
	defer parser.Close()
	for _, path := range files {
		wanted, ok := truth[path]
		if !ok {
			continue
		}
		raw, err := os.ReadFile(path)
		if err != nil {
			return s, err
		}
		text := source.Decode(path, raw).Bytes
		id := lang.Detect(path, text)
		if id == lang.None {
			id = c.language
		}
		f, err := parser.Facts(id, path, text)
		if err != nil {
			return s, fmt.Errorf("%s: %w", path, err)
		}
		reported := make([]tag, len(f.Definitions))
		for i := range reported {
			reported[i] = c.oracle.translate(f, i)
		}
		s.files++
		s.excluded += c.oracle.exclude(wanted, text)
		s.wanted += len(scored(wanted))
		s.reported += len(scored(reported))
		for _, t := range c.oracle.lacking(wanted, reported) {
			s.missed++
			fmt.Fprintf(o.details, "missed %s:%d %s %s\n", path, t.Line, t.Kind, t.Name)
		}
		for _, t := range c.oracle.lacking(reported, wanted) {
			s.extra++
			fmt.Fprintf(o.details, "extra %s:%d %s %s\n", path, t.Line, t.Kind, t.Name)
		}
	}
	return s, nil
}

func scored(tags []tag) []tag {
	return slices.DeleteFunc(slices.Clone(tags), func(t tag) bool { return !t.scored })
}

// lacking returns the scored tags that no tag of other agrees with.
func (o oracle) lacking(tags, other []tag) []tag {
	known := make(map[tag]bool)
	for _, t := range other {
		known[o.key(t)] = true
	}
	return slices.DeleteFunc(scored(tags), func(t tag) bool { return known[o.key(t)] })
}

// exclude takes the oracle's mistakes out of the score, and returns their number.
func (o oracle) exclude(tags []tag, text []byte) (n int) {
	if o.mistaken == nil {
		return 0
	}
	lines := strings.Split(string(text), "\n")
	for i, t := range tags {
		if t.scored && t.Line <= len(lines) && o.mistaken(t, lines[t.Line-1]) {
			tags[i].scored = false
			n++
		}
	}
	return n
}

// outputFor runs a command that takes, as its last argument, a file that lists paths.
func outputFor(files []string, command ...string) ([]byte, error) {
	list, err := os.CreateTemp("", "rts-accuracy")
	if err != nil {
		return nil, err
	}
	defer os.Remove(list.Name())
	_, err = list.WriteString(strings.Join(files, "\n"))
	if err := errors.Join(err, list.Close()); err != nil {
		return nil, err
	}
	return lab.Output("", append(command, list.Name())...)
}
