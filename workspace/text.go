package workspace

import (
	"bytes"
	"slices"
	"sort"

	"github.com/zeebo/xxh3"

	"rts/internal/bitset"
	"rts/internal/lang"
	"rts/internal/ngram"
	"rts/internal/segment"
	"rts/internal/source"
)

// textVersion must change with the layout of a text segment, and with anything
// that decides its content: decoding, masking, language ids and n-grams.
const textVersion = 3

// A text segment indexes some files, in path order. Each file's text is cut at
// line ends into blocks, and an n-gram index over the blocks follows these
// sections. The text itself is not stored.
const (
	pathSection  = iota // the paths, end to end
	fileSection         // a fileRecord per file
	blockSection        // a blockRecord per block
	ngramSections
)

// blockSize is about the length of the longest block.
const blockSize = 16 << 10

type fileRecord struct {
	stat     source.Stat
	hash     uint64 // of the text
	pathEnd  uint32
	blockEnd uint32 // its blocks follow those of the file before
	size     uint32 // of the text
	lang     lang.ID
	skip     source.Reason // None, Binary or Masked
	verbatim bool          // the text is the bytes on disk, so blocks can be read alone
}

type blockRecord struct {
	file   uint32
	offset uint32
	line   uint32 // of its first byte, from 1
}

type textSegment struct {
	*segment.Segment
	name string

	// These are copies, so that a segment damaged while mapped can still say
	// which files it held, and so that a path outlives the mapping.
	paths   string
	files   []fileRecord
	skipped []int // the numbers of files with a reason to skip
	weight  int64

	blocks []blockRecord
	grams  *ngram.Index
}

// newTextSegment takes over the caller's reference to s.
func newTextSegment(name string, s *segment.Segment) *textSegment {
	t := &textSegment{
		Segment: s,
		name:    name,
		paths:   string(s.Sections[pathSection]),
		files:   slices.Clone(segment.Slice[fileRecord](s.Sections[fileSection])),
		blocks:  segment.Slice[blockRecord](s.Sections[blockSection]),
		grams:   ngram.NewIndex(s.Sections[ngramSections:]),
	}
	for i := range t.files {
		t.weight += t.file(i).weight()
		if t.files[i].skip != source.None {
			t.skipped = append(t.skipped, i)
		}
	}
	return t
}

func (t *textSegment) file(i int) File { return File{Path: t.path(i), segment: t, number: i} }

func (t *textSegment) path(i int) string {
	if i == 0 {
		return t.paths[:t.files[0].pathEnd]
	}
	return t.paths[t.files[i-1].pathEnd:t.files[i].pathEnd]
}

// search returns the number of the first file whose path is not before path.
func (t *textSegment) search(path string) int {
	switch {
	case path <= t.path(0):
		return 0
	case path > t.path(len(t.files)-1):
		return len(t.files)
	}
	return sort.Search(len(t.files), func(i int) bool { return t.path(i) >= path })
}

// firstBlock returns the number of file i's first block. The next file's ends them.
func (t *textSegment) firstBlock(i int) int {
	if i == 0 {
		return 0
	}
	return int(t.files[i-1].blockEnd)
}

// widenToFiles adds to blocks all the others of their files.
func (t *textSegment) widenToFiles(blocks bitset.Set) {
	for b := blocks.Next(0); b >= 0; {
		first, end := b, t.fileEnd(b)
		for t.blocks[first].offset > 0 {
			first--
		}
		blocks.AddRange(first, end)
		b = blocks.Next(end)
	}
}

// fileEnd returns the first block after those of b's file.
func (t *textSegment) fileEnd(b int) int {
	for b++; b < len(t.blocks) && t.blocks[b].offset > 0; {
		b++
	}
	return b
}

// A textBuilder makes one text segment after another.
type textBuilder struct {
	paths  []byte
	files  []fileRecord
	blocks []blockRecord
	size   int
	grams  ngram.Builder
}

// full reports that the segment is as large as one should be.
func (b *textBuilder) full() bool {
	const maxText, maxFiles = 128 << 20, 32 << 10
	return b.grams.Full() || b.size >= maxText || len(b.files) >= maxFiles
}

// add appends a file, whose path must follow the last one's.
func (b *textBuilder) add(path string, stat source.Stat, text source.Text) {
	record := fileRecord{stat: stat, lang: lang.ByPath(path), skip: skipReason(text), verbatim: text.Verbatim}
	if !text.Binary {
		record.hash, record.size = xxh3.Hash(text.Bytes), uint32(len(text.Bytes))
		if record.lang == lang.None {
			record.lang = lang.Detect(path, text.Bytes)
		}
		b.addBlocks(text.Bytes)
	}
	b.paths = append(b.paths, path...)
	record.pathEnd, record.blockEnd = uint32(len(b.paths)), uint32(len(b.blocks))
	b.files = append(b.files, record)
}

func (b *textBuilder) addBlocks(text []byte) {
	b.size += len(text)
	size := len(text) / (len(text)/blockSize + 1)
	for offset, line := 0, 1; offset < len(text); {
		block := text[offset:]
		if len(block) > size {
			if i := bytes.IndexByte(block[size:], '\n'); i >= 0 {
				block = block[:size+i+1]
			}
		}
		b.blocks = append(b.blocks, blockRecord{file: uint32(len(b.files)), offset: uint32(offset), line: uint32(line)})
		b.grams.Add(block)
		offset += len(block)
		line += bytes.Count(block, []byte{'\n'})
	}
}

// finish stores the segment, which must have a file. Like segment.Write, it
// returns a usable one even with an error.
func (b *textBuilder) finish(dir, name string) (*textSegment, error) {
	sections := [][]byte{pathSection: b.paths, fileSection: segment.Bytes(b.files), blockSection: segment.Bytes(b.blocks)}
	s, err := segment.Write(dir, name, textVersion, append(sections, b.grams.Finish()...)...)
	b.paths, b.files, b.blocks, b.size = b.paths[:0], b.files[:0], b.blocks[:0], 0
	return newTextSegment(name, s), err
}

func skipReason(text source.Text) source.Reason {
	switch {
	case text.Binary:
		return source.Binary
	case text.Masked:
		return source.Masked
	}
	return source.None
}
