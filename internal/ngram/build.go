package ngram

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"rts/internal/bitset"
	"rts/internal/literal"
	"rts/internal/segment"
)

const (
	// signatureBitsPerTrigram sizes a block's signature by how varied its text is.
	signatureBitsPerTrigram = 5

	// fullPostings bounds a Builder's memory. It is half of what one may hold.
	fullPostings = 8 << 20
)

// A Builder collects blocks for an index. The zero Builder is empty, and Finish
// empties it again but keeps its memory.
type Builder struct {
	postings   []uint32 // the distinct trigrams of each block in turn
	ends       []int    // per block, where its postings end
	signatures []byte
	signEnds   []uint32

	seen    [trigrams]uint8
	lists   [trigrams]list
	scratch []byte
}

// A list is a trigram's postings while they are measured, and then written.
type list struct {
	at   uint32 // its size so far; then where to write
	last uint32 // the last block added, counted from 1, or asBitmap
}

const asBitmap = ^uint32(0)

// Full reports that it is time to Finish. Blocks are still accepted, but past a
// second limit they are not filtered: they become candidates for every query.
func (b *Builder) Full() bool { return len(b.postings) >= fullPostings }

// Add appends a block, which must end at a line's end.
func (b *Builder) Add(block []byte) {
	if len(b.postings) < 2*fullPostings {
		b.sign(block, b.addTrigrams(block))
		if literal.HasASCIIAlias(block) {
			b.postings = append(b.postings, aliasMark)
		}
	} else {
		b.postings = append(b.postings, skippedMark)
	}
	b.ends = append(b.ends, len(b.postings))
	b.signEnds = append(b.signEnds, uint32(len(b.signatures)))
}

// addTrigrams appends the block's distinct trigrams, and returns their number.
func (b *Builder) addTrigrams(block []byte) int {
	start, room := len(b.postings), min(len(block), trigrams)+1
	b.postings = slices.Grow(b.postings, room)
	found := b.postings[start : start+room]
	for _, trigram := range found[:distinct(block, &b.seen, found)] {
		b.seen[trigram] = 0
		if !spansLines(trigram) {
			b.postings = append(b.postings, trigram)
		}
	}
	return len(b.postings) - start
}

// distinct lists the trigrams that are not yet seen. It has no branch to
// mispredict: each is written, and kept only if new.
func distinct(block []byte, seen *[trigrams]uint8, found []uint32) (n int) {
	var trigram uint32
	for _, c := range block {
		trigram = nextTrigram(trigram, c)
		found[n] = trigram
		n += int(seen[trigram] ^ 1)
		seen[trigram] = 1
	}
	return n
}

// sign appends the block's signature. Bits are set as whole bytes, which takes
// no read, and packed afterwards.
func (b *Builder) sign(block []byte, trigramCount int) {
	n := (trigramCount*signatureBitsPerTrigram + 7) &^ 7
	if n == 0 {
		return
	}
	b.scratch = append(b.scratch[:0], make([]byte, n)...)
	markLongGrams(block, b.scratch)
	for eight := range slices.Chunk(b.scratch, 8) {
		b.signatures = append(b.signatures, byte(binary.LittleEndian.Uint64(eight)*0x0102040810204080>>56))
	}
}

func markLongGrams(block, marks []byte) {
	var exact, folded uint64
	n := uint64(len(marks))
	for _, c := range block {
		exact, folded = exact<<8|uint64(c), folded<<8|uint64(lower[c])
		if c == '\n' {
			exact, folded = 0, 0 // no query spans lines, and fewer grams leave more bits clear
		}
		marks[signatureBit(hashLong(exact), n)] = 1
		marks[signatureBit(hashLong(folded), n)] = 1
	}
}

// Finish returns the sections of the index. They are valid until the next Add.
func (b *Builder) Finish() [][]byte {
	b.eachBlock(func(block uint32, postings []uint32) {
		for _, trigram := range postings {
			l := &b.lists[trigram]
			l.at += 1 + (block-l.last)/maxGap
			l.last = block + 1
		}
	})
	present, rank, starts := b.placeLists()
	lists := make([]byte, starts[len(starts)-1])
	b.eachBlock(func(block uint32, postings []uint32) {
		for _, trigram := range postings {
			l := &b.lists[trigram]
			if l.last == asBitmap {
				lists[l.at+block/8] |= 1 << (block % 8)
				continue
			}
			gap := block - l.last
			l.at += 1 + gap/maxGap // the zeros passed over are the skips
			lists[l.at-1] = byte(1 + gap%maxGap)
			l.last = block + 1
		}
	})
	sections := [][]byte{
		presentSection:   segment.Bytes(present),
		rankSection:      segment.Bytes(rank),
		listStartSection: segment.Bytes(starts),
		listSection:      lists,
		signStartSection: segment.Bytes(append([]uint32{0}, b.signEnds...)),
		signatureSection: b.signatures,
	}
	clear(b.lists[:])
	b.postings, b.ends, b.signatures, b.signEnds = b.postings[:0], b.ends[:0], b.signatures[:0], b.signEnds[:0]
	return sections
}

func (b *Builder) eachBlock(visit func(block uint32, postings []uint32)) {
	start := 0
	for block, end := range b.ends {
		visit(uint32(block), b.postings[start:end])
		start = end
	}
}

// placeLists turns each list's size into its place, and returns the dictionary.
func (b *Builder) placeLists() (present bitset.Set, rank, starts []uint32) {
	present, starts = bitset.New(trigrams), []uint32{0}
	bitmap := uint32(bitmapSize(len(b.ends)))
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
