package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"rts/internal/segment"
	"rts/internal/source"
	"rts/internal/symtab"
	"rts/internal/worker"
)

// retryParsing is the pause after a failure that no file was to blame for.
const retryParsing = 2 * time.Second

// indexSymbols gives one text segment after another its symbols, until ctx ends.
func (w *Workspace) indexSymbols(ctx context.Context) {
	var retry <-chan time.Time
	for pause := retryParsing; w.parser.workers != nil; {
		select {
		case <-ctx.Done():
			return
		case <-w.parser.changed:
		case <-retry:
		}
		s := w.latest(ctx)
		if s == nil {
			continue
		}
		var err error
		// Text comes first: it is much quicker to index, and tells queries which files to parse.
		if p, ok := s.nextToParse(); ok && !slices.ContainsFunc(s.loose, func(l *looseFile) bool { return l.initial }) {
			err = w.parseSegment(ctx, s, p)
		}
		s.Release()
		if retry = nil; err != nil && ctx.Err() == nil {
			w.options.Log.Warn("cannot index symbols for now", "error", err)
			retry, pause = time.After(pause), min(2*pause, time.Hour)
		}
	}
}

// nextToParse returns the lightest part that has no symbols yet.
func (s *Snapshot) nextToParse() (next part, ok bool) {
	for _, p := range s.parts {
		if p.symbols == nil && (!ok || p.weight < next.weight) {
			next, ok = p, true
		}
	}
	return next, ok
}

// progress counts the files that have been dealt with in the segment being parsed.
type progress struct {
	text *textSegment
	done atomic.Int64
}

// parseSegment builds, stores and publishes a part's symbol segment.
func (w *Workspace) parseSegment(ctx context.Context, s *Snapshot, p part) (err error) {
	defer w.parser.progress.Store(nil)
	var sections [][]byte
	inBackground(func() { sections, err = s.buildSymbols(ctx, p) })
	if err != nil {
		return err
	}
	if !s.symbolsIntact() {
		return errors.New("the index was damaged while facts were copied from it")
	}
	stored, err := segment.Write(w.options.CacheDir, p.text.name+symbolSuffix, symbolVersion, sections...)
	if err != nil {
		w.options.Log.Warn("keeping part of the index in memory", "error", err)
	}
	symbols, err := newSymbolSegment(p.text.name, stored)
	if err != nil {
		return err
	}
	defer symbols.Release()
	if err := w.lock(ctx); err != nil {
		return err
	}
	defer w.unlock()
	d := w.current.draft()
	d.addSymbols(symbols)
	w.publish(d)
	if _, more := w.current.nextToParse(); !more {
		w.parser.cache.age()
	}
	return nil
}

// A parseJob is one file on its way into a symbol segment.
type parseJob struct {
	file   File
	done   chan struct{} // closed once the fields below are set
	source symtab.Source
	key    contentKey
}

// maxParseAhead bounds the text that waits for an earlier file to be parsed.
const maxParseAhead = 3 * source.MaxParseSize

// buildSymbols parses a part's files on all cores, and returns the sections of
// its symbol segment.
func (s *Snapshot) buildSymbols(ctx context.Context, p part) ([][]byte, error) {
	status := &progress{text: p.text}
	s.parser.progress.Store(status)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * Cores()) // so that each worker's next file is ready for it

	var (
		builder symtab.Builder
		keys    []keyRecord
		queue   []*parseJob
		ahead   int64
	)
	addOldest := func() {
		job := queue[0]
		<-job.done
		queue[0], queue, ahead = nil, queue[1:], ahead-job.file.weight()
		builder.Add(job.source)
		if job.file.isSource() {
			keys = append(keys, keyRecord{job.key, uint64(job.file.number)})
		}
		status.done.Add(1)
	}
	for number := 0; number < len(p.text.files) && ctx.Err() == nil; number++ {
		job := &parseJob{file: p.text.file(number), done: make(chan struct{})}
		// A dead file gets noKey, as a restart may find it alive: an ignore rule may have been lifted.
		if p.live.Has(number) && job.file.isSource() {
			group.Go(func() error { return s.runParseJob(ctx, job) })
		} else {
			close(job.done)
		}
		for queue, ahead = append(queue, job), ahead+job.file.weight(); ahead > maxParseAhead; {
			addOldest()
		}
	}
	for len(queue) > 0 {
		addOldest()
	}
	stopped := ctx.Err()
	if err := cmp.Or(group.Wait(), stopped); err != nil {
		return nil, err
	}
	slices.SortStableFunc(keys, func(a, b keyRecord) int { return cmp.Compare(a.key, b.key) })
	return append([][]byte{segment.Bytes(keys)}, builder.Finish()...), nil
}

// runParseJob finds a file's facts, by parsing only if no other file with its
// text has been. It leaves noKey if the file is no longer what was indexed.
func (s *Snapshot) runParseJob(ctx context.Context, job *parseJob) (err error) {
	defer close(job.done)
	debug.SetPanicOnFault(true)
	defer func() {
		if p := recover(); p != nil { // known facts lie in a file that someone may truncate
			err = fmt.Errorf("copying facts: %v", p)
		}
	}()
	f := job.file
	record := &f.segment.files[f.number]
	key := keyOf(f.Path, record.hash)
	if record.size > source.MaxParseSize {
		job.key, job.source = key, symtab.Source{Language: record.lang}
		return nil
	}
	var buf []byte
	_, text, err := readText(s.root, f.Path, &buf)
	if err != nil || xxh3.Hash(text.Bytes) != record.hash {
		return nil //nolint:nilerr // queries parse the file themselves, and report why they cannot
	}
	job.key = key
	if known, ok := s.factsByKey(key); ok {
		job.source = symtab.Source{Language: known.Language(), Text: text.Bytes}
		if !known.Is(symtab.Unparsed) {
			job.source.Facts = known.Facts()
		}
		return nil
	}
	job.source, err = s.parser.parse(ctx, worker.Background, f.Path, text.Bytes)
	return err
}

// isSource reports whether a file in a segment is text in a parsed language.
func (f File) isSource() bool {
	record := &f.segment.files[f.number]
	return record.lang.Parsed() && record.skip != source.Binary
}
