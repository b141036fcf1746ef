// Package protocol is the contract between the daemon and its clients: the
// method table, typed params and results, their text form, error codes, limits
// and framing. It knows nothing of sockets, files or the index.
//
// Struct tags on params and results are the single source for validation, MCP
// schemas and the reference tables in docs/protocol-v0.md; [Field] lists them.
package protocol

import "time"

const (
	// Version names the wire protocol. Members are only ever added within it.
	Version = "0"
	// Release is the version of the three programs.
	Release = "0.1.0"
)

// Limits on messages and requests. Those on single params stand in the params'
// struct tags.
const (
	// MaxMessage is the length of the longest line either side may send,
	// without its newline.
	MaxMessage = 16 << 20
	// MaxPageBytes is how much encoded result a method may gather before it
	// ends the page. The rest of MaxMessage is left to hints and the envelope.
	MaxPageBytes = MaxMessage - 1<<20
	// MaxInFlight is how many requests one connection may have running.
	MaxInFlight = 16
	// MaxID is the length of the longest request id, as it is written in JSON.
	MaxID = 1024
	// MaxCancelID is the length of the longest cancel id.
	MaxCancelID = 256
	// MaxDeadline is the longest deadline that a request may carry.
	MaxDeadline = 600 * time.Second
	// MaxListItems is how many strings a list in params may hold.
	MaxListItems = 20_000
	// DefaultLimit is the page size when `limit` is absent.
	DefaultLimit = 200
	// MaxLimit is the largest `limit`.
	MaxLimit = 100_000
)

// Budgets of a search.
const (
	// MaxRegexBytes bounds the compiled size of a regex.
	MaxRegexBytes = 32 << 20
	// StructuralBudget is how long one request may search structurally.
	StructuralBudget = 5 * time.Second
	// MaxCaptures is how many captures one match reports.
	MaxCaptures = 64
	// MaxCaptureBytes is how much of a capture's text is reported.
	MaxCaptureBytes = 8 << 10
)

// Empty is the params or result of a method that has none.
type Empty struct{}
