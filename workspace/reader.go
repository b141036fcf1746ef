package workspace

import (
	"errors"
	"io/fs"
	"iter"
	"slices"
	"sync"

	"rts/internal/source"
)

// A Reader reads the normalised text of a snapshot's files, for one goroutine.
// What it returns is valid until its next read.
type Reader struct {
	// Skips counts what reading has found out, beyond Snapshot.Skipped.
	Skips Skips

	root *source.Root
	buf  []byte
}

var readers = sync.Pool{New: func() any { return new(Reader) }}

// NewReader returns a reader, which the caller should close.
func (s *Snapshot) NewReader() *Reader {
	r := readers.Get().(*Reader)
	r.Skips, r.root = Skips{}, s.root
	return r
}

// Close gives the reader's memory to the next one.
func (r *Reader) Close() {
	if cap(r.buf) > source.MaxParseSize {
		r.buf = nil
	}
	readers.Put(r)
}

// Text returns all of a file's text as it is now, or the reason that it has none
// to search. A file that has just been removed is empty.
func (r *Reader) Text(f File) ([]byte, source.Reason) {
	if f.loose != nil && f.loose.buffer != nil {
		r.buf = append(r.buf[:0], *f.loose.buffer...)
		return r.account(f, source.Decode(f.Path, r.buf), nil)
	}
	_, text, err := readText(r.root, f.Path, &r.buf)
	return r.account(f, text, err)
}

// account counts the outcome of a read, unless the index already has.
func (r *Reader) account(f File, text source.Text, err error) ([]byte, source.Reason) {
	skip := skipReason(text)
	switch {
	case err == nil, errors.Is(err, fs.ErrNotExist):
	case errors.Is(err, source.ErrTooLarge):
		skip = source.TooLarge
	case errors.Is(err, source.ErrHardLink):
		skip = source.Denied
	default:
		skip = source.Unreadable
	}
	if f.loose != nil || f.segment.files[f.number].skip != skip {
		r.Skips[skip]++
	}
	if skip == source.None || skip == source.Masked {
		return text.Bytes, source.None
	}
	return nil, skip
}

// A Chunk is some whole lines of a file's text.
type Chunk struct {
	Text []byte
	Line int // the number of its first line
}

// maxChunk keeps a chunk in the processor's cache between reading and searching.
const maxChunk = 128 << 10

// Chunks yields, in order, the parts of a candidate that the index could not
// rule out, each with at least margin lines around it where the file has them.
// Each is valid until the next.
func (r *Reader) Chunks(c Candidate, margin int) iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) { r.chunks(c, margin, yield) }
}

func (r *Reader) chunks(c Candidate, margin int, yield func(Chunk) bool) {
	if c.blocks == nil {
		text, _ := r.Text(c.File)
		yield(Chunk{Text: text, Line: 1})
		return
	}
	f, err := r.root.Open(c.Path)
	if err != nil {
		r.account(c.File, source.Text{}, err)
		return
	}
	defer f.Close()
	record := &c.segment.files[c.number]
	var whole []byte
	if f.Stat != record.stat || !record.verbatim {
		text, err := decode(f, c.Path, &r.buf)
		whole, _ = r.account(c.File, text, err)
		if f.Stat != record.stat || len(whole) != int(record.size) {
			yield(Chunk{Text: whole, Line: 1}) // it has changed since the snapshot, so its blocks are void
			return
		}
	}
	blocks := c.segment.blocks[:record.blockEnd]
	for first, end := range c.runs(margin) {
		chunk, start, stop := Chunk{Line: int(blocks[first].line)}, int(blocks[first].offset), int(record.size)
		if end < len(blocks) {
			stop = int(blocks[end].offset)
		}
		if whole != nil {
			chunk.Text = whole[start:stop]
		} else {
			r.buf = slices.Grow(r.buf[:0], stop-start)
			chunk.Text = r.buf[:stop-start]
			if _, err := f.ReadAt(chunk.Text, int64(start)); err != nil {
				r.account(c.File, source.Text{}, err)
				return
			}
		}
		if !yield(chunk) {
			return
		}
	}
}

// runs yields the first and the end of each run of blocks to read at once.
func (c Candidate) runs(margin int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		blocks := c.segment.blocks
		low, high := c.segment.firstBlock(c.number), c.segment.firstBlock(c.number+1)
		first, end := low, low
		for b := c.blocks.Next(low); b >= 0 && b < high; b = c.blocks.Next(b + 1) {
			from, to := b, b+1
			for from > low && int(blocks[b].line-blocks[from].line) < margin {
				from--
			}
			for to < high && int(blocks[to].line-blocks[b+1].line) < margin {
				to++
			}
			if from > end || from == end && blocks[from].offset-blocks[first].offset >= maxChunk {
				if first < end && !yield(first, end) {
					return
				}
				first = from
			}
			end = to
		}
		if first < end {
			yield(first, end)
		}
	}
}
