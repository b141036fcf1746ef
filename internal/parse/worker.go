package parse

import "rts/internal/worker"

// ServeWorker makes this process a parser worker, until its daemon has no more
// use for it. The process must exit when it returns.
func ServeWorker() error {
	parser, searcher := New(), newSearcher()
	return worker.Serve(worker.Handler{Facts: parser.Facts, Structure: searcher.answer})
}
