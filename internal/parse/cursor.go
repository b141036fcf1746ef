package parse

/*
#include <stdbool.h>
#include <stdint.h>

// The part of tree-sitter's API that is used below. The Go binding links the library but does not export its header.
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { TSNode node; uint32_t index; } TSQueryCapture;
typedef struct { uint32_t id; uint16_t pattern_index, capture_count; const TSQueryCapture *captures; } TSQueryMatch;
void *ts_query_cursor_new(void);
void ts_query_cursor_delete(void *cursor);
void ts_query_cursor_exec(void *cursor, const void *query, TSNode root);
bool ts_query_cursor_next_match(void *cursor, TSQueryMatch *match);
uint32_t ts_node_start_byte(TSNode node);
uint32_t ts_node_end_byte(TSNode node);

enum { rts_most_captures = 16 }; // of one match; the definition queries use fewer

typedef struct {
	uint32_t start, end;
	uint16_t pattern, name;
	uint16_t count; // of the captures in the same match
} rts_capture;

// rts_next_matches writes the captures of as many whole matches as fit, and returns their number.
static uint32_t rts_next_matches(void *cursor, rts_capture *out, uint32_t room) {
	uint32_t n = 0;
	TSQueryMatch match;
	while (room - n >= rts_most_captures && ts_query_cursor_next_match(cursor, &match)) {
		uint16_t count = match.capture_count < rts_most_captures ? match.capture_count : rts_most_captures;
		for (const TSQueryCapture *c = match.captures; c < match.captures + count; c++) {
			out[n++] = (rts_capture){ts_node_start_byte(c->node), ts_node_end_byte(c->node), match.pattern_index, c->index, count};
		}
	}
	return n;
}
*/
import "C"

import (
	"runtime"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

type capture = C.rts_capture

// eachMatch runs a query over a tree and yields the captures of each match, which are valid only during the call.
//
// The binding's cursor costs several cgo calls and a map entry for every capture. This one crosses into C once for thousands.
func (p *Parser) eachMatch(query *sitter.Query, tree *sitter.Tree, yield func([]capture)) {
	if p.captures == nil {
		p.captures = make([]capture, 4096)
	}
	cursor := C.ts_query_cursor_new()
	defer C.ts_query_cursor_delete(cursor)
	defer runtime.KeepAlive(query)
	defer runtime.KeepAlive(tree)

	// The binding's Query and Node each begin with the C value that they wrap.
	C.ts_query_cursor_exec(cursor, *(*unsafe.Pointer)(unsafe.Pointer(query)), *(*C.TSNode)(unsafe.Pointer(tree.RootNode())))
	for {
		batch := p.captures[:C.rts_next_matches(cursor, &p.captures[0], C.uint32_t(len(p.captures)))]
		if len(batch) == 0 {
			return
		}
		for len(batch) > 0 {
			yield(batch[:batch[0].count])
			batch = batch[batch[0].count:]
		}
	}
}
