package facts

import (
	"encoding/binary"
	"errors"
)

// The encoding is the fields of a File in order. Numbers are unsigned varints, and strings and lists follow their length.
// Offsets and lines are differences from a neighbour, modulo 2³², which keeps most of them to one byte.

// ErrMalformed reports bytes that AppendBinary did not write.
var ErrMalformed = errors.New("malformed facts")

// AppendBinary appends the encoding of f to b. It never fails.
func (f *File) AppendBinary(b []byte) ([]byte, error) {
	e := encoder(b)
	e.text(f.Package)
	e.numbers(uint32(len(f.Definitions)))
	var start, line uint32
	for i := range f.Definitions {
		d := &f.Definitions[i]
		e.text(d.Name)
		e.text(d.Owner)
		kind := uint32(d.Kind) << 1
		if d.Declaration {
			kind |= 1
		}
		e.numbers(kind, uint32(d.Parent+1))
		e.span(d.Whole, start)
		start = d.Whole.Start
		e.span(d.Signature, start)
		e.span(d.Doc, 0)
		e.numbers(d.NameOffset-start, d.StartLine-line, d.Line-d.StartLine, d.EndLine-d.StartLine, d.Column)
		line = d.StartLine
	}
	e.numbers(uint32(len(f.Imports)))
	for _, imp := range f.Imports {
		e.span(imp.Span, 0)
		e.text(imp.Path)
		e.text(imp.Name)
		e.text(imp.Alias)
	}
	e.numbers(uint32(len(f.Prose)))
	var end uint32
	for _, s := range f.Prose {
		e.span(s, end)
		end = s.End
	}
	return e, nil
}

// UnmarshalBinary sets f from its encoding, and keeps no reference to data.
// Whatever data holds, on success every Parent is -1 or an earlier index.
func (f *File) UnmarshalBinary(data []byte) error {
	r := decoder{data: data, copied: string(data)}
	*f = File{Package: r.text()}
	f.Definitions = list[Definition](&r)
	var start, line uint32
	for i := range f.Definitions {
		d := &f.Definitions[i]
		d.Name, d.Owner = r.text(), r.text()
		kind, parent := r.number(), r.number()
		if parent > uint32(i) {
			return ErrMalformed
		}
		d.Kind, d.Declaration, d.Parent = Kind(kind>>1), kind&1 != 0, int32(parent)-1
		d.Whole = r.span(start)
		start = d.Whole.Start
		d.Signature, d.Doc = r.span(start), r.span(0)
		d.NameOffset = start + r.number()
		line += r.number()
		d.StartLine, d.Line, d.EndLine, d.Column = line, line+r.number(), line+r.number(), r.number()
	}
	f.Imports = list[Import](&r)
	for i := range f.Imports {
		f.Imports[i] = Import{Span: r.span(0), Path: r.text(), Name: r.text(), Alias: r.text()}
	}
	f.Prose = list[Span](&r)
	var end uint32
	for i := range f.Prose {
		f.Prose[i] = r.span(end)
		end = f.Prose[i].End
	}
	if r.failed || r.offset != len(data) {
		return ErrMalformed
	}
	return nil
}

type encoder []byte

func (e *encoder) numbers(numbers ...uint32) {
	for _, n := range numbers {
		*e = binary.AppendUvarint(*e, uint64(n))
	}
}

func (e *encoder) text(s string) {
	e.numbers(uint32(len(s)))
	*e = append(*e, s...)
}

func (e *encoder) span(s Span, base uint32) { e.numbers(s.Start-base, s.End-s.Start) }

// A decoder yields zeros where its data is bad, and remembers that it did.
type decoder struct {
	data   []byte
	copied string // data again, so that all strings share one allocation
	offset int
	failed bool
}

func (r *decoder) number() uint32 {
	n, size := binary.Uvarint(r.data[r.offset:])
	if size <= 0 {
		r.failed = true
		return 0
	}
	r.offset += size
	return uint32(n)
}

// length reads a count of things that each take at least size bytes.
func (r *decoder) length(size int) int {
	n := int(r.number())
	if n > (len(r.data)-r.offset)/size {
		r.failed = true
		return 0
	}
	return n
}

func (r *decoder) text() string {
	n := r.length(1)
	r.offset += n
	return r.copied[r.offset-n : r.offset]
}

func (r *decoder) span(base uint32) Span {
	start := base + r.number()
	return Span{start, start + r.number()}
}

func list[T any](r *decoder) []T {
	const smallestItem = 2 // a span
	if n := r.length(smallestItem); n > 0 {
		return make([]T, n)
	}
	return nil
}
