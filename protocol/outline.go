package protocol

// OutlineParams are the params of Index.Outline.
type OutlineParams struct {
	Path        string `json:"path,omitempty" range:"0,4096" doc:"A file or directory; the root by default."`
	TokenBudget int    `json:"token_budget,omitempty" range:"1,2147483647" doc:"Cut the outline at about this many tokens."`
}

// OutlineResult is the result of Index.Outline.
type OutlineResult struct {
	Symbols []Symbol   `json:"symbols" doc:"For a file: its definitions in source order."`
	Map     []MapEntry `json:"map" doc:"For a directory: its files, most used first."`
	Paging
}

// A MapEntry is one file in the map of a directory.
type MapEntry struct {
	File    string   `json:"file" doc:"Relative to the root."`
	Symbols []Symbol `json:"symbols,omitempty" doc:"Its most used definitions."`
	More    int      `json:"more,omitempty" doc:"How many others it has."`
}
