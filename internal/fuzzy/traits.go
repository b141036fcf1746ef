// Package fuzzy says how well a name or a path answers what a person typed: an abbreviation, a glob or a misspelling.
//
// Each kind of pattern also gives a Filter, which lets an index rule out most names without reading them.
// The package knows nothing of that index, of symbols or of files.
package fuzzy

import (
	"iter"
	"math"
	"math/bits"
)

// Traits is a summary of a name: which letters and digits it has, and a hash of which follow each other.
// Letter case and all other ASCII bytes are ignored, so readFull and READ_FULL have the same traits.
// Indexes store traits, so their meaning changes only with the index version.
type Traits struct {
	letters uint32
	pairs   uint64
}

// TraitCount is the number of different traits.
const TraitCount = 32 + 64

// TraitsOf returns the traits of a name.
func TraitsOf(name string) Traits {
	var t Traits
	var previous byte
	for _, b := range []byte(foldNonASCII(name)) {
		if b = lower(b); !significant(b) {
			continue
		}
		if b-'a' < 26 {
			t.letters |= 1 << (b - 'a')
		} else {
			t.letters |= 1 << (26 + b%6)
		}
		if previous != 0 {
			t.pairs |= 1 << ((uint32(previous)<<8 | uint32(b)) * 0x9E3779B1 >> 26)
		}
		previous = b
	}
	return t
}

// All yields the number of each trait, the rarer kind first.
func (t Traits) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for word, set := range [...]uint64{t.pairs, uint64(t.letters)} {
			for ; set != 0; set &= set - 1 {
				if !yield(64*word + bits.TrailingZeros64(set)) {
					return
				}
			}
		}
	}
}

// Filter is a condition that every name meets which a pattern matches.
type Filter struct {
	MinLength, MaxLength int // in bytes
	Required             Traits
	Spare                int // how many of the required traits a name may lack; at most MaxSpare
	// Each of the preferred traits that a name lacks makes a match cost more. See Admits.
	Preferred Traits

	long, most int // the greatest length of a name that lacks any, and the greatest cost
}

// Limit narrows the filter to the names that could match at no more than a cost.
func (f *Filter) Limit(cost int) { f.MaxLength, f.most = min(f.MaxLength, cost), cost }

// Admits reports whether a name could match that has this length, and lacks at least so many of the preferred traits.
func (f *Filter) Admits(length, lacking int) bool {
	return f.MinLength <= length && length <= f.MaxLength && (lacking == 0 || length <= f.long && length+lacking*costWordJump+costOtherCase <= f.most)
}

// MaxSpare bounds Filter.Spare.
const MaxSpare = 6

const unlimited = math.MaxInt32
