package ngram

import (
	"encoding/binary"
	"math/bits"

	"rts/internal/bitset"
	"rts/internal/literal"
	"rts/internal/segment"
)

// fullWords bounds a Builder's memory. It is half of what one may hold.
const fullWords = 2 << 20

// A Builder collects blocks for an index. The zero Builder is empty, and Finish
// empties it again but keeps its memory.
//
// It takes blocks in groups of 64, so that one word says which of a group's
// blocks hold a trigram.
type Builder struct {
	group [trigrams]uint64 // of the current group

	// The words of past groups that are not 0, group by group in trigram order.
	words     []uint64
	trigrams  []uint32
	groupEnds []int

	signer
	lists    [trigrams]list
	postings []byte
}

// A list is a trigram's postings while they are measured, and then written.
type list struct {
	at   uint32 // its size so far; then where to write
	last uint32 // the last block added, counted from 1, or asBitmap
}

const asBitmap = ^uint32(0)

// Full reports that it is time to Finish. Blocks are still accepted, but past a
// second limit they are not filtered: they become candidates for every query.
func (b *Builder) Full() bool { return len(b.words) >= fullWords }

// Add appends a block, which must end at a line's end.
func (b *Builder) Add(block []byte) {
	bit := uint64(1) << (b.blocks % 64)
	if len(b.words) < 2*fullWords {
		b.sign(block)
		markTrigrams(block, &b.group, bit)
		// Text may have set these, since no trigram with a line end is left out yet.
		b.group[aliasMark] &^= bit
		b.group[skippedMark] &^= bit
		if literal.HasASCIIAlias(block) {
			b.group[aliasMark] |= bit
		}
	} else {
		b.sign(nil)
		b.group[skippedMark] |= bit
	}
	if b.blocks%64 == 0 {
		b.endGroup()
	}
}

// markTrigrams sets bit in the word of each trigram of block.
//
//go:noinline
func markTrigrams(block []byte, group *[trigrams]uint64, bit uint64) {
	var trigram uint32
	for ; len(block) >= 2; block = block[2:] {
		first := nextTrigram(trigram, block[0])
		trigram = (trigram<<(2*symbolBits) | uint32(symbols[block[0]])<<symbolBits | uint32(symbols[block[1]])) % trigrams
		group[first] |= bit
		group[trigram] |= bit
	}
	for _, c := range block {
		group[nextTrigram(trigram, c)] |= bit
	}
}

func (b *Builder) endGroup() {
	for first := 0; first < trigrams; first += 8 {
		eight := (*[8]uint64)(b.group[first:])
		if eight[0]|eight[1]|eight[2]|eight[3]|eight[4]|eight[5]|eight[6]|eight[7] == 0 {
			continue
		}
		for i, word := range eight {
			if trigram := uint32(first + i); word != 0 && (trigram <= skippedMark || !spansLines(trigram)) {
				b.words, b.trigrams = append(b.words, word), append(b.trigrams, trigram)
			}
		}
		clear(eight[:])
	}
	b.groupEnds = append(b.groupEnds, len(b.words))
}

// Finish returns the sections of the index. They are valid until the next Finish.
func (b *Builder) Finish() [][]byte {
	if b.blocks%64 != 0 {
		b.endGroup()
	}
	b.eachWord(func(l *list, first uint32, word uint64) {
		// Only the gap to a word's first block can need skips.
		l.at += uint32(bits.OnesCount64(word)) + skipSize(first+uint32(bits.TrailingZeros64(word))-l.last)
		l.last = first + uint32(bits.Len64(word))
	})
	present, rank, starts := b.placeLists()
	b.postings = append(b.postings[:0], make([]byte, starts[len(starts)-1])...)
	lists := b.postings
	b.eachWord(func(l *list, first uint32, word uint64) {
		if l.last == asBitmap {
			binary.LittleEndian.PutUint64(lists[l.at+first/8:], word)
			return
		}
		for ; word != 0; word &= word - 1 {
			gap := first + uint32(bits.TrailingZeros64(word)) - l.last
			l.last += gap + 1
			for gap >= maxGap {
				n := min(gap/maxGap, maxGap)
				lists[l.at], lists[l.at+1] = 0, byte(n)
				l.at, gap = l.at+2, gap-n*maxGap
			}
			lists[l.at] = byte(1 + gap)
			l.at++
		}
	})
	columns, matrix := b.finish()
	sections := [][]byte{
		presentSection:   segment.Bytes(present),
		rankSection:      segment.Bytes(rank),
		listStartSection: segment.Bytes(starts),
		listSection:      lists,
		columnSection:    segment.Bytes(columns),
		matrixSection:    segment.Bytes(matrix),
	}
	clear(b.lists[:])
	b.words, b.trigrams, b.groupEnds = b.words[:0], b.trigrams[:0], b.groupEnds[:0]
	return sections
}

// eachWord visits each word with its trigram's list and its group's first block.
func (b *Builder) eachWord(visit func(l *list, first uint32, word uint64)) {
	i := 0
	for group, end := range b.groupEnds {
		for ; i < end; i++ {
			visit(&b.lists[b.trigrams[i]], uint32(64*group), b.words[i])
		}
	}
}

// placeLists turns each list's size into its place, and returns the dictionary.
func (b *Builder) placeLists() (present bitset.Set, rank, starts []uint32) {
	present, starts = bitset.New(trigrams), []uint32{0}
	bitmap := uint32(bitmapSize(b.blocks))
	for trigram := range b.lists {
		l := &b.lists[trigram]
		if l.at == 0 {
			continue
		}
		size, start := min(l.at, bitmap), starts[len(starts)-1]
		*l = list{at: start}
		if size == bitmap {
			l.last = asBitmap
		}
		present.Add(trigram)
		starts = append(starts, start+size)
	}
	rank = make([]uint32, len(present))
	for i := 1; i < len(rank); i++ {
		rank[i] = rank[i-1] + uint32(bits.OnesCount64(present[i-1]))
	}
	return present, rank, starts
}

// bitmapSize is the length of a list that is a bitmap. Other lists are shorter.
func bitmapSize(blocks int) int { return (blocks + 63) / 64 * 8 }
