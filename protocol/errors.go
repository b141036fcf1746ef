package protocol

import (
	"errors"
	"fmt"
	"strconv"
)

// A Code names a failure. It travels as `error.data.code`.
type Code string

// The codes. [Codes] gives the number and meaning of each.
const (
	ParseError                         Code = "PARSE_ERROR"
	InvalidRequest                     Code = "INVALID_REQUEST"
	MessageTooLarge                    Code = "MESSAGE_TOO_LARGE"
	MethodNotFound                     Code = "METHOD_NOT_FOUND"
	InvalidParams                      Code = "INVALID_PARAMS"
	InvalidTextLength                  Code = "INVALID_TEXT_LENGTH"
	NoSearchSourceProvided             Code = "NO_SEARCH_SOURCE_PROVIDED"
	MultilineRequiresRegex             Code = "MULTILINE_REQUIRES_REGEX"
	RegexTooComplex                    Code = "REGEX_TOO_COMPLEX"
	UnknownLanguage                    Code = "UNKNOWN_LANGUAGE"
	StructuralRequiresLanguage         Code = "STRUCTURAL_REQUIRES_LANGUAGE"
	StructuralQueryInvalid             Code = "STRUCTURAL_QUERY_INVALID"
	StructuralQueryTooLarge            Code = "STRUCTURAL_QUERY_TOO_LARGE"
	StructuralQueryPredicateNotAllowed Code = "STRUCTURAL_QUERY_PREDICATE_NOT_ALLOWED"
	InternalError                      Code = "INTERNAL_ERROR"
	Busy                               Code = "BUSY"
	Cancelled                          Code = "CANCELLED"
	DeadlineExceeded                   Code = "DEADLINE_EXCEEDED"
	StructuralQueryTimeout             Code = "STRUCTURAL_QUERY_TIMEOUT"
	IndexNotReady                      Code = "INDEX_NOT_READY"
	SymbolNotFound                     Code = "SYMBOL_NOT_FOUND"
	PathTraversal                      Code = "PATH_TRAVERSAL"
	MountHasSymlink                    Code = "MOUNT_HAS_SYMLINK"
	InvalidWorkspacePath               Code = "INVALID_WORKSPACE_PATH"
	WorkspaceMismatch                  Code = "WORKSPACE_MISMATCH"
	WorkspaceVanished                  Code = "WORKSPACE_VANISHED"
	OutOfRoot                          Code = "OUT_OF_ROOT"
	FileNotIndexed                     Code = "FILE_NOT_INDEXED"
	RangeOutOfBounds                   Code = "RANGE_OUT_OF_BOUNDS"
)

// CodeInfo is a row of the table of codes.
type CodeInfo struct {
	Code   Code
	Number int // `error.code`
	Doc    string
}

// Codes lists every code.
func Codes() []CodeInfo {
	return []CodeInfo{
		{ParseError, -32700, "The line is not JSON, or not UTF-8."},
		{InvalidRequest, -32600, "The line is JSON but not one JSON-RPC 2.0 request."},
		{MessageTooLarge, -32600, "The request, or a reply that cannot be paged, is over 16 MiB."},
		{MethodNotFound, -32601, "No method has that name."},
		{InvalidParams, -32602, "A member is unknown, missing, of the wrong type or out of range, or a regex or glob has bad syntax."},
		{InvalidTextLength, -32602, "`text` is empty or too long."},
		{NoSearchSourceProvided, -32602, "A grep has none of `text`, `structural_query` and `code_pattern`."},
		{MultilineRequiresRegex, -32602, "`multiline` is set without `regex`."},
		{RegexTooComplex, -32602, "The regex would compile to more than 32 MiB."},
		{UnknownLanguage, -32602, "`language` holds neither an id nor an alias."},
		{StructuralRequiresLanguage, -32602, "A structural search names no `language`."},
		{StructuralQueryInvalid, -32602, "The query or code pattern compiles in none of the languages."},
		{StructuralQueryTooLarge, -32602, "The query or code pattern is over 64 KiB."},
		{StructuralQueryPredicateNotAllowed, -32602, "The query uses a predicate that rts does not evaluate."},
		{InternalError, -32603, "A fault in rts or on the machine. The daemon's log has the details."},
		{Busy, -32000, "A limit on concurrent work is reached. Try again when a reply has come."},
		{Cancelled, -32001, "`Daemon.Cancel` stopped the request."},
		{DeadlineExceeded, -32002, "`deadline_ms` ran out."},
		{StructuralQueryTimeout, -32003, "A structural search finished no file within its budget."},
		{IndexNotReady, -32004, "The wait for parsing ran out with nothing found. Try again."},
		{SymbolNotFound, -32005, "No definition has that name or encloses that line."},
		{PathTraversal, -32006, "A path has a `..` segment."},
		{MountHasSymlink, -32007, "The last component of `root` is a symlink."},
		{InvalidWorkspacePath, -32008, "`root` is relative, missing or not a directory."},
		{WorkspaceMismatch, -32009, "`root` is not the directory that this daemon serves."},
		{WorkspaceVanished, -32010, "The root was deleted or replaced. The daemon stops a few seconds later."},
		{OutOfRoot, -32011, "An absolute path lies outside the root."},
		{FileNotIndexed, -32012, "The file is missing, ignored, denied or otherwise not searched."},
		{RangeOutOfBounds, -32013, "A line lies past the end of the file."},
	}
}

// Number returns the JSON-RPC `error.code` that goes with c.
func (c Code) Number() int {
	for _, info := range Codes() {
		if info.Code == c {
			return info.Number
		}
	}
	return InternalError.Number()
}

// An Error is a failure as a client sees it. Message says what to change.
type Error struct {
	Code    Code
	Message string
}

// Errorf returns an *Error with a formatted message.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// CodeOf returns the code of the *Error in err's chain, or "" if there is none.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}

// Quote renders a client's string for an error message: escaped, and cut if long.
func Quote(s string) string {
	const most = 200
	if len(s) > most {
		return strconv.Quote(s[:most]) + "…"
	}
	return strconv.Quote(s)
}
