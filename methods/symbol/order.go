package symbol

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"rts/methods"
)

// A rank is a result's place in a ranked list. No two results share one.
type rank struct {
	cost    int
	name    string
	path    string
	ordinal int // among the file's results of the name; unlike a line, it outlasts most edits
}

func (a rank) compare(b rank) int {
	if a.cost != b.cost {
		return cmp.Compare(a.cost, b.cost)
	}
	return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.path, b.path), cmp.Compare(a.ordinal, b.ordinal))
}

// identity tells a result from the others, whatever its cost.
func (a rank) identity() uint32 {
	return uint32(xxh3.HashStringSeed(a.path, xxh3.HashStringSeed(a.name, uint64(a.ordinal))))
}

type ranked[T any] struct {
	rank
	value T
}

// A shortlist keeps the best results of those offered, in memory proportional to its size.
type shortlist[T any] struct {
	size    int
	results []ranked[T]
	worst   rank // nothing after it is wanted
}

func newShortlist[T any](size int) *shortlist[T] {
	return &shortlist[T]{size: size, worst: rank{cost: math.MaxInt32}}
}

func (l *shortlist[T]) offer(r rank, value T) {
	if r.compare(l.worst) > 0 {
		return
	}
	if l.results = append(l.results, ranked[T]{r, value}); len(l.results) >= l.size+l.size/2 {
		l.best()
	}
}

// best returns the results in order.
func (l *shortlist[T]) best() []ranked[T] {
	slices.SortFunc(l.results, func(a, b ranked[T]) int { return a.compare(b.rank) })
	if len(l.results) >= l.size {
		l.results = l.results[:l.size]
		l.worst = l.results[l.size-1].rank
	}
	return l.results
}

// How much a name is used changes with every edit anywhere, so a cursor cannot rest on it. Use therefore picks only the
// first few results, the leaders, from among the contenders that rank best without it. The cursor lists them.
const (
	maxLeaders = 6
	contenders = 48
)

// A rankCursor says which results earlier pages have given: the leaders, and all the others up to a rank.
type rankCursor struct {
	leaders []uint32
	last    rank
}

const rankCursorFormat = "rank"

func firstPage() rankCursor { return rankCursor{last: rank{cost: -1}} }

func (c *rankCursor) gave(r rank) bool {
	return r.compare(c.last) <= 0 || len(c.leaders) > 0 && slices.Contains(c.leaders, r.identity())
}

func (c *rankCursor) encode() string {
	data := []byte{byte(len(c.leaders))}
	for _, leader := range c.leaders {
		data = binary.LittleEndian.AppendUint32(data, leader)
	}
	for _, n := range [...]int{c.last.cost, c.last.ordinal, len(c.last.name)} {
		data = binary.AppendVarint(data, int64(n))
	}
	return methods.Seal(rankCursorFormat, append(append(data, c.last.name...), c.last.path...))
}

func decodeRankCursor(encoded string) (rankCursor, error) {
	c := firstPage()
	if encoded == "" {
		return c, nil
	}
	data, err := methods.Unseal(rankCursorFormat, encoded)
	if err != nil || len(data) == 0 || len(data) <= 4*int(data[0]) {
		return c, methods.BadCursor(encoded)
	}
	for i := range int(data[0]) {
		c.leaders = append(c.leaders, binary.LittleEndian.Uint32(data[1+4*i:]))
	}
	data = data[1+4*len(c.leaders):]
	var nameLength int
	for _, field := range [...]*int{&c.last.cost, &c.last.ordinal, &nameLength} {
		n, size := binary.Varint(data)
		if size <= 0 {
			return c, methods.BadCursor(encoded)
		}
		*field, data = int(n), data[size:]
	}
	if nameLength < 0 || nameLength > len(data) {
		return c, methods.BadCursor(encoded)
	}
	c.last.name, c.last.path = string(data[:nameLength]), string(data[nameLength:])
	return c, nil
}
