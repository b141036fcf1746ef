package literal

import (
	"cmp"
	"slices"
	"strings"
)

// rarestOffsets orders the offsets below n by how seldom code holds the
// needles' bytes there.
func rarestOffsets(needles []Needle, n int) []int {
	var cost [maxOffset]float64
	offsets := make([]int, n)
	for o := range offsets {
		offsets[o] = o
		for _, needle := range needles {
			cost[o] += needle.frequency(o)
		}
	}
	slices.SortStableFunc(offsets, func(a, b int) int { return cmp.Compare(cost[a], cost[b]) })
	return offsets
}

// commonBytes lists the usual bytes of source code, the commonest first.
const commonBytes = " e_t\trisnao0cdl,\nuE)(fpSTmCR;AIx1-hDgNP*ObL=Mv2F.>/"

// frequency estimates the share of source code that the needle's byte at
// offset i would match.
func (n Needle) frequency(i int) float64 {
	c := n.Text[i]
	if n.Fold && isLetter(c) {
		c |= caseBit
	}
	return frequency(c)
}

func frequency(c byte) float64 {
	rank := strings.IndexByte(commonBytes, c)
	switch {
	case c >= 0xC0:
		rank = 0 // in text of one script, nearly every rune starts with the same byte
	case rank < 0:
		rank = 2 * len(commonBytes)
	}
	return 0.4 / float64(rank+4)
}

// Frequency estimates at what share of the positions in source code the needle
// is found. It is only good for comparing needles.
func (n Needle) Frequency() float64 {
	share := 1.0
	for i := range min(len(n.Text), maxOffset) {
		share *= n.frequency(i)
	}
	return share
}
