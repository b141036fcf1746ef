// Package symtab stores the facts of many files as one immutable table that is searched where it lies, usually in a mapped file.
//
// A table answers three kinds of question without decoding more than the answer: which definitions have a name,
// which names resemble a query, and what surrounds a place in a file. It holds no text but names and imports:
// signatures and doc comments are spans of the file.
//
// The package knows files only by number. It knows nothing of paths, parsers or where its bytes are kept.
package symtab

import (
	"errors"
	"iter"
)

// Version changes whenever the format does, or the facts that the parsers find.
const Version = 3

// A table is a list of sections: the packed columns below (see column), then the plain byte sections.
const (
	// One number for each file, and in the first three a last one that ends the last file's range.
	colFileSymbols = iota // first symbol
	colFileProse          // first prose span
	colFileHeader         // offset in secHeaders
	colFileLanguage
	colFileFlags

	// One number for each symbol, by file and then in source order.
	colName      // index into the sorted names
	colOwner     // the same plus one, or 0
	colKind      // the kind, doubled, plus one for a declaration
	colParent    // distance back to the parent, or 0
	colStartLine // of the whole definition
	colEndLine   // this and the next are less the start line
	colNameLine
	colNameColumn
	colStart // offset of the whole definition
	colEnd   // this and the next three are less the start
	colNameOffset
	colSignatureStart
	colSignatureEnd
	colDocStart // less the start, zigzag-coded, as a doc comment stands before or inside its definition
	colDocLength

	// One number for each prose span, by file and then in source order.
	colProseStart
	colProseLength

	// The names: see names.go.
	colNameBlocks
	colNameSymbols
	colSymbolsByName

	// The use counts: see uses.go.
	colUseHashes
	colUseCounts

	secNames
	secNameLengths
	secNameTraits
	secHeaders // for each file, its package and imports in the encoding of facts.File

	sectionCount
	columnCount = secNames
)

// ErrMalformed reports sections that a Builder did not make.
var ErrMalformed = errors.New("malformed symbol table")

// Table is the facts of a list of files. It is safe for concurrent use.
type Table struct {
	columns                         [columnCount]column
	names, lengths, traits, headers []byte
	size                            int
}

// Open returns the table that sections hold. They must stay valid and unchanged while the table, or a File, Symbol or Name
// from it, is in use; strings that these return are copies. Open checks the table's shape, and leaves damage to a checksum.
func Open(sections [][]byte) (*Table, error) {
	if len(sections) != sectionCount {
		return nil, ErrMalformed
	}
	t := &Table{names: sections[secNames], lengths: sections[secNameLengths], traits: sections[secNameTraits], headers: sections[secHeaders]}
	for i, section := range sections {
		t.size += len(section)
		if i < columnCount {
			var ok bool
			if t.columns[i], ok = openColumn(section); !ok {
				return nil, ErrMalformed
			}
		}
	}
	if !t.wellShaped() {
		return nil, ErrMalformed
	}
	return t, nil
}

func (t *Table) wellShaped() bool {
	have := func(count, first, last int) bool {
		for _, c := range t.columns[first : last+1] {
			if c.count != count {
				return false
			}
		}
		return true
	}
	files, names := t.Files(), len(t.lengths)
	return have(files+1, colFileSymbols, colFileHeader) && have(files, colFileLanguage, colFileFlags) &&
		have(int(t.columns[colFileSymbols].at(files)), colName, colDocLength) &&
		have(int(t.columns[colFileProse].at(files)), colProseStart, colProseLength) &&
		have(t.Symbols(), colSymbolsByName, colSymbolsByName) &&
		have((names+namesPerBlock-1)/namesPerBlock, colNameBlocks, colNameBlocks) && have(names+1, colNameSymbols, colNameSymbols) &&
		have(t.columns[colUseHashes].count, colUseHashes, colUseCounts) &&
		len(t.traits) == traitBytes(names) && len(t.headers) == int(t.columns[colFileHeader].at(files))
}

// Files returns the number of files.
func (t *Table) Files() int { return t.columns[colFileLanguage].count }

// Symbols returns the number of definitions.
func (t *Table) Symbols() int { return t.columns[colName].count }

// Size returns the table's length in bytes.
func (t *Table) Size() int { return t.size }

// File returns the file with the given number, counting from 0 in the order of Builder.Add.
func (t *Table) File(number int) File {
	first, end := t.columns[colFileSymbols].run(number)
	return File{t, int32(number), int32(first), int32(end)}
}

// Count returns the number of symbols with exactly this name.
func (t *Table) Count(name string) int {
	index, ok := t.findName(name)
	if !ok {
		return 0
	}
	lo, hi := t.columns[colNameSymbols].run(index)
	return hi - lo
}

// Named yields the symbols with exactly this name, by file and then in source order.
func (t *Table) Named(name string) iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		if index, ok := t.findName(name); ok {
			Name{table: t, index: index}.Symbols()(yield)
		}
	}
}
