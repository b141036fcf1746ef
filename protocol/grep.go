package protocol

import (
	"bytes"
	"cmp"
	"fmt"
)

// Values of GrepParams.Output. "" means OutputMatches.
const (
	OutputMatches = "matches"
	OutputFiles   = "files"
	OutputCount   = "count"
)

// GrepParams are the params of Index.Grep.
type GrepParams struct {
	Text            string `json:"text,omitempty" range:"1,1024" code:"INVALID_TEXT_LENGTH" doc:"What to find; literal unless regex is set."`
	Regex           bool   `json:"regex,omitempty" doc:"Read text as an RE2 regex."`
	CaseInsensitive bool   `json:"case_insensitive,omitempty" doc:"Ignore case."`
	Word            bool   `json:"word,omitempty" doc:"Match whole words only."`
	Multiline       bool   `json:"multiline,omitempty" doc:"Let the regex match across lines."`
	Context         int    `json:"context,omitempty" range:"0,1000" doc:"Lines to show around each match."`
	Before          int    `json:"before,omitempty" range:"0,1000" mcp:"-" doc:"Lines to show before each match, in place of context."`
	After           int    `json:"after,omitempty" range:"0,1000" mcp:"-" doc:"Lines to show after each match, in place of context."`
	WithinSymbol    string `json:"within_symbol,omitempty" range:"1,256" doc:"Only inside definitions of this name."`
	StructuralQuery string `json:"structural_query,omitempty" range:"0,65536" code:"STRUCTURAL_QUERY_TOO_LARGE" doc:"A tree-sitter query; needs language."`
	CodePattern     string `json:"code_pattern,omitempty" range:"0,65536" code:"STRUCTURAL_QUERY_TOO_LARGE" doc:"Code with holes, such as f($A, $$$); needs language."`
	Output          string `json:"output,omitempty" enum:"matches,files,count" doc:"What to return; matches by default."`
	MaxPerFile      int    `json:"max_per_file,omitempty" range:"1,2147483647" mcp:"-" doc:"Stop after this many matches in a file."`
	Spans           bool   `json:"spans,omitempty" mcp:"-" doc:"Return the byte range of every match in its text."`
	FullLines       bool   `json:"full_lines,omitempty" mcp:"-" doc:"Return long lines whole, not as a window."`
	NoSymbols       bool   `json:"no_symbols,omitempty" mcp:"-" doc:"Leave out each match's enclosing symbol."`
	Scope
	Page
}

// ContextLines returns how many lines to show on each side of a match.
func (p *GrepParams) ContextLines() (before, after int) {
	return cmp.Or(p.Before, p.Context), cmp.Or(p.After, p.Context)
}

// Structural reports whether p asks for a structural search.
func (p *GrepParams) Structural() bool { return p.StructuralQuery != "" || p.CodePattern != "" }

func (p *GrepParams) check() error {
	switch {
	case p.Text == "" && !p.Structural():
		return Errorf(NoSearchSourceProvided, "nothing to search for; give text, code_pattern or structural_query")
	case p.StructuralQuery != "" && p.CodePattern != "":
		return Errorf(InvalidParams, "give structural_query or code_pattern, not both")
	case p.Multiline && !p.Regex:
		return Errorf(MultilineRequiresRegex, `multiline needs a regex; set regex to true and write a line break as \n`)
	case p.Structural() && len(p.Language) == 0:
		return Errorf(StructuralRequiresLanguage, `a structural search needs language, such as "go"`)
	}
	return nil
}

// GrepResult is the result of Index.Grep. Only the members of the requested
// output are sent.
type GrepResult struct {
	Matches      []Match     `json:"matches" doc:"Output matches: one per matching line (per match when multiline or structural), in path-byte then line order."`
	Files        []FileCount `json:"files" doc:"Output files: the files that match, in path-byte order."`
	TotalMatches int         `json:"total_matches" doc:"Output count: how many matches there are."`
	TotalFiles   int         `json:"total_files" doc:"Output count: how many files hold them."`
	Paging
}

var _ appender[GrepParams] = (*GrepResult)(nil)

func (r *GrepResult) appendJSON(dst []byte, p *GrepParams) (_ []byte, err error) {
	switch p.Output {
	case OutputCount:
		dst = fmt.Appendf(dst, `{"total_matches":%d,"total_files":%d`, r.TotalMatches, r.TotalFiles)
	case OutputFiles:
		dst, err = appendList(append(dst, `{"files":`...), r.Files)
	default:
		dst, err = appendList(append(dst, `{"matches":`...), r.Matches)
	}
	if err != nil {
		return dst, err
	}
	return endObject(dst, &r.Paging)
}

// reserve spares the decoder the growing of a long list of matches.
func (r *GrepResult) reserve(raw []byte) {
	if bytes.HasPrefix(raw, []byte(`{"matches":[`)) {
		r.Matches = make([]Match, 0, bytes.Count(raw, []byte(`{"file":`)))
	}
}

// A Match is a matching line, or one multiline or structural match.
type Match struct {
	File        string               `json:"file" doc:"Relative to the root."`
	Line        int                  `json:"line" doc:"Where the match starts."`
	Column      int                  `json:"column" doc:"Its byte column in that line."`
	EndLine     int                  `json:"end_line" doc:"Its last line."`
	Text        string               `json:"text" doc:"The lines that hold it; of a long line, a window around it."`
	TextCut     bool                 `json:"text_cut,omitempty" doc:"Text is a window."`
	Spans       []Span               `json:"spans,omitempty" doc:"With spans: the [start, end) byte offsets of every match in text, from 0."`
	Symbol      string               `json:"symbol,omitempty" doc:"The qualified name of the enclosing definition."`
	Before      []string             `json:"before,omitempty" doc:"The lines before."`
	After       []string             `json:"after,omitempty" doc:"The lines after."`
	Captures    map[string][]Capture `json:"captures,omitempty" doc:"Structural search: the captures or holes, by name."`
	CapturesCut bool                 `json:"captures_cut,omitempty" doc:"The match has more than the 64 captures given."`
}

// A Span is the start and end of a byte range. It refers to text as it is sent,
// so whoever fills it in replaces invalid UTF-8 first.
type Span [2]int

// A Capture is a node that a structural search captured.
type Capture struct {
	Text   string `json:"text" doc:"The node's text."`
	Line   int    `json:"line" doc:"Where it starts."`
	Column int    `json:"column" doc:"Its byte column in that line."`
	Cut    bool   `json:"cut,omitempty" doc:"Text is only the first 8 KiB."`
}

// A FileCount is a file with matches.
type FileCount struct {
	File  string `json:"file" doc:"Relative to the root."`
	Count int    `json:"count" doc:"How many matches it holds."`
}
