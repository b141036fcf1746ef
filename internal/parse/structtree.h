// The C side of structural search: calls that cross from Go once for a whole tree
// or a whole match, where the binding would cross several times for every node.

#include <stdbool.h>
#include <stdint.h>

// syntax.Node
typedef struct {
	uint32_t start, end;
	int32_t parent, next;
	uint16_t kind, flags;
} rts_node;

// query.Node
typedef struct {
	uint32_t start, end;
	uint16_t slot, flags;
} rts_slot;

// A tree and the memory that reading it takes, reused from one text to the next.
typedef struct {
	void *parser, *tree, *cursor;
	rts_node *nodes;
	rts_slot *slots;
	uint32_t node_room, slot_room;
	uint32_t count, pattern; // of the latest nodes or slots
} rts_reader;

rts_reader *rts_reader_new(void);
void rts_reader_delete(rts_reader *r);
void rts_parse(rts_reader *r, const void *language, const char *text, uint32_t size);
void rts_flatten(rts_reader *r, uint16_t error_kind);
void rts_start_query(rts_reader *r, const void *query);
bool rts_next_match(rts_reader *r);

// From tree-sitter, whose header the binding does not export.
void *ts_query_new(const void *language, const char *source, uint32_t size, uint32_t *error_offset, int *error_type);
void ts_query_delete(void *query);
bool ts_query_cursor_did_exceed_match_limit(const void *cursor);
uint32_t ts_language_field_count(const void *language);
