package symtab

import (
	"encoding/binary"
	"iter"
	"math"
	"math/bits"
	"slices"
	"sort"
	"strings"

	"rts/internal/fuzzy"
)

// The distinct names and owners of a table are sorted by their bytes, and known by their index in that order.
//
//	secNames          blocks of 16 names. Each name is two varints, the length of the prefix that it shares with the name before
//	                  and of the rest, and then the rest. A block's first name shares nothing.
//	colNameBlocks     where each block starts
//	colNameSymbols    where each name's symbols start in colSymbolsByName, and where the last name's end
//	secNameLengths    a byte for each name: its length, or 255 if longer
//	secNameTraits     for each fuzzy trait, a bitmap of the names that have it, in whole 64-bit words
//
// A search reads only the bitmaps of the traits that it requires, 64 names at a step, and decodes only the names that are left.
const namesPerBlock = 16

func traitBytes(names int) int { return fuzzy.TraitCount * 8 * ((names + 63) / 64) }

// A nameReader decodes names. It is fastest in rising order.
type nameReader struct {
	table *Table
	next  int    // the index of the name that rest starts with
	rest  []byte // nil before the first read
}

// read returns buffer[:base] followed by the name. The buffer must be what the last read returned, if there was one.
func (r *nameReader) read(buffer []byte, base, index int) []byte {
	if first := index / namesPerBlock * namesPerBlock; r.rest == nil || r.next < first || r.next > index+1 {
		r.next, r.rest = first, r.table.names[r.table.columns[colNameBlocks].at(first/namesPerBlock):]
	}
	for ; r.next <= index; r.next++ {
		// Most suffixes are short, and a copy of fixed size is much cheaper than one of any other.
		if data := r.rest; len(data) >= 2+16 && data[0] < 0x80 && data[1] <= 16 && base+int(data[0])+16 <= cap(buffer) {
			at := base + int(data[0])
			*(*[16]byte)(buffer[at : at+16]) = [16]byte(data[2:])
			buffer, r.rest = buffer[:at+int(data[1])], data[2+data[1]:]
			continue
		}
		var shared int
		var suffix []byte
		shared, suffix, r.rest = cutName(r.rest)
		buffer = append(buffer[:base+shared], suffix...)
	}
	return buffer
}

func cutName(data []byte) (shared int, suffix, rest []byte) {
	if data[0]|data[1] < 0x80 {
		end := 2 + int(data[1])
		return int(data[0]), data[2:end], data[end:]
	}
	prefix, n := binary.Uvarint(data)
	length, m := binary.Uvarint(data[n:])
	return int(prefix), data[n+m:][:length], data[n+m:][length:]
}

func (t *Table) appendName(buffer []byte, index int) []byte {
	r := nameReader{table: t}
	return r.read(buffer, len(buffer), index)
}

func (t *Table) findName(name string) (index int, ok bool) {
	blocks := &t.columns[colNameBlocks]
	block := sort.Search(blocks.count, func(i int) bool {
		_, first, _ := cutName(t.names[blocks.at(i):])
		return string(first) > name
	}) - 1
	if block < 0 {
		return 0, false
	}
	r := nameReader{table: t}
	text := make([]byte, 0, 128)
	for index = block * namesPerBlock; index < min((block+1)*namesPerBlock, len(t.lengths)); index++ {
		if text = r.read(text, 0, index); string(text) == name {
			return index, true
		}
	}
	return 0, false
}

// Name is a name that Table.Names found.
type Name struct {
	Text  []byte // valid until the next name is yielded
	table *Table
	index int
}

// Symbols yields the symbols that have the name, by file and then in source order. A name that is only an owner has none.
func (n Name) Symbols() iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		t := n.table
		var file File
		for i, end := t.columns[colNameSymbols].run(n.index); i < end; i++ {
			index := t.columns[colSymbolsByName].at(i)
			if int32(index) >= file.end {
				file = t.File(t.columns[colFileSymbols].after(int(file.number), t.Files(), index) - 1)
			}
			if !yield(Symbol{file, int32(index)}) {
				return
			}
		}
	}
}

// Names yields, in byte order, every name that passes the filter, and perhaps some very long ones that do not.
// The caller may call filter.Limit while it iterates.
func (t *Table) Names(filter *fuzzy.Filter) iter.Seq[Name] {
	return func(yield func(Name) bool) {
		required, preferred := t.bitmaps(filter.Required), t.bitmaps(filter.Preferred)
		stride := len(t.traits) / fuzzy.TraitCount
		r := nameReader{table: t}
		text := make([]byte, 0, 128)
		for at := 0; at < stride; at += 8 {
			passing := haveAllBut(filter.Spare, required, at)
			if passing == 0 {
				continue
			}
			lacks := countLacking(fuzzy.MaxSpare, preferred, at)
			for ; passing != 0; passing &= passing - 1 {
				bit := bits.TrailingZeros64(passing)
				index := at*8 + bit
				if index >= len(t.lengths) {
					return
				}
				length := int(t.lengths[index])
				if length == math.MaxUint8 {
					length = max(length, filter.MinLength)
				}
				if length > filter.MaxLength || !filter.Admits(length, lacks.of(bit)) {
					continue
				}
				if text = r.read(text, 0, index); !yield(Name{text, t, index}) {
					return
				}
			}
		}
	}
}

func (t *Table) bitmaps(traits fuzzy.Traits) (bitmaps [][]byte) {
	stride := len(t.traits) / fuzzy.TraitCount
	for trait := range traits.All() {
		bitmaps = append(bitmaps, t.traits[trait*stride:][:stride])
	}
	return bitmaps
}

// haveAllBut returns the bits of the word at an offset that are clear in at most spare of the bitmaps.
func haveAllBut(spare int, bitmaps [][]byte, at int) uint64 {
	if spare == 0 {
		all := ^uint64(0)
		for _, bitmap := range bitmaps {
			if all &= binary.LittleEndian.Uint64(bitmap[at:]); all == 0 {
				break
			}
		}
		return all
	}
	return ^countLacking(spare, bitmaps, at)[spare]
}

// A tally counts, for 64 names at once, the traits that they lack. Word n has the bits of those that lack more than n.
type tally [fuzzy.MaxSpare + 1]uint64

// countLacking counts up to most+1 in the bitmaps' word at an offset.
func countLacking(most int, bitmaps [][]byte, at int) (t tally) {
	for i, bitmap := range bitmaps {
		unset := ^binary.LittleEndian.Uint64(bitmap[at:])
		for n := min(most, i); n > 0; n-- {
			t[n] |= t[n-1] & unset
		}
		t[0] |= unset
	}
	return t
}

func (t *tally) of(bit int) (count int) {
	for _, word := range t {
		count += int(word >> (bit & 63) & 1)
	}
	return count
}

// A nameWriter collects the name and the owner of each symbol, and sorts them at the end.
type nameWriter struct {
	names  []string // by symbol
	owners []ownedSymbol
}

type ownedSymbol struct {
	symbol int
	owner  string
}

// finish writes every section that depends on the order of names.
func (w *nameWriter) finish(columns *[columnCount]columnWriter, sections [][]byte) {
	symbols := len(w.names)
	all := w.names
	for _, owned := range w.owners {
		all = append(all, owned.owner)
	}
	order := make([]uint32, len(all))
	for i := range order {
		order[i] = uint32(i)
	}
	slices.SortFunc(order, func(a, b uint32) int {
		if c := strings.Compare(all[a], all[b]); c != 0 {
			return c
		}
		return int(a) - int(b)
	})

	indexes := make([]uint32, len(all))
	distinct := order[:0] // overwrites only what has been read
	for _, i := range order {
		if len(distinct) == 0 || all[i] != all[distinct[len(distinct)-1]] {
			distinct = append(distinct, i)
			columns[colNameSymbols].add(uint32(columns[colSymbolsByName].count))
		}
		indexes[i] = uint32(len(distinct) - 1)
		if int(i) < symbols {
			columns[colSymbolsByName].add(i)
		}
	}
	columns[colNameSymbols].add(uint32(symbols))

	nextOwner := 0
	for symbol, index := range indexes[:symbols] {
		columns[colName].add(index)
		var owner uint32
		if nextOwner < len(w.owners) && w.owners[nextOwner].symbol == symbol {
			owner = indexes[symbols+nextOwner] + 1
			nextOwner++
		}
		columns[colOwner].add(owner)
	}

	var encoded []byte
	lengths, traits := make([]byte, len(distinct)), make([]byte, traitBytes(len(distinct)))
	stride := len(traits) / fuzzy.TraitCount
	previous := ""
	for index, i := range distinct {
		name, shared := all[i], 0
		if index%namesPerBlock == 0 {
			columns[colNameBlocks].add(uint32(len(encoded)))
			previous = ""
		}
		for shared < min(len(name), len(previous)) && name[shared] == previous[shared] {
			shared++
		}
		encoded = binary.AppendUvarint(binary.AppendUvarint(encoded, uint64(shared)), uint64(len(name)-shared))
		encoded = append(encoded, name[shared:]...)
		lengths[index] = byte(min(len(name), math.MaxUint8))
		for trait := range fuzzy.TraitsOf(name).All() {
			traits[trait*stride+index/8] |= 1 << (index % 8)
		}
		previous = name
	}
	sections[secNames], sections[secNameLengths], sections[secNameTraits] = encoded, lengths, traits
}
