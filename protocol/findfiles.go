package protocol

import "strings"

// FindFilesParams are the params of Index.FindFiles.
type FindFilesParams struct {
	Query string `json:"query,omitempty" range:"0,256" doc:"Fuzzy path, or a glob if it has * or ?; without it, every file in scope."`
	Scope
	Page
}

// HasWildcards reports whether a name or query holds * or ?.
func HasWildcards(text string) bool { return strings.ContainsAny(text, "*?") }

// FindFilesResult is the result of Index.FindFiles.
type FindFilesResult struct {
	Files []File `json:"files" doc:"Best first; with a glob or no query, in path-byte order."`
	Paging
}

// A File is a file of the workspace.
type File struct {
	File string `json:"file" doc:"Relative to the root."`
}
