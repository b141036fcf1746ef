package protocol

// BytesPerToken is how many bytes of text a token_budget allows for each token.
const BytesPerToken = 4

// ReadParams are the params of Index.Read.
type ReadParams struct {
	Name        string `json:"name,omitempty" range:"1,256" doc:"Read the definitions of this name."`
	File        string `json:"file,omitempty" range:"0,4096" doc:"The file to read; with name, the one to choose."`
	Line        int    `json:"line,omitempty" range:"1,2147483647" doc:"Read the definition around this line."`
	StartLine   int    `json:"start_line,omitempty" range:"1,2147483647" doc:"First line of a range; 1 by default."`
	EndLine     int    `json:"end_line,omitempty" range:"1,2147483647" doc:"Its last line; the file's by default."`
	TokenBudget int    `json:"token_budget,omitempty" range:"1,2147483647" doc:"Cut the text at about this many tokens."`
}

func (p *ReadParams) check() error {
	ranged := p.StartLine != 0 || p.EndLine != 0
	switch {
	case p.Name == "" && p.File == "":
		return Errorf(InvalidParams, "give name, or file with line, or file with start_line and end_line")
	case p.Name != "" && (ranged || p.Line != 0), ranged && p.Line != 0:
		return Errorf(InvalidParams, "give only one of name, line, and start_line with end_line")
	case p.EndLine != 0 && p.EndLine < p.StartLine:
		return Errorf(InvalidParams, "end_line %d is before start_line %d; swap them", p.EndLine, p.StartLine)
	}
	return nil
}

// ReadResult is the result of Index.Read.
type ReadResult struct {
	Items []ReadItem `json:"items" doc:"The definitions, best first, or the one range."`
	Paging
}

// A ReadItem is a run of whole lines.
type ReadItem struct {
	File           string `json:"file" doc:"Relative to the root."`
	StartLine      int    `json:"start_line" doc:"The first line of text."`
	EndLine        int    `json:"end_line" doc:"Its last line."`
	Text           string `json:"text" doc:"The lines."`
	Symbol         string `json:"symbol,omitempty" doc:"The qualified name of the definition."`
	ContentVersion string `json:"content_version" doc:"A hash of the file's text, which changes when the text does."`
}
