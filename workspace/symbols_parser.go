package workspace

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"rts/internal/lang"
	"rts/internal/source"
	"rts/internal/symtab"
	"rts/internal/worker"
)

// A parser is the means of parsing that a workspace and its snapshots share.
type parser struct {
	workers  *worker.Pool  // if nil, no file has symbols
	changed  chan struct{} // tells the symbol indexer that there is a new snapshot
	progress atomic.Pointer[progress]
	cache    tableCache
	nothing  symtab.File // the facts of a file that is not source code
}

func newParser(workers *worker.Pool) *parser {
	return &parser{workers: workers, changed: make(chan struct{}, 1), nothing: symtab.Single(symtab.Source{}).File(0)}
}

// parse returns what a table needs of a file. One that is too large or kills its
// worker gets no facts; that is stored like any result, so it is tried only once.
func (p *parser) parse(ctx context.Context, priority worker.Priority, path string, text []byte) (symtab.Source, error) {
	result := symtab.Source{Language: lang.Detect(path, text), Text: text}
	if len(text) > source.MaxParseSize {
		return result, nil
	}
	var err error
	if result.Facts, err = p.workers.Facts(ctx, priority, result.Language, path, text); errors.Is(err, worker.ErrKilled) {
		err = nil
	}
	return result, err
}

// generationBytes is half of the most memory that a tableCache holds.
const generationBytes = 16 << 20

// A tableCache holds the one-file tables that queries have had parsed. When the
// young generation is full it replaces the old, so what is in use stays.
type tableCache struct {
	mu         sync.Mutex
	young, old map[contentKey]*symtab.Table
	size       int // of young
}

func (c *tableCache) get(key contentKey) *symtab.Table {
	c.mu.Lock()
	defer c.mu.Unlock()
	table := c.young[key]
	if table == nil {
		if table = c.old[key]; table != nil {
			c.insert(key, table)
		}
	}
	return table
}

func (c *tableCache) put(key contentKey, table *symtab.Table) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.insert(key, table)
}

func (c *tableCache) insert(key contentKey, table *symtab.Table) {
	const perTable = 3 << 10
	if c.young == nil || c.size > generationBytes {
		c.young, c.old, c.size = make(map[contentKey]*symtab.Table), c.young, 0
	}
	c.young[key] = table
	c.size += perTable + table.Size()
}

// age forgets what has not been used since the last call, or everything if that
// is much. It is for when the segments have caught up.
func (c *tableCache) age() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.size > generationBytes/8 {
		c.young = nil
	}
	c.young, c.old, c.size = make(map[contentKey]*symtab.Table), c.young, 0
}
