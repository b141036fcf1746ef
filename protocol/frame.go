package protocol

import (
	"bytes"
	"io"
)

// LineBuffer is the size of a LineReader's buffer between long lines.
const LineBuffer = 16 << 10

// A LineReader splits a stream into messages, holding at most MaxMessage of it.
type LineReader struct {
	// Grow, if set, is asked before the buffer grows to size bytes. Its error
	// is returned by Next, and drops the line.
	Grow func(size int) error

	from       io.Reader
	buf        []byte
	start, end int  // buf[start:end] is read but not yet returned
	scanned    int  // buf[start:scanned] has no newline
	kept       int  // the length of the last long line that was kept; the next is likely to be similar
	skipping   bool // the bytes up to the next newline belong to a dropped line
	cut        bool // the stream ended inside a line
}

// NewLineReader returns a reader of the lines of from.
func NewLineReader(from io.Reader) *LineReader {
	return &LineReader{from: from, buf: make([]byte, LineBuffer)}
}

// Next returns the next line without its newline, valid until the next call. A
// last line needs no newline. A line over MaxMessage gives MessageTooLarge as
// soon as that is known, and the following call skips the rest of it.
func (r *LineReader) Next() ([]byte, error) {
	for {
		if i := bytes.IndexByte(r.buf[r.scanned:r.end], '\n'); i >= 0 {
			line, skipped := r.buf[r.start:r.scanned+i], r.skipping
			r.start, r.scanned, r.skipping = r.scanned+i+1, r.scanned+i+1, false
			if skipped {
				continue
			}
			return line, nil
		}
		if err := r.makeRoom(); err != nil {
			r.start, r.scanned, r.skipping = r.end, r.end, true
			return nil, err
		}
		n, err := r.from.Read(r.buf[r.end:])
		r.end += n
		switch {
		case n > 0 || err == nil:
		case err == io.EOF && r.end > 0:
			r.start, r.cut = r.end, true
			return r.buf[:r.end], nil
		default:
			return nil, err
		}
	}
}

// makeRoom moves the unfinished line to the front of a buffer that has space
// after it, and is no larger than need be.
func (r *LineReader) makeRoom() error {
	held := r.buf[r.start:r.end]
	if r.skipping {
		held = nil
	}
	switch {
	case len(held) > MaxMessage:
		return Errorf(MessageTooLarge, "the message is over 16 MiB; send less on one line")
	case len(held) == len(r.buf):
		size := max(4*len(r.buf), r.kept+r.kept/4)
		if size >= MaxMessage {
			size = MaxMessage + len("\n")
		}
		if r.Grow != nil {
			if err := r.Grow(size); err != nil {
				return err
			}
		}
		r.buf = make([]byte, size)
	case len(held) < LineBuffer && len(r.buf) > LineBuffer:
		r.buf = make([]byte, LineBuffer)
	}
	if len(held) > 0 && &held[0] != &r.buf[0] {
		copy(r.buf, held)
	}
	r.start, r.scanned, r.end = 0, len(held), len(held)
	return nil
}

// Keep makes a part of the last line outlive the next call. A long line is not
// copied: the reader lets go of its buffer instead.
func (r *LineReader) Keep(part []byte) []byte {
	if len(r.buf) == LineBuffer || r.start < r.end {
		return bytes.Clone(part)
	}
	r.buf, r.kept, r.start, r.scanned, r.end = make([]byte, LineBuffer), r.end, 0, 0, 0
	return part
}

// Size returns the size of the buffer.
func (r *LineReader) Size() int { return len(r.buf) }

// Midline reports whether part of a line has come and its end has not. It is
// meant for the underlying reader, while Next waits on it.
func (r *LineReader) Midline() bool { return r.skipping || r.end > r.start }

// Unterminated reports whether the last line was ended by the end of the stream.
func (r *LineReader) Unterminated() bool { return r.cut }
