package protocol

// FindSymbolParams are the params of Index.FindSymbol.
type FindSymbolParams struct {
	Name    string   `json:"name,omitempty" range:"1,256" doc:"Exact name, plain or qualified with ., :: or #."`
	Pattern string   `json:"pattern,omitempty" range:"1,256" doc:"Name with * and ? wildcards; case counts."`
	Query   string   `json:"query,omitempty" range:"1,256" doc:"Part of a name in any case, or an abbreviation."`
	Kind    []string `json:"kind,omitempty" range:"1,64" enum:"function,method,class,struct,interface,enum,enum_member,type,field,constant,variable,module,macro,heading" doc:"Only these kinds."`

	NoSuggestions bool `json:"no_suggestions,omitempty" mcp:"-" doc:"On a miss, look for no similar names and no text hits."`

	Scope
	Page
}

func (p *FindSymbolParams) check() error {
	given := 0
	for _, s := range []string{p.Name, p.Pattern, p.Query} {
		if s != "" {
			given++
		}
	}
	if given != 1 {
		return Errorf(InvalidParams, "give exactly one of name (exact), pattern (* and ?) and query (fuzzy)")
	}
	return nil
}

// FindSymbolResult is the result of Index.FindSymbol.
type FindSymbolResult struct {
	Matches     []Symbol `json:"matches" doc:"The definitions, best first."`
	Suggestions []string `json:"suggestions,omitempty" doc:"On a miss: defined names close to the one asked for."`
	TextHits    []Match  `json:"text_hits,omitempty" doc:"On a miss: lines that hold the name as a word. They are not known to be definitions."`
	Paging
}

// A Symbol is a definition.
type Symbol struct {
	Name          string `json:"name" doc:"Its own name."`
	QualifiedName string `json:"qualified_name" doc:"Its owners and its name, joined with a dot."`
	Kind          string `json:"kind" doc:"One of the kinds that Index.FindSymbol takes."`
	Language      string `json:"language" doc:"The language id."`
	File          string `json:"file" doc:"Relative to the root."`
	Line          int    `json:"line" doc:"The line of the name."`
	Column        int    `json:"column" doc:"The byte column of the name."`
	StartLine     int    `json:"start_line" doc:"The first line of the whole definition, decorators too."`
	EndLine       int    `json:"end_line" doc:"Its last line."`
	Signature     string `json:"signature" doc:"Its head, without the body."`
	Doc           string `json:"doc,omitempty" doc:"Its doc comment."`
	Declaration   bool   `json:"declaration,omitempty" doc:"It is a prototype."`
}
