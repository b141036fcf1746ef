package ngram

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"

	"rts/internal/bitset"
	"rts/internal/segment"
)

// An Index reads the sections that a Builder made. It is safe for concurrent use.
type Index struct {
	present                        bitset.Set
	rank, listStarts, columnStarts []uint32
	lists                          []byte
	matrix                         []uint64
	skipped, aliased               []byte // the lists of the two marks
	blockCount                     int
}

// NewIndex returns the index over a Builder's sections, which it keeps.
func NewIndex(sections [][]byte) *Index {
	x := &Index{
		present:      segment.Slice[uint64](sections[presentSection]),
		rank:         segment.Slice[uint32](sections[rankSection]),
		listStarts:   segment.Slice[uint32](sections[listStartSection]),
		lists:        sections[listSection],
		columnStarts: segment.Slice[uint32](sections[columnSection]),
		matrix:       segment.Slice[uint64](sections[matrixSection]),
	}
	x.skipped, x.aliased = x.list(skippedMark), x.list(aliasMark)
	x.blockCount = int(x.columnStarts[len(x.columnStarts)-1])
	return x
}

// Narrow removes from blocks those that cannot meet q.
//
// To ask for groups of blocks that meet q together, such as files, pass whole
// groups and a function that widens a set to the groups it touches.
func (x *Index) Narrow(blocks bitset.Set, q Query, widen func(bitset.Set)) {
	words, n := scratches.Get().(*bitset.Set), len(blocks)+len(x.matrix)/rows
	defer scratches.Put(words)
	*words = slices.Grow((*words)[:0], n)
	s := search{Index: x, widen: widen, scratch: (*words)[:len(blocks)], columns: (*words)[len(blocks):n]}
	s.narrow(blocks, q)
}

var scratches = sync.Pool{New: func() any { return new(bitset.Set) }}

type search struct {
	*Index
	widen   func(bitset.Set)
	scratch bitset.Set // of blocks
	columns bitset.Set
}

func (s *search) narrow(blocks bitset.Set, q Query) {
	if blocks.Next(0) < 0 {
		return
	}
	switch q.op {
	case opAnd:
		for _, term := range q.longestFirst() {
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
		if s.keepSigned(blocks, q.needle) {
			s.keepTrigrams(blocks, q.needle.Text)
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
	skipped, aliased := s.skipped, s.aliased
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

// keepTrigrams keeps the blocks that hold each of text's trigrams.
func (s *search) keepTrigrams(blocks bitset.Set, text string) {
	lists := make([][]byte, 0, 32)
	var trigram uint32
	for i := range len(text) {
		if trigram = nextTrigram(trigram, text[i]); i < 2 {
			continue
		}
		if !s.present.Has(int(trigram)) {
			clear(blocks)
			return
		}
		lists = append(lists, s.list(trigram))
	}
	slices.SortFunc(lists, func(a, b []byte) int { return cmp.Compare(len(a), len(b)) })
	for _, list := range lists {
		if !blocks.Intersect(s.decode(list)) {
			return
		}
	}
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
	if len(list) == bitmapSize(s.blockCount) {
		for i := range set {
			set[i] = binary.LittleEndian.Uint64(list[8*i:])
		}
		return set
	}
	clear(set)
	block := -1
	for i := 0; i < len(list); i++ {
		if list[i] == 0 {
			i++
			block += maxGap * int(list[i])
			continue
		}
		block += int(list[i])
		set.Add(block)
	}
	return set
}
