package symtab

import "rts/internal/facts"

// Symbol is one definition in a table. Its methods mean what the fields of facts.Definition do. Symbols are comparable.
type Symbol struct {
	file  File
	index int32
}

func (s Symbol) field(column int) uint32 { return s.file.table.columns[column].at(int(s.index)) }

// File returns the file that holds the symbol.
func (s Symbol) File() File { return s.file }

// Name returns the symbol's own name.
func (s Symbol) Name() string {
	var buffer [128]byte
	return string(s.file.table.appendName(buffer[:0], int(s.field(colName))))
}

// Owner returns the type that the symbol belongs to without standing inside it, or "".
func (s Symbol) Owner() string {
	owner := int(s.field(colOwner))
	if owner == 0 {
		return ""
	}
	var buffer [128]byte
	return string(s.file.table.appendName(buffer[:0], owner-1))
}

// QualifiedName is as facts.File.QualifiedName.
func (s Symbol) QualifiedName() string {
	if kind := s.Kind(); kind == facts.Heading || kind == facts.Macro {
		return s.Name()
	}
	var chainBuffer [8]Symbol
	chain := chainBuffer[:0]
	for ok := true; ok; s, ok = s.Parent() {
		chain = append(chain, s)
	}
	var buffer [256]byte
	name := buffer[:0]
	for i := len(chain) - 1; i >= 0; i-- {
		s = chain[i]
		if owner := int(s.field(colOwner)); owner > 0 {
			name = append(s.file.table.appendName(name, owner-1), '.')
		}
		name = append(s.file.table.appendName(name, int(s.field(colName))), '.')
	}
	return string(name[:len(name)-1])
}

// Kind returns what sort of thing the symbol is.
func (s Symbol) Kind() facts.Kind { return facts.Kind(s.field(colKind) >> 1) }

// Declaration reports whether the symbol's body is elsewhere.
func (s Symbol) Declaration() bool { return s.field(colKind)&1 != 0 }

// Parent returns the symbol that encloses this one.
func (s Symbol) Parent() (Symbol, bool) {
	distance := int32(s.field(colParent))
	return Symbol{s.file, s.index - distance}, distance > 0
}

// StartLine returns the first line of the whole definition.
func (s Symbol) StartLine() int { return int(s.field(colStartLine)) }

// FirstLine returns the line on which the definition's own text starts. It differs from StartLine for a field that is
// declared inside a method, which is stored from that method's start.
func (s Symbol) FirstLine() int {
	if kind := s.Kind(); kind == facts.Field || kind == facts.Constant {
		if around, ok := s.file.AtOffset(s.NameOffset()); ok && around.Kind().Callable() && around.Whole().Start == s.Whole().Start {
			return s.Line()
		}
	}
	return s.StartLine()
}

// EndLine returns the last line of the whole definition.
func (s Symbol) EndLine() int { return int(s.field(colStartLine) + s.field(colEndLine)) }

// Line returns the line of the name.
func (s Symbol) Line() int { return int(s.field(colStartLine) + s.field(colNameLine)) }

// Column returns the byte column of the name.
func (s Symbol) Column() int { return int(s.field(colNameColumn)) }

// NameOffset returns where the name starts.
func (s Symbol) NameOffset() int { return int(s.field(colStart) + s.field(colNameOffset)) }

// Whole returns the span of the whole definition.
func (s Symbol) Whole() facts.Span {
	start := s.field(colStart)
	return facts.Span{Start: start, End: start + s.field(colEnd)}
}

// Signature returns the span of the definition's head.
func (s Symbol) Signature() facts.Span {
	start := s.field(colStart)
	return facts.Span{Start: start + s.field(colSignatureStart), End: start + s.field(colSignatureEnd)}
}

// Doc returns the span of the doc comment, which is empty if there is none.
func (s Symbol) Doc() facts.Span {
	length := s.field(colDocLength)
	if length == 0 {
		return facts.Span{}
	}
	zigzag := s.field(colDocStart)
	start := s.field(colStart) + (zigzag>>1 ^ -(zigzag & 1))
	return facts.Span{Start: start, End: start + length}
}

func (s Symbol) definition() facts.Definition {
	d := facts.Definition{
		Name: s.Name(), Kind: s.Kind(), Parent: -1, Owner: s.Owner(), Declaration: s.Declaration(),
		NameOffset: uint32(s.NameOffset()), Whole: s.Whole(), Signature: s.Signature(), Doc: s.Doc(),
		Line: uint32(s.Line()), Column: uint32(s.Column()), StartLine: uint32(s.StartLine()), EndLine: uint32(s.EndLine()),
	}
	if parent, ok := s.Parent(); ok {
		d.Parent = parent.index - s.file.first
	}
	return d
}
