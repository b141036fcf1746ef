// Package ngram tells which blocks of text may hold a string. It never rules
// out a block that does. It knows nothing of files: blocks are just numbered.
//
// There are two filters.
//
// Postings list, for each trigram, exactly the blocks that hold it. Trigrams are
// taken over a six-bit alphabet without case, so there are 2^18 of them and a
// bitmap with ranks serves as their dictionary. A list is a bitmap of blocks or,
// if that is shorter, one byte per gap between blocks, where a 0 and then n
// skip n times 255.
//
// Code has so few distinct trigrams that most blocks hold most of a long name's.
// So each block also has a signature: a bit array in which every 5-gram sets one
// bit for its exact bytes and one for its lower-case form (the same bit, if it
// has no capitals). Signatures all have one length, and neighbouring blocks
// share one until it is a quarter full; the postings tell those apart well.
// They are the columns of a matrix that is stored by rows, so testing a 5-gram
// against every block is an AND over a few hundred adjacent bytes. That is
// quicker than decoding a list, so the signatures go first.
package ngram

const (
	symbolBits = 6
	trigrams   = 1 << (3 * symbolBits)

	// newline is the symbol of '\n' alone. No query holds it, so trigrams that
	// do are not stored, and two of their numbers serve as marks on a block.
	newline     = 0
	aliasMark   = 0 // the block holds a non-ASCII rune that folds to an ASCII letter
	skippedMark = 1 // the block's trigrams were not recorded
)

// symbols maps a byte to the six-bit alphabet. Rarer bytes share a symbol.
var symbols = func() (symbols [256]byte) {
	const own = "\nabcdefghijklmnopqrstuvwxyz0123456789_ \t()*,-./:;=>[]{}\"#&<'+!"
	for c := range symbols {
		symbols[c] = byte(1 + c%(1<<symbolBits-1))
	}
	for c := range 128 {
		symbols[c] = byte(len(own) + c%(1<<symbolBits-len(own)))
	}
	for i := range len(own) {
		symbols[own[i]] = byte(i)
	}
	for c := byte('A'); c <= 'Z'; c++ {
		symbols[c] = symbols[c+'a'-'A']
	}
	return symbols
}()

// nextTrigram slides a trigram one byte along.
func nextTrigram(trigram uint32, c byte) uint32 {
	return (trigram<<symbolBits | uint32(symbols[c])) & (trigrams - 1)
}

func spansLines(trigram uint32) bool {
	const mask = 1<<symbolBits - 1
	return trigram&mask == newline || trigram>>symbolBits&mask == newline || trigram>>(2*symbolBits) == newline
}

// The sections of an index.
const (
	presentSection   = iota // bitset of the trigrams that have a list
	rankSection             // per word of that bitset, the lists before it
	listStartSection        // per list and one more, its offset in listSection
	listSection             // the lists
	columnSection           // per signature and one more, its first block
	matrixSection           // per bit of a signature, a bitset of the columns that have it

	// Sections is how many sections an index has.
	Sections
)

const maxGap = 255

// skipSize returns how many bytes it takes to skip all but the last 255 blocks of a gap.
func skipSize(gap uint32) uint32 { return 2 * ((gap/maxGap + maxGap - 1) / maxGap) }
