// Package literal finds the first of a few fixed strings in text, at close to
// memory speed. It knows nothing of lines, files or regular expressions.
//
// A Finder picks three offsets at which its needles hold rare bytes. Each
// needle belongs to one of eight buckets, and for each offset a table maps a
// byte to the buckets that accept it there. ANDing three look-ups rules out
// nearly every position; the few that remain are compared in full. The tables
// are indexed by nibble, so that a vector shuffle does 32 look-ups at once.
package literal

import (
	"context"
	"math"
)

// A Needle is a non-empty string to look for.
type Needle struct {
	Text string
	Fold bool // ASCII letters match in either case
}

const (
	probes    = 3
	buckets   = 8
	maxOffset = 32 // probes lie within this many bytes of a needle's start
)

// A probe tests one byte of every candidate position. Its layout is known to
// the assembly kernel.
type probe struct {
	low, high [16]byte // nibble → set of buckets
	offset    int
}

// A Finder searches for a set of needles. It is safe for concurrent use.
type Finder struct {
	probes   [probes]probe
	buckets  [buckets][]Needle
	shortest int
}

// New returns a Finder for one or more needles. It stays fast up to a few dozen.
func New(needles ...Needle) *Finder {
	f := &Finder{shortest: len(needles[0].Text)}
	for _, n := range needles {
		f.shortest = min(f.shortest, len(n.Text))
	}
	offsets := rarestOffsets(needles, min(f.shortest, maxOffset))
	for p := range f.probes {
		f.probes[p].offset = offsets[p%len(offsets)]
	}
	for i, n := range needles {
		bucket := i
		if len(needles) > buckets {
			bucket = f.bestBucket(n)
		}
		f.buckets[bucket] = append(f.buckets[bucket], n)
		for p := range f.probes {
			f.probes[p].accept(n, bucket)
		}
	}
	return f
}

// bestBucket returns the bucket in which n lets the least more code through. A
// bucket passes every mix of its needles' nibbles, so like needles belong together.
func (f *Finder) bestBucket(n Needle) (best int) {
	least := math.Inf(1)
	for bucket := range buckets {
		before, after := 1.0, 1.0
		for _, p := range f.probes {
			before *= p.share(bucket)
			p.accept(n, bucket)
			after *= p.share(bucket)
		}
		if after-before < least {
			best, least = bucket, after-before
		}
	}
	return best
}

func (p *probe) accept(n Needle, bucket int) {
	c := n.Text[p.offset]
	p.low[c&15] |= 1 << bucket
	p.high[c>>4] |= 1 << bucket
	if n.Fold && isLetter(c) {
		p.high[(c^caseBit)>>4] |= 1 << bucket
	}
}

// share estimates how much of source code the probe accepts for a bucket.
func (p *probe) share(bucket int) (share float64) {
	for high, set := range p.high {
		for low := 0; low < len(p.low) && set>>bucket&1 != 0; low++ {
			if p.low[low]>>bucket&1 != 0 {
				share += frequency(byte(high<<4 | low))
			}
		}
	}
	return share
}

func (p *probe) test(text []byte, i int) byte {
	c := text[i+p.offset]
	return p.low[c&15] & p.high[c>>4]
}

// Index returns the first position in text at which a needle starts, or -1.
func (f *Finder) Index(text []byte) int { return f.IndexUntil(context.Background(), text) }

// checkEvery is how many positions are compared in vain between looks at a context.
const checkEvery = 1024

// IndexUntil is Index, but may return -1 once ctx has ended. That matters where a
// long needle nearly matches at every position.
func (f *Finder) IndexUntil(ctx context.Context, text []byte) int {
	starts := len(text) - f.shortest + 1
	for i, tries := 0, 1; i < starts && (tries%checkEvery != 0 || ctx.Err() == nil); i, tries = i+1, tries+1 {
		if i += skip(&f.probes, text[i:], starts-i); i == starts {
			break
		}
		hit := f.probes[0].test(text, i) & f.probes[1].test(text, i) & f.probes[2].test(text, i)
		for bucket := 0; hit != 0; bucket, hit = bucket+1, hit>>1 {
			if hit&1 != 0 && startsWithAny(text[i:], f.buckets[bucket]) {
				return i
			}
		}
	}
	return -1
}

// skipBytes returns how many of the first n positions of text fail the probes
// before one passes.
func skipBytes(p *[probes]probe, text []byte, n int) int {
	for i := range n {
		if hit := p[0].test(text, i); hit != 0 && hit&p[1].test(text, i)&p[2].test(text, i) != 0 {
			return i
		}
	}
	return n
}

func startsWithAny(text []byte, needles []Needle) bool {
	for _, n := range needles {
		if len(text) >= len(n.Text) && n.equal(text[:len(n.Text)]) {
			return true
		}
	}
	return false
}

func (n Needle) equal(text []byte) bool {
	if !n.Fold {
		return string(text) == n.Text
	}
	for i, c := range text {
		if want := n.Text[i]; c != want && (c^caseBit != want || !isLetter(c)) {
			return false
		}
	}
	return true
}

const caseBit = 'a' - 'A'

func isLetter(c byte) bool { return (c|caseBit)-'a' < 26 }

var asciiAliases = New(Needle{Text: "\u017f"}, Needle{Text: "\u212a"})

// HasASCIIAlias reports whether text holds a long s or a Kelvin sign, the two
// runes that Unicode folds to ASCII letters. In any other text, a Fold needle
// finds all that Unicode case folding would.
func HasASCIIAlias(text []byte) bool { return asciiAliases.Index(text) >= 0 }
