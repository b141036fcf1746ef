package parse

// #include "structtree.h"
import "C"

import (
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"

	tsquery "rts/internal/structure/query"
	"rts/internal/structure/syntax"
)

// A dialect is a grammar as structural search uses it.
type dialect struct {
	syntax.Grammar
	language unsafe.Pointer
}

// languageOf returns the C value that the binding's type begins with.
func languageOf(language *sitter.Language) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(language))
}

func newDialect(language *sitter.Language) *dialect {
	d := &dialect{language: languageOf(language)}
	for symbol := range sitter.Symbol(language.SymbolCount()) {
		var kind syntax.Kind
		if class := language.SymbolType(symbol); class == sitter.SymbolTypeRegular || class == sitter.SymbolTypeAnonymous {
			kind = syntax.NewKind(language.SymbolName(symbol), class == sitter.SymbolTypeRegular)
		}
		d.Kinds = append(d.Kinds, kind)
	}
	d.Kinds = append(d.Kinds, syntax.NewKind("ERROR", true))
	for field := range int(C.ts_language_field_count(d.language)) {
		d.Fields = append(d.Fields, language.FieldName(field+1))
	}
	return d
}

// A shape is the library's compiled form of a query.
type shape struct{ compiled unsafe.Pointer }

// compileShape returns a shape that must be closed, or says why there is none.
func (d *dialect) compileShape(q *tsquery.Query) (shape, *syntax.Fault) {
	var offset C.uint32_t
	var refusal C.int
	source := q.Shape()
	compiled := C.ts_query_new(d.language, (*C.char)(unsafe.Pointer(unsafe.StringData(source))), C.uint32_t(len(source)), &offset, &refusal)
	if compiled == nil {
		return shape{}, q.Explain(tsquery.Refusal(refusal), int(offset))
	}
	return shape{compiled}, nil
}

func (s shape) close() {
	if s.compiled != nil {
		C.ts_query_delete(s.compiled)
	}
}

// A treeReader holds the tree of the text that it last parsed. What it returns
// is valid until it parses another.
type treeReader struct {
	c    *C.rts_reader
	tree syntax.Tree // its nodes are nil until they are asked for
}

func newTreeReader() *treeReader { return &treeReader{c: C.rts_reader_new()} }

func (r *treeReader) close() { C.rts_reader_delete(r.c) }

func (r *treeReader) parse(d *dialect, text []byte) {
	C.rts_parse(r.c, d.language, (*C.char)(unsafe.Pointer(unsafe.SliceData(text))), C.uint32_t(len(text)))
	r.tree = syntax.Tree{Grammar: &d.Grammar, Text: text}
}

func (r *treeReader) flat() *syntax.Tree {
	if r.tree.Nodes == nil {
		C.rts_flatten(r.c, C.uint16_t(len(r.tree.Kinds)-1))
		r.tree.Nodes = unsafe.Slice((*syntax.Node)(unsafe.Pointer(r.c.nodes)), r.c.count)
	}
	return &r.tree
}

// run yields what each match of a shape captures. It reports false if the
// library dropped unfinished matches because there were too many at once.
func (r *treeReader) run(s shape, yield func(pattern int, nodes []tsquery.Node)) (complete bool) {
	for C.rts_start_query(r.c, s.compiled); C.rts_next_match(r.c); {
		yield(int(r.c.pattern), unsafe.Slice((*tsquery.Node)(unsafe.Pointer(r.c.slots)), r.c.count))
	}
	return !bool(C.ts_query_cursor_did_exceed_match_limit(r.c.cursor))
}
