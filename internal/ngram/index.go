package ngram

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"rts/internal/bitset"
	"rts/internal/literal"
	"rts/internal/segment"
)

// An Index reads the sections that a Builder made. It is safe for concurrent use.
type Index struct {
	present                      bitset.Set
	rank, listStarts, signStarts []uint32
	lists, signatures            []byte
}

// NewIndex returns the index over a Builder's sections, which it keeps.
func NewIndex(sections [][]byte) *Index {
	return &Index{
		present:    segment.Slice[uint64](sections[presentSection]),
		rank:       segment.Slice[uint32](sections[rankSection]),
		listStarts: segment.Slice[uint32](sections[listStartSection]),
		lists:      sections[listSection],
		signStarts: segment.Slice[uint32](sections[signStartSection]),
		signatures: sections[signatureSection],
	}
}

// Narrow removes from blocks those that cannot meet q.
//
// To ask for groups of blocks that meet q together, such as files, pass whole
// groups and a function that widens a set to the groups it touches.
func (x *Index) Narrow(blocks bitset.Set, q Query, widen func(bitset.Set)) {
	s := search{Index: x, widen: widen, scratch: make(bitset.Set, len(blocks))}
	s.narrow(blocks, q)
}

type search struct {
	*Index
	widen   func(bitset.Set)
	scratch bitset.Set
}

func (s *search) narrow(blocks bitset.Set, q Query) {
	if blocks.Next(0) < 0 {
		return
	}
	switch q.op {
	case opAnd:
		for _, term := range q.terms {
			s.narrow(blocks, term)
		}
	case opOr:
		start, branch := slices.Clone(blocks), slices.Clone(blocks)
		clear(blocks)
		for _, term := range q.terms {
			copy(branch, start)
			s.narrow(branch, term)
			blocks.Union(branch)
		}
	case opLiteral:
		kept := s.marked(blocks, q.needle.Fold)
		if s.keepTrigrams(blocks, q.needle.Text) {
			s.keepSigned(blocks, q.needle)
		}
		if kept != nil {
			blocks.Union(kept)
		}
		if s.widen != nil {
			s.widen(blocks)
		}
	}
}

// marked returns those of the blocks that the filters cannot judge, or nil.
func (s *search) marked(blocks bitset.Set, fold bool) bitset.Set {
	skipped, aliased := s.list(skippedMark), s.list(aliasMark)
	if !fold {
		aliased = nil
	}
	if skipped == nil && aliased == nil {
		return nil
	}
	marked := slices.Clone(s.decode(skipped))
	marked.Union(s.decode(aliased))
	marked.Intersect(blocks)
	return marked
}

// keepTrigrams keeps the blocks that hold each of text's trigrams, and reports
// whether any do.
func (s *search) keepTrigrams(blocks bitset.Set, text string) bool {
	lists := make([][]byte, 0, 32)
	var trigram uint32
	for i := range len(text) {
		if trigram = nextTrigram(trigram, text[i]); i < 2 {
			continue
		}
		if !s.present.Has(int(trigram)) {
			clear(blocks)
			return false
		}
		lists = append(lists, s.list(trigram))
	}
	slices.SortFunc(lists, func(a, b []byte) int { return cmp.Compare(len(a), len(b)) })
	for _, list := range lists {
		if !blocks.Intersect(s.decode(list)) {
			return false
		}
	}
	return true
}

func (x *Index) list(trigram uint32) []byte {
	if !x.present.Has(int(trigram)) {
		return nil
	}
	i := x.rank[trigram/64] + uint32(bits.OnesCount64(x.present[trigram/64]&(1<<(trigram%64)-1)))
	return x.lists[x.listStarts[i]:x.listStarts[i+1]]
}

// decode returns a list as a set, which is valid until the next call.
func (s *search) decode(list []byte) bitset.Set {
	set := s.scratch
	if len(list) == bitmapSize(len(s.signStarts)-1) {
		for i := range set {
			set[i] = binary.LittleEndian.Uint64(list[8*i:])
		}
		return set
	}
	clear(set)
	block := -1
	for _, gap := range list {
		if gap == 0 {
			block += maxGap
			continue
		}
		block += int(gap)
		set.Add(block)
	}
	return set
}

// keepSigned keeps the blocks whose signature has all of the needle's 5-grams.
func (s *search) keepSigned(blocks bitset.Set, needle literal.Needle) {
	// One hash at a time over all blocks, without a branch on the outcome, so
	// that the processor waits for many signatures at once.
	for _, hash := range longHashes(make([]uint64, 0, 96), needle) {
		for block := range blocks.All() {
			start, end := s.signStarts[block], s.signStarts[block+1]
			bit := signatureBit(hash, 8*uint64(end-start))
			absent := ^s.signatures[start+uint32(bit/8)] >> (bit % 8) & 1
			blocks[block/64] &^= uint64(absent) << (block % 64)
		}
	}
}
