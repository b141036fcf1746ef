package ngram

import (
	"bytes"
	"encoding/binary"
	"slices"

	"rts/internal/bitset"
	"rts/internal/literal"
	"rts/internal/segment"
)

const (
	longGram = 5

	rowBits = 14
	rows    = 1 << rowBits // the bits in a signature

	// fullColumn is how many bits a signature has once it takes no more blocks.
	fullColumn = rows / 4
)

// rowOf hashes the first longGram of eight bytes.
func rowOf(eight []byte) int {
	const multiplier = 0x9e3779b97f << (64 - 8*longGram) // shifts the other bytes out
	return int(binary.LittleEndian.Uint64(eight) * multiplier >> (64 - rowBits))
}

// padded copies text to buf, with zeros after it so that a rowOf can start at
// each of its bytes, and the length a multiple of eight.
func padded(buf, text []byte) []byte {
	return append(append(buf[:0], text...), make([]byte, 8+-len(text)&7)...)
}

// toLower lowers the ASCII letters of padded text, eight at a time.
func toLower(text []byte) {
	const ones = 0x0101010101010101
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		low := word & (0x7f * ones)
		capitals := (low + (0x80-'A')*ones) &^ (low + (0x7f-'Z')*ones) &^ word & (0x80 * ones)
		binary.LittleEndian.PutUint64(text, word|capitals>>2)
	}
}

// A signer makes the signatures of one block after another.
type signer struct {
	blocks int
	ends   []uint32 // of each column, the block after its last

	marks  [rows]byte // the next column, at a byte a bit, since setting a byte takes no read
	strips []strip    // the columns before it
	text   []byte
	matrix []uint64
}

// A strip is eight columns: a byte for each row.
type strip [rows / 8]uint64

func (s *signer) sign(block []byte) {
	s.text = padded(s.text, block)
	markLongGrams(s.text, &s.marks)
	toLower(s.text)
	markLongGrams(s.text, &s.marks)
	if s.blocks++; bytes.Count(s.marks[:], []byte{1}) >= fullColumn {
		s.endColumn()
	}
}

//go:noinline
func markLongGrams(text []byte, marks *[rows]byte) {
	for i := 0; i+12 <= len(text); i += 4 {
		window := (*[12]byte)(text[i : i+12])
		marks[rowOf(window[0:])] = 1
		marks[rowOf(window[1:])] = 1
		marks[rowOf(window[2:])] = 1
		marks[rowOf(window[3:])] = 1
	}
}

// endColumn moves the marks to their strip.
func (s *signer) endColumn() {
	column := len(s.ends)
	s.ends = append(s.ends, uint32(s.blocks))
	if column%64 == 0 {
		s.strips = append(s.strips, make([]strip, 8)...)
	}
	into := &s.strips[column/8]
	for i := range into {
		into[i] |= binary.NativeEndian.Uint64(s.marks[8*i:]) << (column % 8)
	}
	clear(s.marks[:])
}

// finish returns the columns' first blocks and the matrix, and empties the signer.
func (s *signer) finish() (starts []uint32, matrix []uint64) {
	s.endColumn()
	width := len(s.strips) / 8
	s.matrix = slices.Grow(s.matrix[:0], rows*width)
	matrix = s.matrix[:rows*width]
	const tile = 64 // rows, whose words stay in the cache until they are complete
	for first := 0; first < rows; first += tile {
		for word := range width {
			t := (*[8 * rows]byte)(segment.Bytes(s.strips[8*word:]))
			for row := first; row < first+tile; row++ {
				matrix[row*width+word] = uint64(t[row]) | uint64(t[rows+row])<<8 |
					uint64(t[2*rows+row])<<16 | uint64(t[3*rows+row])<<24 |
					uint64(t[4*rows+row])<<32 | uint64(t[5*rows+row])<<40 |
					uint64(t[6*rows+row])<<48 | uint64(t[7*rows+row])<<56
			}
		}
	}
	starts = slices.Concat([]uint32{0}, s.ends)
	s.blocks, s.ends, s.strips = 0, s.ends[:0], s.strips[:0]
	return starts, matrix
}

// rowsOf appends the rows in which the column of a block that holds the needle has bits.
func rowsOf(list []int, needle literal.Needle) []int {
	var buffers [2][64]byte
	text := []byte(needle.Text[:min(len(needle.Text), 48)]) // more would rule out no more
	exact, lower := padded(buffers[0][:], text), padded(buffers[1][:], text)
	toLower(lower)
	if needle.Fold {
		exact = lower
	}
	// Grams far apart go first, since neighbours rule out much the same columns.
	for _, first := range [...]int{0, 2, 1, 3} {
		for i := first; i+longGram <= len(text); i += 4 {
			list = append(list, rowOf(exact[i:]), rowOf(lower[i:]))
		}
	}
	return slices.Compact(list)
}

// keepSigned keeps the blocks whose signature has all of the needle's 5-grams,
// and reports whether any do.
func (s *search) keepSigned(blocks bitset.Set, needle literal.Needle) bool {
	list, width := rowsOf(make([]int, 0, 96), needle), len(s.columns)
	if len(list) == 0 {
		return true
	}
	copy(s.columns, s.matrix[list[0]*width:])
	for _, row := range list[1:] {
		if !s.columns.Intersect(s.matrix[row*width:]) {
			clear(blocks)
			return false
		}
	}
	clear(s.scratch)
	for column := range s.columns.All() {
		s.scratch.AddRange(int(s.columnStarts[column]), int(s.columnStarts[column+1]))
	}
	return blocks.Intersect(s.scratch)
}
