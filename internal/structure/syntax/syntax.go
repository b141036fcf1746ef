// Package syntax holds a syntax tree as a plain Go slice, and what the two forms
// of structural search find in one. It knows no parser.
package syntax

import (
	"slices"
	"strings"

	"rts/internal/facts"
)

// Flags are a node's properties.
type Flags uint16

// The properties. The C code that flattens a tree uses the same values.
const (
	Named    Flags = 1 << iota // a rule of the grammar, not a keyword or punctuation
	Missing                    // absent from the text, but assumed so that it parses
	Error                      // text that does not parse
	Extra                      // allowed anywhere, as a comment is
	HasError                   // is or holds a Missing or Error node
)

// A Node is a range of text. Its layout is shared with C.
type Node struct {
	facts.Span
	Parent int32  // -1 for the root
	Next   int32  // the first node that is neither this one nor inside it
	Kind   uint16 // indexes Grammar.Kinds
	Flags  Flags
}

// Is reports whether the node has any of the flags.
func (n *Node) Is(flags Flags) bool { return n.Flags&flags != 0 }

// A Tree lists its nodes in preorder, so the children of node i are i+1 and then
// each child's Next, up to the Next of i.
type Tree struct {
	*Grammar
	Text  []byte
	Nodes []Node
}

// TextOf returns the text of node i.
func (t *Tree) TextOf(i int32) []byte { return t.Nodes[i].In(t.Text) }

// KindOf returns the kind of node i.
func (t *Tree) KindOf(i int32) *Kind { return &t.Kinds[t.Nodes[i].Kind] }

// IsLeaf reports whether node i has no children.
func (t *Tree) IsLeaf(i int32) bool { return t.Nodes[i].Next == i+1 }

// A Grammar lists the names that a language's trees use.
type Grammar struct {
	Kinds  []Kind
	Fields []string
}

// A Kind is a type of node. Grammars agree on no attributes, but they do name
// like things alike, so the traits are read from the name.
type Kind struct {
	Name       string // empty if no node has this kind
	Named      bool
	Comment    bool
	Identifier bool
	Verbatim   bool // a string or the like, in which spacing counts
}

// NewKind describes the kind with the given name.
func NewKind(name string, named bool) Kind {
	has := func(part string) bool { return named && strings.Contains(name, part) }
	return Kind{
		Name:       name,
		Named:      named,
		Comment:    has("comment"),
		Identifier: has("identifier"),
		Verbatim:   has("string") && !has("concatenated") || has("char") || has("regex") || has("comment"),
	}
}

// Has reports whether a node can have a kind of this name.
func (g *Grammar) Has(name string, named bool) bool {
	return slices.ContainsFunc(g.Kinds, func(k Kind) bool { return k.Name == name && k.Named == named })
}

// MaxCaptures is how many captures a match keeps.
const MaxCaptures = 64

// A Match is one place that a search found.
type Match struct {
	facts.Span
	// Captures may hold one more than MaxCaptures, to show that there were more.
	Captures []Capture
}

// A Capture is a named part of a match.
type Capture struct {
	Name int // indexes the search's list of names
	facts.Span
}

// AppendCapture adds a capture to a match's, unless they are already too many.
func AppendCapture(captures []Capture, name int, span facts.Span) []Capture {
	if len(captures) > MaxCaptures {
		return captures
	}
	return append(captures, Capture{name, span})
}
