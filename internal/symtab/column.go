package symtab

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A column is a list of 32-bit numbers, packed, with constant-time access to each.
//
// The numbers come in groups of 64. A group stores its smallest number once, and the others as differences from it, each in
// as many bits as the largest needs. Sixty-four numbers of w bits fill w words, so the distance to the next group gives w.
//
//	count    uint32, then 4 bytes of padding
//	groups   for each group and one more: smallest uint32, index of first word uint32
//	words    uint64 each, and one more, so that every number can be fetched by one unaligned load
type column struct {
	count  int
	groups []byte
	words  []byte
}

const groupSize = 64

func openColumn(data []byte) (column, bool) {
	if len(data) < 8 {
		return column{}, false
	}
	count := int(binary.LittleEndian.Uint32(data))
	wordsAt := 8 + 8*((count+groupSize-1)/groupSize+1)
	if len(data) < wordsAt {
		return column{}, false
	}
	words := int(binary.LittleEndian.Uint32(data[wordsAt-4:]))
	return column{count, data[8:wordsAt], data[wordsAt:]}, len(data) == wordsAt+8*(words+1)
}

func (c *column) at(i int) uint32 {
	group := c.groups[uint(i)/groupSize*8:][:16]
	first := uint(binary.LittleEndian.Uint32(group[4:]))
	width := uint(binary.LittleEndian.Uint32(group[12:])) - first
	bit := first*64 + uint(i)%groupSize*width
	packed := binary.LittleEndian.Uint64(c.words[bit/8:]) >> (bit % 8)
	return binary.LittleEndian.Uint32(group) + uint32(packed&(1<<(width&63)-1))
}

// run returns the range [lo, hi) between the i-th number and the next.
func (c *column) run(i int) (lo, hi int) { return int(c.at(i)), int(c.at(i + 1)) }

// after returns the first index in the sorted range [lo, hi) whose number exceeds n, or hi.
func (c *column) after(lo, hi int, n uint32) int {
	for lo < hi {
		if mid := int(uint(lo+hi) >> 1); c.at(mid) > n {
			hi = mid
		} else {
			lo = mid + 1
		}
	}
	return lo
}

// A columnWriter packs numbers as they arrive. The zero value is an empty column.
type columnWriter struct {
	count         int
	pending       []uint32
	groups, words []byte
}

func (w *columnWriter) add(n uint32) {
	w.count++
	if w.pending = append(w.pending, n); len(w.pending) == groupSize {
		w.pack()
	}
}

func (w *columnWriter) pack() {
	smallest := slices.Min(w.pending)
	width := bits.Len32(slices.Max(w.pending) - smallest)
	w.groups = binary.LittleEndian.AppendUint32(w.groups, smallest)
	w.groups = binary.LittleEndian.AppendUint32(w.groups, uint32(len(w.words)/8))
	var words [33]uint64
	for i, n := range w.pending {
		word, shift := i*width/64, i*width%64
		words[word] |= uint64(n-smallest) << shift
		words[word+1] |= uint64(n-smallest) >> (64 - shift)
	}
	for _, word := range words[:width] {
		w.words = binary.LittleEndian.AppendUint64(w.words, word)
	}
	w.pending = w.pending[:0]
}

// finish returns the column's bytes and empties the writer.
func (w *columnWriter) finish() []byte {
	if len(w.pending) > 0 {
		w.pack()
	}
	data := make([]byte, 0, 24+len(w.groups)+len(w.words))
	data = binary.LittleEndian.AppendUint64(data, uint64(w.count))
	data = append(data, w.groups...)
	data = binary.LittleEndian.AppendUint64(data, uint64(len(w.words)/8)<<32)
	data = append(data, w.words...)
	*w = columnWriter{}
	return binary.LittleEndian.AppendUint64(data, 0)
}
