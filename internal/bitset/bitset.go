// Package bitset is a set of small integers whose words can live in a mapped
// file.
package bitset

import (
	"iter"
	"math/bits"
)

// A Set holds integers from 0 to 64*len(Set)-1.
type Set []uint64

// New returns an empty set with room for 0 to n-1.
func New(n int) Set { return make(Set, (n+63)/64) }

// Resized returns an empty set with room for 0 to n-1, in the memory of s if it fits.
func (s Set) Resized(n int) Set { return append(s[:0], make(Set, (n+63)/64)...) }

// Has reports whether i is in the set.
func (s Set) Has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }

// Add puts i in the set.
func (s Set) Add(i int) { s[i>>6] |= 1 << (i & 63) }

// Remove takes i out of the set.
func (s Set) Remove(i int) { s[i>>6] &^= 1 << (i & 63) }

// AddRange puts from to end-1 in the set.
func (s Set) AddRange(from, end int) {
	if from >= end {
		return
	}
	w, mask := from>>6, ^uint64(0)<<(from&63)
	for ; w < (end-1)>>6; w, mask = w+1, ^uint64(0) {
		s[w] |= mask
	}
	s[w] |= mask & (^uint64(0) >> (-end & 63))
}

// Next returns the least member that is at least i, or -1.
func (s Set) Next(i int) int {
	for w, mask := i>>6, ^uint64(0)<<(i&63); w < len(s); w, mask = w+1, ^uint64(0) {
		if word := s[w] & mask; word != 0 {
			return w<<6 + bits.TrailingZeros64(word)
		}
	}
	return -1
}

// All yields the members in order. The loop may remove the current one.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(w<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Intersect keeps the members that are also in t, and reports whether any remain.
func (s Set) Intersect(t Set) bool {
	var left uint64
	for i, word := range t[:len(s)] {
		s[i] &= word
		left |= s[i]
	}
	return left != 0
}

// Union adds the members of t.
func (s Set) Union(t Set) {
	for i, word := range t[:len(s)] {
		s[i] |= word
	}
}
