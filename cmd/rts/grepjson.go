package main

import (
	"fmt"
	"unicode/utf8"

	"github.com/segmentio/encoding/json"

	"rts/protocol"
)

// jsonFormat prints ripgrep's JSON lines, without the byte offsets and timings
// that an index does not have. A match may also carry symbol and captures.
type jsonFormat struct {
	path        jsonText
	file, total jsonStats
	encoded     []byte
}

type jsonText struct {
	Text string `json:"text"`
}

type jsonStats struct {
	Files   int `json:"searches_with_match"`
	Lines   int `json:"matched_lines"`
	Matches int `json:"matches"`
}

type jsonFile struct {
	Path  *jsonText  `json:"path,omitempty"`
	Stats *jsonStats `json:"stats,omitempty"`
}

type jsonLines struct {
	Path       jsonText                      `json:"path"`
	Lines      jsonText                      `json:"lines"`
	LineNumber int                           `json:"line_number"`
	Submatches []jsonSubmatch                `json:"submatches"`
	Symbol     string                        `json:"symbol,omitempty"`
	Captures   map[string][]protocol.Capture `json:"captures,omitempty"`
}

type jsonSubmatch struct {
	Match jsonText `json:"match"`
	Start int      `json:"start"`
	End   int      `json:"end"`
}

func (j *jsonFormat) begin(out []byte, name string) []byte {
	j.path, j.file = jsonText{name}, jsonStats{Files: 1}
	return j.message(out, "begin", &jsonFile{Path: &j.path})
}

func (j *jsonFormat) match(out []byte, m *protocol.Match, fromLine int) []byte {
	lines := j.lines(m.Line, m.Text)
	lines.Symbol, lines.Captures = m.Symbol, m.Captures
	for _, span := range m.Spans {
		lines.Submatches = append(lines.Submatches, jsonSubmatch{jsonText{m.Text[span[0]:span[1]]}, span[0], span[1]})
	}
	j.file.Lines += max(0, m.EndLine+1-max(m.Line, fromLine))
	j.file.Matches += max(1, len(m.Spans))
	return j.message(out, "match", lines)
}

func (j *jsonFormat) context(out []byte, line int, text string) []byte {
	return j.message(out, "context", j.lines(line, text))
}

func (j *jsonFormat) end(out []byte) []byte {
	j.total = jsonStats{j.total.Files + 1, j.total.Lines + j.file.Lines, j.total.Matches + j.file.Matches}
	return j.message(out, "end", &jsonFile{Path: &j.path, Stats: &j.file})
}

func (j *jsonFormat) finish(out []byte) []byte {
	return j.message(out, "summary", &jsonFile{Stats: &j.total})
}

func (j *jsonFormat) lines(line int, text string) *jsonLines {
	return &jsonLines{Path: j.path, Lines: jsonText{text + "\n"}, LineNumber: line, Submatches: []jsonSubmatch{}}
}

func (j *jsonFormat) message(out []byte, kind string, data any) []byte {
	j.encoded, _ = json.Append(j.encoded[:0], data, json.SortMapKeys) // these types always encode
	out = append(append(append(out, `{"type":"`...), kind...), `","data":`...)
	return append(appendSafeJSON(out, j.encoded), "}\n"...)
}

// appendSafeJSON appends JSON with the control characters escaped that JSON
// itself lets through: DEL and the C1 range.
func appendSafeJSON(out, encoded []byte) []byte {
	start := 0
	for i, c := range encoded {
		if c != 0x7f && c != 0xc2 {
			continue
		}
		if r, size := utf8.DecodeRune(encoded[i:]); r <= 0x9f {
			out = fmt.Appendf(append(out, encoded[start:i]...), `\u%04x`, r)
			start = i + size
		}
	}
	return append(out, encoded[start:]...)
}
