package protocol

// FindReferencesParams are the params of Index.FindReferences.
type FindReferencesParams struct {
	Name      string `json:"name" range:"1,256" doc:"Exact name, plain or qualified with ., :: or #."`
	CallsOnly bool   `json:"calls_only,omitempty" doc:"Only calls."`
	Depth     int    `json:"depth,omitempty" range:"1,4" doc:"Over 1, also the callers' callers."`
	Scope
	Page
}

// FindReferencesResult is the result of Index.FindReferences.
type FindReferencesResult struct {
	References []Reference `json:"references" doc:"The uses."`
	Paging
}

// Values of Reference.Kind.
const (
	ReferenceCall   = "call"
	ReferenceImport = "import"
	ReferenceOther  = "reference"
)

// Values of Reference.Confidence.
const (
	ConfidenceResolved = "resolved"
	ConfidenceName     = "name"
)

// A Reference is one use of a name.
type Reference struct {
	File       string `json:"file" doc:"Relative to the root."`
	Line       int    `json:"line" doc:"The line of the use."`
	Column     int    `json:"column" doc:"The byte column of the name."`
	Text       string `json:"text" doc:"The line; of a long one, a window."`
	Symbol     string `json:"symbol,omitempty" doc:"The qualified name of the enclosing definition."`
	Kind       string `json:"kind" enum:"call,import,reference" doc:"How the name is used."`
	Confidence string `json:"confidence" enum:"resolved,name" doc:"Whether the use is tied to the definition, or only has its name."`
	Depth      int    `json:"depth" doc:"1 for a use of the name itself, 2 for a call of one of its users, and so on."`
	Test       bool   `json:"test,omitempty" doc:"The use is in test code."`
}
