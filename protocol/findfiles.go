package protocol

// FindFilesParams are the params of Index.FindFiles.
type FindFilesParams struct {
	Query string `json:"query,omitempty" range:"0,256" doc:"Fuzzy path; without it, every file in scope."`
	Scope
	Page
}

// FindFilesResult is the result of Index.FindFiles.
type FindFilesResult struct {
	Files []File `json:"files" doc:"Best first; without query, in path-byte order."`
	Paging
}

// A File is a file of the workspace.
type File struct {
	File string `json:"file" doc:"Relative to the root."`
}
