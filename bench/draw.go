package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"rts/protocol"
)

type query struct {
	class  string
	params protocol.GrepParams
}

// A class is a kind of query. Queries are drawn from the corpus's own text, and
// kept if their number of hits is in range.
type class struct {
	name        string
	least, most int // hits; on a corpus smaller than Linux, least shrinks with it
	draw        func(*sampler) protocol.GrepParams
}

// The classes that the targets name.
const (
	rareClass      = "rare identifier"
	noLiteralClass = "no literal"
	floodClass     = "100,000 hits"
)

var (
	longName   = regexp.MustCompile(`\b[A-Za-z_]\w{7,40}\b`)
	anyName    = regexp.MustCompile(`\b[A-Za-z_]\w{4,40}\b`)
	shortWord  = regexp.MustCompile(`\b[a-z]{3,4}\b`)
	phrase     = regexp.MustCompile(`\b[a-z]{2,12} [a-z]{2,12} [a-z]{2,12}\b`)
	mixedToken = regexp.MustCompile(`\b[A-Za-z]{2,8}[0-9]{1,4}[A-Za-z]{1,8}\b`)
	twoLines   = regexp.MustCompile(`\b([A-Za-z_]\w{7,40})\b.*\n.*?\b([A-Za-z_]\w{4,40})\b`)
	sameKind   = regexp.MustCompile(`[a-z]+|[A-Z]+|[0-9]+`)
)

func literal(text string) protocol.GrepParams { return protocol.GrepParams{Text: text} }
func regex(text string) protocol.GrepParams   { return protocol.GrepParams{Text: text, Regex: true} }

var classes = []class{
	{rareClass, 1, 50, func(s *sampler) protocol.GrepParams { return literal(s.one(longName)) }},
	{"common identifier", 1000, 30_000, func(s *sampler) protocol.GrepParams { return literal(s.one(anyName)) }},
	{"short word", 1, 30_000, func(s *sampler) protocol.GrepParams { return literal(s.one(shortWord)) }},
	{"phrase", 1, 5000, func(s *sampler) protocol.GrepParams { return literal(s.one(phrase)) }},
	{"ignoring case", 1, 1000, func(s *sampler) protocol.GrepParams {
		return protocol.GrepParams{Text: strings.ToLower(s.one(longName)), CaseInsensitive: true}
	}},
	{"alternation", 1, 3000, func(s *sampler) protocol.GrepParams {
		return regex(s.one(longName) + "|" + s.one(longName) + "|" + s.one(longName))
	}},
	{"regex with literal", 1, 5000, func(s *sampler) protocol.GrepParams {
		name := s.one(longName)
		head, tail := name[:len(name)/2], name[len(name)/2:]
		forms := []string{`[A-Za-z_]+` + tail, head + `[A-Za-z_]*\(`, head + `.*` + tail[1:], `^\s*` + name}
		return regex(forms[s.IntN(len(forms))])
	}},
	{"multiline", 1, 5000, func(s *sampler) protocol.GrepParams {
		names := s.groups(twoLines)
		return protocol.GrepParams{Text: names[1] + `.*\n.*` + names[2], Regex: true, Multiline: true}
	}},
	{"no hit", 0, 0, func(s *sampler) protocol.GrepParams {
		a, b := s.one(longName), s.one(longName)
		return literal(a[:len(a)/2] + b[len(b)/2:])
	}},
	{noLiteralClass, 1, 100_000, func(s *sampler) protocol.GrepParams {
		return regex(sameKind.ReplaceAllStringFunc(s.one(mixedToken), func(run string) string {
			set := map[byte]string{1: "[0-9]", 2: "[A-Z]", 3: "[a-z]"}[run[0]>>5]
			return fmt.Sprintf("%s{%d}", set, len(run))
		}))
	}},
	{floodClass, 80_000, 160_000, func(s *sampler) protocol.GrepParams { return literal(s.one(anyName)) }},
}

// A sampler draws a file at random, and then a place in it.
type sampler struct {
	*rand.Rand
	root  string
	files []string
}

func (s *sampler) one(re *regexp.Regexp) string { return s.groups(re)[0] }

func (s *sampler) groups(re *regexp.Regexp) []string {
	const window = 4096
	for {
		text, _ := os.ReadFile(filepath.Join(s.root, s.files[s.IntN(len(s.files))]))
		if bytes.IndexByte(text, 0) >= 0 {
			continue
		}
		text = text[s.IntN(len(text)+1):]
		text = text[bytes.IndexByte(text, '\n')+1:]
		if found := re.FindAllStringSubmatch(string(text[:min(len(text), window)]), 8); found != nil {
			return found[s.IntN(len(found))]
		}
	}
}

func (b *bench) sampler(purpose uint64) *sampler {
	return &sampler{b.random(purpose), b.daemon.Root, b.files}
}

// drawQueries fills b.queries, once. The index must be built, or it is slow.
func (b *bench) drawQueries() error {
	const linuxSize, attempts = 1.3e9, 2000
	if b.queries != nil {
		return nil
	}
	share := min(float64(b.textSize)/linuxSize, 1)
	for i, c := range classes {
		s, drawn := b.sampler(uint64(i)), map[string]bool{}
		for try, kept := 0, 0; kept < b.each && try < attempts; try++ {
			p := c.draw(s)
			if drawn[p.Text] {
				continue
			}
			drawn[p.Text] = true
			counting := p
			counting.Output = protocol.OutputCount
			r, err := call(b, protocol.Grep, counting)
			if err != nil {
				return err
			}
			if n := r.TotalMatches; n >= min(c.least, 1+int(share*float64(c.least))) && n <= c.most {
				b.queries, kept = append(b.queries, query{c.name, p}), kept+1
			}
		}
	}
	return nil
}

func (b *bench) queriesOf(class string) (params []protocol.GrepParams) {
	for _, q := range b.queries {
		if q.class == class {
			params = append(params, q.params)
		}
	}
	return params
}
