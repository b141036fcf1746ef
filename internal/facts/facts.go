// Package facts describes what parsing learns about one file: its definitions, its imports, and which of its text is not code.
//
// Facts depend on nothing but the file's text and language, so they can be keyed by a content hash.
// The package knows no parser and no other file.
package facts

import (
	"slices"
	"sort"
	"strings"
)

// Span is the half-open range of byte offsets [Start, End) in a file's normalised text.
type Span struct{ Start, End uint32 }

// Empty reports whether the span holds no byte.
func (s Span) Empty() bool { return s.End <= s.Start }

// Contains reports whether the byte at offset lies in the span.
func (s Span) Contains(offset uint32) bool { return s.Start <= offset && offset < s.End }

// In returns the part of text that the span covers, or nil if text is too short.
func (s Span) In(text []byte) []byte {
	if s.Empty() || int(s.End) > len(text) {
		return nil
	}
	return text[s.Start:s.End]
}

// File holds the facts of one file.
type File struct {
	// Package is the package that the file declares for all of its text, with its parts joined by ".".
	// It is not part of a qualified name.
	Package string
	// Definitions are ordered by Whole.Start, and a parent comes before its children.
	Definitions []Definition
	// Imports are in source order.
	Imports []Import
	// Prose covers comments and string literals, but not the code interpolated into them. It is sorted and disjoint.
	Prose []Span
}

// Definition is a name that a file introduces.
//
// A field that is declared inside a method, as by self.x = 1, comes before that method and has its Whole and StartLine,
// so that the method stays the innermost definition around all its code. The field's own lines are Line to EndLine.
type Definition struct {
	Name string
	Kind Kind
	// Parent indexes the definition that encloses this one, or is -1.
	Parent int32
	// Owner is the type or table that the definition belongs to without standing inside it: a Go receiver, the type of a Rust impl,
	// the Door of Door::open. Its parts are joined by ".".
	Owner string
	// Declaration marks a prototype, forward declaration or overload signature, whose body is elsewhere.
	Declaration bool

	NameOffset uint32
	Whole      Span // includes decorators and attributes, but not a doc comment above
	Signature  Span // the head, without decorators and body
	Doc        Span // the doc comment with its markers; empty if there is none

	Line, Column       uint32 // of the name, from 1; the column counts bytes
	StartLine, EndLine uint32 // of Whole, inclusive
}

// Import is one name or module that a file brings into scope.
//
//	import j "encoding/json"     Path "encoding/json", Alias "j"
//	from a.b import c as d       Path "a.b", Name "c", Alias "d"
//	import java.util.List;       Path "java.util", Name "List"
//	use a::b::*;                 Path "a::b", Name "*"
//	import x from "./m"          Path "./m", Name "default", Alias "x"
//	import * as m from "./m"     Path "./m", Alias "m"
//	#include <sys/stat.h>        Path "sys/stat.h"
type Import struct {
	Span         // the whole statement, which several imports may share
	Path  string // the module as written, without quotes
	Name  string // the member taken from it: "" for the module itself, "*" for all
	Alias string // the local name, if the statement gives one
}

// QualifiedName joins with "." the names of definition i's parents and owners and its own name.
// Headings and macros are not qualified by what encloses them.
func (f *File) QualifiedName(i int) string {
	d := &f.Definitions[i]
	if d.Kind == Heading || d.Kind == Macro || d.Parent < 0 && d.Owner == "" {
		return d.Name
	}
	var parts []string
	for ; i >= 0; i = int(d.Parent) {
		d = &f.Definitions[i]
		parts = append(parts, d.Name)
		if d.Owner != "" {
			parts = append(parts, d.Owner)
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, ".")
}

// InProse reports whether offset lies in a comment or a string.
func (f *File) InProse(offset uint32) bool {
	i := sort.Search(len(f.Prose), func(i int) bool { return f.Prose[i].End > offset })
	return i < len(f.Prose) && f.Prose[i].Start <= offset
}
