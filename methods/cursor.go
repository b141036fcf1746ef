package methods

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"rts/protocol"
	"rts/workspace"
)

// A Position is a place in results that are in path order, then in text order.
// Line 0 is before all of a file, and the zero Position before all files.
type Position struct {
	Path         string
	Line, Column int
	Rank         int // among the results that start there, as nested nodes do
}

// Follows reports whether p comes after a place, which an earlier page has then
// reported.
func (p Position) Follows(path string, line, column int) bool {
	return path == p.Path && (line < p.Line || line == p.Line && column < p.Column) || path < p.Path
}

// A cursor names the first position of the next page. It holds nothing of a
// snapshot, so it outlasts edits and restarts, and enough of the text there to
// find the place again if its own file is edited. The path follows these fields.
type cursor struct {
	Line, Column uint32
	Rank         uint32
	LineHash     uint32
	RestSize     uint32 // of the text from the line's start on
	RestHash     uint32
}

func hash(text []byte) uint32 { return uint32(xxh3.Hash(text)) }

// Cursor returns p as a next_cursor.
func Cursor(snapshot *workspace.Snapshot, p Position) string {
	c := cursor{Line: uint32(p.Line), Column: uint32(p.Column), Rank: uint32(p.Rank)}
	withText(snapshot, p, func(text []byte) {
		line, rest := lineAt(text, p.Line)
		c.LineHash, c.RestSize, c.RestHash = hash(line), uint32(len(rest)), hash(rest)
	})
	plain, _ := binary.Append(nil, binary.LittleEndian, c) // it has a fixed size
	return Seal(positionCursor, append(plain, p.Path...))
}

const positionCursor = "position"

// Seal returns data as a cursor, with a checksum that also covers the name of
// its format.
func Seal(format string, data []byte) string {
	return base64.RawURLEncoding.EncodeToString(binary.LittleEndian.AppendUint32(data, hash(data)^hash([]byte(format))))
}

// Unseal is the inverse of Seal.
func Unseal(format, encoded string) ([]byte, error) {
	plain, _ := base64.RawURLEncoding.DecodeString(encoded) // the checksum judges it
	end := len(plain) - 4
	if end < 0 || hash(plain[:end])^hash([]byte(format)) != binary.LittleEndian.Uint32(plain[end:]) {
		return nil, BadCursor(encoded)
	}
	return plain[:end], nil
}

// BadCursor returns the error for a cursor that the method did not make.
func BadCursor(encoded string) error {
	return protocol.Errorf(protocol.InvalidParams,
		"cursor %s is not a next_cursor of this method; send one unchanged, or none for the first page", protocol.Quote(encoded))
}

// Resume returns the position in the snapshot that a request's cursor names.
func Resume(snapshot *workspace.Snapshot, encoded string) (Position, error) {
	if encoded == "" {
		return Position{}, nil
	}
	data, err := Unseal(positionCursor, encoded)
	if err != nil {
		return Position{}, err
	}
	var c cursor
	n, err := binary.Decode(data, binary.LittleEndian, &c)
	if err != nil {
		return Position{}, BadCursor(encoded)
	}
	p := Position{Path: string(data[n:]), Line: int(c.Line), Column: int(c.Column), Rank: int(c.Rank)}
	withText(snapshot, p, func(text []byte) { p.Line = c.relocate(text) })
	return p, nil
}

// relocate returns the number that the cursor's line has in text.
func (c cursor) relocate(text []byte) int {
	// If only what was already reported has been edited, the rest tells the place exactly.
	if start := len(text) - int(c.RestSize); start >= 0 && hash(text[start:]) == c.RestHash {
		return 1 + bytes.Count(text[:start], []byte{'\n'})
	}
	was, best, number := int(c.Line), 0, 0
	for line := range bytes.Lines(text) {
		if number++; hash(line) == c.LineHash && (best == 0 || number-was < was-best) {
			best = number
		}
	}
	if best == 0 {
		return was
	}
	return best
}

// withText calls use with the text of p's file, if p is inside one.
func withText(snapshot *workspace.Snapshot, p Position, use func(text []byte)) {
	if file, ok := snapshot.Lookup(p.Path); ok && p.Line > 0 {
		reader := snapshot.NewReader()
		defer reader.Close()
		text, _ := reader.Text(file)
		use(text)
	}
}

// lineAt returns a line by its number, and the text from that line on.
func lineAt(text []byte, number int) (line, rest []byte) {
	for line := range bytes.Lines(text) {
		if number--; number == 0 {
			return line, text
		}
		text = text[len(line):]
	}
	return nil, nil
}
