package protocol

import "reflect"

// The method table. A method is a declaration here, a place in [Methods] and a
// handler in package daemon.
var (
	Ping = declare[Empty, PingResult](Spec{Name: "Daemon.Ping",
		Doc: "Identifies the daemon."})
	Cancel = declare[CancelParams, CancelResult](Spec{Name: "Daemon.Cancel",
		Doc: "Stops every request that carries the cancel id, on any connection. It needs no in-flight slot."})
	Stats = declare[Empty, StatsResult](Spec{Name: "Daemon.Stats",
		Doc: "Reports calls, errors and latency per method, and what the daemon holds."})
	Shutdown = declare[Empty, Empty](Spec{Name: "Daemon.Shutdown", Command: "stop",
		Doc: "Stops the daemon after the reply."})
	Mount = declare[MountParams, StatusResult](Spec{Name: "Workspace.Mount",
		Doc: "Checks that the daemon serves the given root, and reports as `Workspace.Status` does. No other call depends on it."})
	Status = declare[StatusParams, StatusResult](Spec{Name: "Workspace.Status", Command: "status",
		Doc: "Reports the state of the index, or why one file is or is not searched."})
	Grep = declare[GrepParams, GrepResult](Spec{Name: "Index.Grep", Tool: "grep", Command: "grep",
		Doc: "Searches file contents for a literal, a regex or a syntax pattern."})
	FindSymbol = declare[FindSymbolParams, FindSymbolResult](Spec{Name: "Index.FindSymbol", Tool: "find_symbol", Command: "find",
		Doc: "Finds definitions by name, wildcard or fuzzy query, best first."})
	FindReferences = declare[FindReferencesParams, FindReferencesResult](Spec{Name: "Index.FindReferences", Tool: "find_references", Command: "refs",
		Doc: "Finds the calls, imports and other uses of a name, outside comments and strings."})
	Read = declare[ReadParams, ReadResult](Spec{Name: "Index.Read", Tool: "read", Command: "read",
		Doc: "Returns the text of a definition, or of a range of lines."})
	Outline = declare[OutlineParams, OutlineResult](Spec{Name: "Index.Outline", Tool: "outline", Command: "outline",
		Doc: "Lists a file's definitions in source order, or maps a directory, most used first."})
	FindFiles = declare[FindFilesParams, FindFilesResult](Spec{Name: "Index.FindFiles", Tool: "find_files", Command: "files",
		Doc: "Finds files by fuzzy path query or glob."})
	BufferSet = declare[BufferSetParams, Empty](Spec{Name: "Buffer.Set",
		Doc: "Gives unsaved text that this connection's later requests see in place of the file."})
	BufferClear = declare[BufferClearParams, Empty](Spec{Name: "Buffer.Clear",
		Doc: "Drops this connection's unsaved text for a file."})
)

// Methods lists every method, in the order of the reference.
func Methods() []*Spec {
	return []*Spec{
		Ping.Spec, Cancel.Spec, Stats.Spec, Shutdown.Spec, Mount.Spec, Status.Spec,
		Grep.Spec, FindSymbol.Spec, FindReferences.Spec, Read.Spec, Outline.Spec, FindFiles.Spec,
		BufferSet.Spec, BufferClear.Spec,
	}
}

// A Spec describes a method without reference to its Go types.
type Spec struct {
	Name    string // on the wire
	Tool    string // in MCP; "" if it is not a tool
	Command string // in rts; "" if it is not a subcommand
	Doc     string

	// Params and Result list the members of each, in declaration order.
	// Callers must not change the slices.
	Params, Result func() []Field
}

// A Method is a Spec with the types of its params and result.
type Method[P, R any] struct{ *Spec }

func declare[P, R any](spec Spec) Method[P, R] {
	spec.Params = lazyFields(reflect.TypeFor[P]())
	spec.Result = lazyFields(reflect.TypeFor[R]())
	return Method[P, R]{&spec}
}
