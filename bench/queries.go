package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strconv"

	"rts/bench/internal/lab"
	"rts/protocol"
)

// A timing is the seconds that each way takes, for one query or, as geometric
// means, for a class.
type timing struct {
	class                               string
	hits                                float64
	rts, firstPage, cli, zoekt, ripgrep float64
}

// repeats is how often a query is timed. Neither server caches results.
const repeats = 5

func (b *bench) compareQueries() error {
	if _, err := b.daemon.Await(lab.Ready); err != nil {
		return err
	}
	if err := b.drawQueries(); err != nil {
		return err
	}
	var z *zoekt
	if b.zoekt {
		var err error
		if z, err = b.startZoekt(); err != nil {
			return err
		}
		defer z.stop()
	}
	var all, byClass []timing
	header("Class", "Hits", "Socket", "First page", "`rts grep`", "zoekt", "ripgrep", "× zoekt", "× ripgrep")
	for _, c := range classes {
		var timings []timing
		for _, p := range b.queriesOf(c.name) {
			t, err := b.timeQuery(z, p)
			if err != nil {
				return fmt.Errorf("%q: %w", p.Text, err)
			}
			timings = append(timings, t)
		}
		if timings == nil {
			continue
		}
		mean := func(cell func(timing) float64) float64 { return lab.GeometricMean(column(timings, cell)) }
		t := timing{
			class: c.name, hits: median(column(timings, func(t timing) float64 { return t.hits })),
			rts: mean(func(t timing) float64 { return t.rts }), firstPage: mean(func(t timing) float64 { return t.firstPage }),
			cli: mean(func(t timing) float64 { return t.cli }), zoekt: mean(func(t timing) float64 { return t.zoekt }),
			ripgrep: mean(func(t timing) float64 { return t.ripgrep }),
		}
		row(t.class, strconv.Itoa(int(t.hits)), duration(t.rts), duration(t.firstPage), duration(t.cli), duration(t.zoekt), duration(t.ripgrep),
			number(t.zoekt/t.rts), number(t.ripgrep/t.rts))
		all, byClass = append(all, timings...), append(byClass, t)
	}
	fmt.Printf("\n%d queries were compared with ripgrep, line by line.\n", len(all))
	b.judgeQueries(all, byClass)
	if b.chart != "" && b.corpus == "linux" {
		return writeChart(b.chart, byClass)
	}
	return nil
}

func (b *bench) judgeQueries(all, byClass []timing) {
	overRipgrep := func(t timing) float64 { return t.ripgrep / t.rts }
	literals := slices.DeleteFunc(slices.Clone(byClass), func(t timing) bool { return t.class == noLiteralClass })
	if b.zoekt {
		b.faster("linux", "All matches, classes with a literal, against zoekt", lab.GeometricMean(column(literals, func(t timing) float64 { return t.zoekt / t.rts })), 2)
	}
	b.faster("linux", "The same against ripgrep", lab.GeometricMean(column(literals, overRipgrep)), 100)
	b.faster("linux", "The worst class against ripgrep", slices.Min(column(byClass, overRipgrep)), 1)
	b.faster("linux", "First page of 200 against a ripgrep scan, median", b.scan/median(column(all, func(t timing) float64 { return t.firstPage })), 100)
	rare := byClass[0]
	b.faster("linux", "`rts grep` process, rare identifier, against ripgrep", rare.ripgrep/rare.cli, 40)
	b.faster("small", "`rts grep` process, rare identifier, against ripgrep, on the small project", rare.ripgrep/rare.cli, 1)
}

func (b *bench) timeQuery(z *zoekt, p protocol.GrepParams) (t timing, err error) {
	var pages [][]byte
	var printed, fromZoekt []byte
	var errs [3]error
	servers := []func() error{func() (err error) { pages, err = b.allPages(p); return err }}
	if z != nil {
		servers = append(servers, func() (err error) { fromZoekt, err = z.search(p); return err })
	}
	times, err := inTurns(servers...)
	if err != nil {
		return t, err
	}
	if t.rts = times[0]; z != nil {
		t.zoekt = times[1]
	}
	t.firstPage, errs[0] = timed(repeats, func() error { _, err := b.raw(protocol.Grep.Name, p); return err })
	t.cli, errs[1] = timed(repeats, func() error {
		_, err := b.search(append([]string{filepath.Join(b.daemon.Bin, "rts"), "grep"}, flags(p)...)...)
		return err
	})
	t.ripgrep, errs[2] = timed(3, func() (err error) { printed, err = b.rg(flags(p)...); return err })
	if err := errors.Join(errs[:]...); err != nil {
		return t, err
	}
	var matches []protocol.Match
	for _, page := range pages {
		var r protocol.GrepResult
		if err := json.Unmarshal(page, &r); err != nil {
			return t, err
		}
		matches = append(matches, r.Matches...)
	}
	t.hits = float64(len(matches))
	files := len(slices.CompactFunc(slices.Clone(matches), func(a, b protocol.Match) bool { return a.File == b.File }))
	log.Printf("%q: %d hits; rts %s, zoekt %s, ripgrep %s", p.Text, len(matches), duration(t.rts), duration(t.zoekt), duration(t.ripgrep))
	if z != nil && zoektFiles(fromZoekt) != files {
		log.Printf("%q: zoekt has %d files and rts %d", p.Text, zoektFiles(fromZoekt), files)
	}
	return t, b.agree(p, printed, matches)
}

// raw calls a method and leaves its result undecoded, as is done with zoekt's.
func (b *bench) raw(method string, params any) ([]byte, error) {
	encoded, err := json.Marshal(params)
	if err != nil {
		return nil, err
	}
	return b.daemon.CallRaw(context.Background(), method, encoded)
}

func (b *bench) allPages(p protocol.GrepParams) (pages [][]byte, err error) {
	for p.Limit = protocol.MaxLimit; ; {
		page, err := b.raw(protocol.Grep.Name, p)
		if err != nil {
			return nil, err
		}
		pages = append(pages, page)
		_, rest, more := bytes.Cut(page[max(len(page)-4096, 0):], []byte(`,"next_cursor":"`))
		if !more {
			return pages, nil
		}
		cursor, _, _ := bytes.Cut(rest, []byte(`"`))
		p.Cursor = string(cursor)
	}
}
