package fuzzy

import (
	"bytes"
	"unicode/utf8"
)

// What a match pays, in the unit of one byte of the name that the query leaves unexplained.
const (
	costLateStart   = 3 // it starts at a later word
	costInnerStart  = 9 // it starts inside a word
	costWordJump    = 4 // it skips to the start of a word
	costInnerJump   = 8 // it skips to the inside of a word
	costOtherCase   = 1 // the name does not hold the query as typed
	costInDirectory = 8 // it needs more of a path than the file's name
)

// Query is an abbreviation: its letters and digits must appear in order, in any case. It is safe for concurrent use.
type Query struct {
	typed   []byte
	letters []byte
	traits  Traits
	ascii   bool
	places  [256]uint64 // for each byte, which of the first letters it matches
}

const maxPlaces = 63

// NewQuery returns the query for what a person typed, which is not empty. Separators are ignored, unless there is nothing else.
func NewQuery(typed string) *Query {
	q := &Query{typed: []byte(typed), letters: lettersOf(typed), traits: TraitsOf(typed)}
	if len(q.letters) == 0 {
		q.letters = q.typed
	}
	q.ascii = isASCII(q.letters)
	for i, letter := range q.letters[:min(len(q.letters), maxPlaces)] {
		q.places[letter] |= 1 << i
		if letter-'a' < 26 {
			q.places[letter-'a'+'A'] |= 1 << i
		}
	}
	return q
}

// long is the length past which a name matches only if it holds the query in one piece.
// Almost any few letters can be found scattered over a long enough name, and nobody means those.
func (q *Query) long() int { return 4*len(q.letters) + 14 }

// Filter returns what Name requires.
func (q *Query) Filter() Filter {
	return Filter{
		MinLength: len(q.letters), MaxLength: unlimited,
		Required: Traits{letters: q.traits.letters}, Preferred: Traits{pairs: q.traits.pairs}, long: q.long(), most: unlimited,
	}
}

// Name reports whether the name matches, and at what cost. Less is better, and it is never less than the name's length.
func (q *Query) Name(name []byte) (cost int, ok bool) {
	if cost, ok = q.align(q.fold(name), len(name) <= q.long()); !ok {
		return 0, false
	}
	if !bytes.Contains(name, q.typed) {
		cost += costOtherCase
	}
	return len(name) + cost, true
}

// Path reports whether a slash-separated path matches, and at what cost. Less is better.
// A match within the file's name beats one that needs its directories, and of equals the shallower path wins.
// A path that would cost more than most may be refused unread.
func (q *Query) Path(path []byte, most int) (cost int, ok bool) {
	folded := q.fold(path)
	name := folded[bytes.LastIndexByte(folded, '/')+1:]
	least := 2*len(name) + len(path)/4
	if least > most || !q.scattered(folded) {
		return 0, false
	}
	if cost, ok = q.align(name, true); !ok {
		if cost, ok = q.place(folded, true); !ok {
			return 0, false
		}
		cost += costInDirectory
	}
	if !bytes.Contains(path, q.typed) {
		cost += costOtherCase
	}
	return least + 4*cost, true
}

// scattered reports whether text has the query's bytes in order, as far as the first maxPlaces go.
func (q *Query) scattered(text []byte) bool {
	// Bit i of found says that the first i letters have been seen. This has no branch to mispredict.
	found := uint64(1)
	for _, b := range text {
		found |= found & q.places[b] << 1
	}
	return found>>min(len(q.letters), maxPlaces)&1 != 0
}

// fold prepares text for comparison by bytes. Folding changes no ASCII byte and makes none, so an ASCII query needs none.
func (q *Query) fold(text []byte) []byte {
	if q.ascii {
		return text
	}
	return foldNonASCII(text)
}

// A placement is a way to match the query up to some letter: where that letter is, and the least cost of getting there.
type placement struct{ at, cost int32 }

// align returns the least cost of placing the query's letters in text.
func (q *Query) align(text []byte, mayJump bool) (cost int, ok bool) {
	if !q.scattered(text) {
		return 0, false
	}
	return q.place(text, mayJump)
}

// place is align without the quick refusal.
func (q *Query) place(text []byte, mayJump bool) (cost int, ok bool) {
	var buffers [2][32]placement
	previous, current := buffers[0][:0], buffers[1][:0]
	for i, b := range text {
		if lower(b) == q.letters[0] {
			previous = append(previous, placement{int32(i), startCost(text, i)})
		}
	}
	for _, letter := range q.letters[1:] {
		if len(previous) == 0 {
			return 0, false
		}
		previous, current = extend(current[:0], previous, text, letter, mayJump), previous
	}
	cost = unlimited
	for _, p := range previous {
		cost = min(cost, int(p.cost))
	}
	return cost, len(previous) > 0
}

func startCost(text []byte, i int) int32 {
	switch {
	case i == 0:
		return 0
	case startsWord(text, i):
		return costLateStart
	}
	return costInnerStart
}

// extend appends to next the placements of one more letter, in the order of text.
func extend(next, previous []placement, text []byte, letter byte, mayJump bool) []placement {
	cheapest := int32(unlimited) // of the placements before i
	var last placement           // the nearest of them
	for i := int(previous[0].at) + 1; i < len(text); i++ {
		if lower(text[i]) != letter {
			continue
		}
		for len(previous) > 0 && int(previous[0].at) < i {
			last, previous = previous[0], previous[1:]
			cheapest = min(cheapest, last.cost)
		}
		cost := int32(unlimited)
		if onlySeparators(text[last.at+1 : i]) {
			cost = last.cost
		}
		if mayJump && utf8.RuneStart(letter) {
			jump := int32(costInnerJump)
			if startsWord(text, i) {
				jump = costWordJump
			}
			cost = min(cost, cheapest+jump)
		}
		if cost < unlimited {
			next = append(next, placement{int32(i), cost})
		}
	}
	return next
}

func onlySeparators(text []byte) bool {
	for _, b := range text {
		if significant(lower(b)) {
			return false
		}
	}
	return true
}
