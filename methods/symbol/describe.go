package symbol

import (
	"rts/internal/facts"
	"rts/protocol"
	"rts/workspace"
)

// describe returns a definition as the wire has it, with the signature and doc comment cut from text,
// which is its file's from offset on. With no text it has neither.
func describe(d definition, text []byte, offset uint32, withDoc bool) protocol.Symbol {
	shift := func(span facts.Span) facts.Span {
		return facts.Span{Start: span.Start - offset, End: span.End - offset}
	}
	symbol := protocol.Symbol{
		Name: d.Name(), QualifiedName: d.QualifiedName(), Kind: d.Kind().String(), Language: d.file.Facts.Language().String(),
		File: d.file.Path, Line: d.Line(), Column: d.Column(), StartLine: d.FirstLine(), EndLine: d.EndLine(),
		Signature: facts.SignatureText(text, shift(d.Signature())), Declaration: d.Declaration(),
	}
	if doc := d.Doc(); withDoc && !doc.Empty() {
		symbol.Doc = facts.DocText(text, shift(doc))
	}
	return symbol
}

// describeFromDisk describes a definition, reading only its signature and doc comment.
func describeFromDisk(reader *workspace.Reader, d definition, withDoc bool) protocol.Symbol {
	span := d.Signature()
	if doc := d.Doc(); withDoc && !doc.Empty() {
		span = facts.Span{Start: min(span.Start, doc.Start), End: max(span.End, doc.End)}
	}
	return describe(d, reader.Range(d.file, int(span.Start), int(max(span.Start, span.End))), span.Start, withDoc)
}

// symbolSize bounds the bytes that a symbol takes in a reply.
func symbolSize(s *protocol.Symbol) int {
	size := 220
	for _, text := range [...]string{s.Name, s.QualifiedName, s.File, s.Signature, s.Doc} {
		size += protocol.StringSize(text)
	}
	return size
}
