#include "structtree.h"

#include <stdlib.h>

typedef struct { uint32_t context[4]; const void *id, *tree; } Node;
typedef struct { const void *tree, *id; uint32_t context[3]; } TreeCursor;
typedef struct { Node node; uint32_t index; } Capture;
typedef struct { uint32_t id; uint16_t pattern, count; const Capture *captures; } Match;

void *ts_parser_new(void);
void ts_parser_delete(void *parser);
bool ts_parser_set_language(void *parser, const void *language);
const void *ts_parser_language(const void *parser);
void *ts_parser_parse_string(void *parser, const void *old, const char *text, uint32_t size);
void ts_tree_delete(void *tree);
Node ts_tree_root_node(const void *tree);
uint32_t ts_node_start_byte(Node);
uint32_t ts_node_end_byte(Node);
uint16_t ts_node_symbol(Node);
bool ts_node_is_named(Node);
bool ts_node_is_missing(Node);
bool ts_node_is_error(Node);
bool ts_node_is_extra(Node);
bool ts_node_has_error(Node);
TreeCursor ts_tree_cursor_new(Node);
void ts_tree_cursor_delete(TreeCursor *);
Node ts_tree_cursor_current_node(const TreeCursor *);
bool ts_tree_cursor_goto_first_child(TreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TreeCursor *);
bool ts_tree_cursor_goto_parent(TreeCursor *);
void *ts_query_cursor_new(void);
void ts_query_cursor_delete(void *cursor);
void ts_query_cursor_set_match_limit(void *cursor, uint32_t limit);
void ts_query_cursor_exec(void *cursor, const void *query, Node root);
bool ts_query_cursor_next_match(void *cursor, Match *match);

// syntax.Flags
enum { NAMED = 1, MISSING = 2, ERROR = 4, EXTRA = 8, HAS_ERROR = 16 };

// The library numbers a cursor's unfinished matches with 16 bits.
enum { MATCH_LIMIT = 65000 };

// A worker that has no memory left ends, as it does inside the library.
static void *resize(void *block, size_t size) {
	if (!(block = realloc(block, size))) abort();
	return block;
}

rts_reader *rts_reader_new(void) {
	rts_reader *r = resize(NULL, sizeof *r);
	*r = (rts_reader){.parser = ts_parser_new(), .cursor = ts_query_cursor_new()};
	ts_query_cursor_set_match_limit(r->cursor, MATCH_LIMIT);
	return r;
}

void rts_reader_delete(rts_reader *r) {
	ts_query_cursor_delete(r->cursor);
	ts_tree_delete(r->tree);
	ts_parser_delete(r->parser);
	free(r->nodes);
	free(r->slots);
	free(r);
}

// rts_parse replaces the reader's tree.
void rts_parse(rts_reader *r, const void *language, const char *text, uint32_t size) {
	ts_tree_delete(r->tree);
	if (ts_parser_language(r->parser) != language) ts_parser_set_language(r->parser, language);
	if (!(r->tree = ts_parser_parse_string(r->parser, NULL, size ? text : "", size))) abort();
}

static uint16_t flags_of(Node node, bool may_be_broken) {
	uint16_t flags = ts_node_is_named(node) * NAMED | ts_node_is_extra(node) * EXTRA;
	if (may_be_broken) {
		flags |= ts_node_is_missing(node) * MISSING | ts_node_is_error(node) * (ERROR | HAS_ERROR) | ts_node_has_error(node) * HAS_ERROR;
	}
	return flags;
}

// rts_flatten lists the tree's nodes in preorder. ERROR, whose own number is the
// largest there is, gets error_kind.
void rts_flatten(rts_reader *r, uint16_t error_kind) {
	TreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(r->tree));
	int32_t count = 0, parent = -1;
	for (;;) {
		if ((uint32_t)count == r->node_room) {
			r->node_room = 2 * r->node_room + 1024;
			r->nodes = resize(r->nodes, r->node_room * sizeof *r->nodes);
		}
		Node node = ts_tree_cursor_current_node(&cursor);
		uint16_t flags = flags_of(node, parent < 0 || r->nodes[parent].flags & HAS_ERROR);
		uint16_t kind = ts_node_symbol(node);
		r->nodes[count] = (rts_node){
			ts_node_start_byte(node), ts_node_end_byte(node), parent, count + 1, kind < error_kind ? kind : error_kind, flags};
		count++;
		if (ts_tree_cursor_goto_first_child(&cursor)) {
			parent = count - 1;
			continue;
		}
		while (parent >= 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
			ts_tree_cursor_goto_parent(&cursor);
			r->nodes[parent].next = count;
			parent = r->nodes[parent].parent;
		}
		if (parent < 0) break;
	}
	ts_tree_cursor_delete(&cursor);
	r->count = count;
}

void rts_start_query(rts_reader *r, const void *query) {
	ts_query_cursor_exec(r->cursor, query, ts_tree_root_node(r->tree));
}

// rts_next_match lists the captures of the query's next match, if there is one.
bool rts_next_match(rts_reader *r) {
	Match match;
	if (!ts_query_cursor_next_match(r->cursor, &match)) return false;
	if (match.count > r->slot_room) {
		r->slot_room = 2 * match.count;
		r->slots = resize(r->slots, r->slot_room * sizeof *r->slots);
	}
	for (uint32_t i = 0; i < match.count; i++) {
		Node node = match.captures[i].node;
		r->slots[i] = (rts_slot){ts_node_start_byte(node), ts_node_end_byte(node), match.captures[i].index, flags_of(node, true)};
	}
	r->count = match.count;
	r->pattern = match.pattern;
	return true;
}
