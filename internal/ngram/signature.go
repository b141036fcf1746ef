package ngram

import (
	"encoding/binary"
	"slices"

	"rts/internal/literal"
)

const (
	longGram = 5

	// bitsPerTrigram sizes a block's signature by how varied its text is.
	bitsPerTrigram   = 5
	maxSignatureBits = 1 << 16
)

// hashLong hashes the first longGram of eight bytes.
func hashLong(eight []byte) uint64 {
	const multiplier = 0x9e3779b97f << (64 - 8*longGram) // shifts the other bytes out
	return binary.LittleEndian.Uint64(eight) * multiplier >> 32
}

// signatureBit scales a hash to a signature of n bits.
func signatureBit(hash, n uint64) uint16 { return uint16(hash * n >> 32) }

// padded copies text to buf, with zeros after it so that a hashLong can start
// at each of its bytes, and the length a multiple of eight.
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
	signatures []byte
	signEnds   []uint32

	text  []byte
	marks [maxSignatureBits]byte // a byte a bit, since setting a byte takes no read
}

func (s *signer) blocks() int { return len(s.signEnds) }

func (s *signer) sign(block []byte, trigramCount int) {
	n := min((trigramCount*bitsPerTrigram+7)&^7, maxSignatureBits)
	s.text = padded(s.text, block)
	markLongGrams(s.text, &s.marks, uint64(n))
	toLower(s.text)
	markLongGrams(s.text, &s.marks, uint64(n))
	for eight := range slices.Chunk(s.marks[:n], 8) {
		s.signatures = append(s.signatures, byte(binary.LittleEndian.Uint64(eight)*0x0102040810204080>>56))
	}
	clear(s.marks[:max(n, 1)])
	s.signEnds = append(s.signEnds, uint32(len(s.signatures)))
}

//go:noinline
func markLongGrams(text []byte, marks *[maxSignatureBits]byte, n uint64) {
	for i := 0; i+12 <= len(text); i += 4 {
		window := (*[12]byte)(text[i : i+12])
		marks[signatureBit(hashLong(window[0:]), n)] = 1
		marks[signatureBit(hashLong(window[1:]), n)] = 1
		marks[signatureBit(hashLong(window[2:]), n)] = 1
		marks[signatureBit(hashLong(window[3:]), n)] = 1
	}
}

// longHashes appends what the signature of a block that holds the needle has bits for.
func longHashes(hashes []uint64, needle literal.Needle) []uint64 {
	var buffers [2][64]byte
	text := []byte(needle.Text[:min(len(needle.Text), 48)]) // more would rule out no more
	exact, lower := padded(buffers[0][:], text), padded(buffers[1][:], text)
	toLower(lower)
	for i := 0; i+longGram <= len(text); i++ {
		hashes = append(hashes, hashLong(lower[i:]))
		if hash := hashLong(exact[i:]); !needle.Fold && hash != hashLong(lower[i:]) {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}
