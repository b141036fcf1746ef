package symtab

import (
	"iter"

	"rts/internal/facts"
	"rts/internal/lang"
)

// Flags say what is special about a file.
type Flags uint8

// The flags of a file.
const (
	Generated Flags = 1 << iota // its first lines say that a program wrote it
	Unparsed                    // it is source code, but too large to parse or fatal to the parser
)

// File is the facts of one file in a table.
type File struct {
	table      *Table
	number     int32
	first, end int32 // its symbols
}

// Table returns the table that holds the file.
func (f File) Table() *Table { return f.table }

// Number returns the file's place in its table.
func (f File) Number() int { return int(f.number) }

// Language returns the language that the file was parsed as.
func (f File) Language() lang.ID { return lang.ID(f.table.columns[colFileLanguage].at(int(f.number))) }

// Is reports whether the file has the flag.
func (f File) Is(flag Flags) bool {
	return Flags(f.table.columns[colFileFlags].at(int(f.number)))&flag != 0
}

// Len returns the number of the file's symbols.
func (f File) Len() int { return int(f.end - f.first) }

// Count returns the number of the file's symbols that are of one of the kinds.
func (f File) Count(kinds []facts.Kind) (count int) {
	var wanted uint64
	for _, kind := range kinds {
		wanted |= 1 << kind
	}
	for i := f.first; i < f.end; i++ {
		count += int(wanted >> (f.table.columns[colKind].at(int(i)) >> 1) & 1)
	}
	return count
}

// Symbols yields the file's symbols in source order, each parent before its children.
func (f File) Symbols() iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		for index := f.first; index < f.end; index++ {
			if !yield(Symbol{f, index}) {
				return
			}
		}
	}
}

// Named yields the file's symbols with exactly this name, in source order.
func (f File) Named(name string) iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		index, ok := f.table.findName(name)
		if !ok {
			return
		}
		byName := &f.table.columns[colSymbolsByName]
		lo, hi := f.table.columns[colNameSymbols].run(index)
		if f.first > 0 {
			lo = byName.after(lo, hi, uint32(f.first-1))
		}
		for ; lo < hi; lo++ {
			if symbol := int32(byName.at(lo)); symbol >= f.end || !yield(Symbol{f, symbol}) {
				return
			}
		}
	}
}

// AtLine returns the innermost symbol whose lines include line. Of several that start on that line, it is the first;
// of several with one extent, the last.
func (f File) AtLine(line int) (Symbol, bool) {
	starts := &f.table.columns[colStartLine]
	s := Symbol{f, int32(starts.after(int(f.first), int(f.end), uint32(line-1)))}
	if s.index < f.end && s.StartLine() == line {
		return f.lastWithExtent(s), true
	}
	s.index--
	for ok := s.index >= f.first; ok; s, ok = s.Parent() {
		if s.EndLine() >= line {
			return s, true
		}
	}
	return Symbol{}, false
}

func (f File) lastWithExtent(s Symbol) Symbol {
	for next := (Symbol{f, s.index + 1}); next.index < f.end && next.Whole() == s.Whole(); next.index++ {
		s = next
	}
	return s
}

// AtOffset returns the innermost symbol whose text includes the byte at offset.
func (f File) AtOffset(offset int) (Symbol, bool) {
	s := Symbol{f, int32(f.table.columns[colStart].after(int(f.first), int(f.end), uint32(offset)) - 1)}
	for ok := s.index >= f.first; ok; s, ok = s.Parent() {
		if s.Whole().Contains(uint32(offset)) {
			return s, true
		}
	}
	return Symbol{}, false
}

// Prose returns the first comment or string that ends after offset, which may hold it or lie beyond it.
func (f File) Prose(offset int) (facts.Span, bool) {
	lo, hi := f.table.columns[colFileProse].run(int(f.number))
	next := f.table.columns[colProseStart].after(lo, hi, uint32(offset))
	if next > lo {
		if span := f.table.prose(next - 1); span.Contains(uint32(offset)) {
			return span, true
		}
	}
	if next == hi {
		return facts.Span{}, false
	}
	return f.table.prose(next), true
}

// InProse reports whether the byte at offset lies in a comment or a string.
func (f File) InProse(offset int) bool {
	span, ok := f.Prose(offset)
	return ok && span.Contains(uint32(offset))
}

func (t *Table) prose(i int) facts.Span {
	start := t.columns[colProseStart].at(i)
	return facts.Span{Start: start, End: start + t.columns[colProseLength].at(i)}
}

// Header returns the package that the file declares, and its imports.
func (f File) Header() (pkg string, imports []facts.Import) {
	lo, hi := f.table.columns[colFileHeader].run(int(f.number))
	var header facts.File
	if header.UnmarshalBinary(f.table.headers[lo:hi]) != nil {
		return "", nil // a file with neither has no header
	}
	return header.Package, header.Imports
}

// Facts returns what Builder.Add was given.
func (f File) Facts() *facts.File {
	all := &facts.File{}
	all.Package, all.Imports = f.Header()
	for s := range f.Symbols() {
		all.Definitions = append(all.Definitions, s.definition())
	}
	for i, end := f.table.columns[colFileProse].run(int(f.number)); i < end; i++ {
		all.Prose = append(all.Prose, f.table.prose(i))
	}
	return all
}
