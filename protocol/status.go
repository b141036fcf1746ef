package protocol

// MountParams are the params of Workspace.Mount.
type MountParams struct {
	Root string `json:"root" range:"0,4096" doc:"The absolute path of the workspace."`
}

// StatusParams are the params of Workspace.Status.
type StatusParams struct {
	Path string `json:"path,omitempty" range:"0,4096" doc:"A file to explain."`
}

// Values of StatusResult.State.
const (
	StateIndexing = "indexing"
	StateReady    = "ready"
)

// Values of StatusResult.Watcher.
const (
	WatcherEvents  = "events"
	WatcherPolling = "polling"
)

// StatusResult is the result of Workspace.Status and Workspace.Mount.
type StatusResult struct {
	Root       string         `json:"root" doc:"The canonical root that the daemon is pinned to."`
	State      string         `json:"state" enum:"indexing,ready" doc:"Ready once text and symbols are both indexed. Queries are answered in either state."`
	TextReady  bool           `json:"text_ready" doc:"The text index is built."`
	Files      int            `json:"files" doc:"Files that are searched."`
	Progress   Progress       `json:"progress" doc:"How far indexing has come."`
	Watcher    string         `json:"watcher" enum:"events,polling" doc:"How changes are noticed."`
	IndexBytes int64          `json:"index_bytes" doc:"The size of the index."`
	Skipped    map[string]int `json:"skipped" doc:"Files that are not searched, or only in part, by reason."`
	File       *FileStatus    `json:"file,omitempty" doc:"The explanation of path, if one was given."`
}

// Progress counts files through the two stages of indexing.
type Progress struct {
	TextDone     int `json:"text_done" doc:"Files in the text index."`
	TextTotal    int `json:"text_total" doc:"Files that belong there."`
	SymbolsDone  int `json:"symbols_done" doc:"Files in the symbol index."`
	SymbolsTotal int `json:"symbols_total" doc:"Files that belong there."`
}

// FileStatus says why one file is or is not searched.
type FileStatus struct {
	Path     string `json:"path" doc:"Relative to the root."`
	Searched bool   `json:"searched" doc:"Queries see the file."`
	Why      string `json:"why" doc:"If not, the reason, naming the rule if one decides."`
}
