// Package lang names the languages that rts knows and tells which one a file is written in.
//
// It is pure data. It knows nothing of grammars, so a program without cgo can import it.
package lang

import (
	"slices"
	"strings"
)

// ID identifies a language. The zero value is no language.
// IDs are stored in the index, so a change of their values needs a new index version.
type ID uint8

// The languages up to Markdown are parsed. The rest are known by name only, so that a search can be scoped to them.
const (
	None ID = iota
	Go
	Python
	JavaScript
	TypeScript
	Rust
	C
	CPP
	Java
	CSharp
	Kotlin
	Swift
	Ruby
	PHP
	Scala
	Lua
	Bash
	Protobuf
	Markdown
	firstUnparsed
)

// Syntax is what a lexical search for the uses of a name must know about a language.
type Syntax struct {
	Self         []string // words that stand for the enclosing object or type
	Selectors    []string // operators between a qualifier and a member, longest first
	NameBytes    string   // ASCII bytes that a name may hold besides letters, digits and _
	ImplicitSelf bool     // inside a type, a bare name may mean one of its members
	FileIsModule bool     // other files reach a file's definitions only by importing it
}

type language struct {
	id           string
	aliases      string // this and the next three are lists separated by spaces
	extensions   string
	fileNames    string
	interpreters string
	data         bool // a data or prose format, in which a NUL means that the file is binary
	syntax       Syntax
}

// String returns the language's id on the wire, or "" for None.
func (id ID) String() string { return id.row().id }

// Parsed reports whether rts finds definitions in the language.
func (id ID) Parsed() bool { return None < id && id < firstUnparsed }

// Syntax returns the language's lexical traits. The caller must not change them.
func (id ID) Syntax() *Syntax { return &id.row().syntax }

// Aliases returns the other names that Lookup accepts for the language.
func (id ID) Aliases() []string { return strings.Fields(id.row().aliases) }

// Extensions returns the language's file name extensions, without their dots.
func (id ID) Extensions() []string { return strings.Fields(id.row().extensions) }

// Family returns one ID for all languages whose files use each other's definitions directly.
func (id ID) Family() ID {
	switch id {
	case CPP:
		return C
	case TypeScript:
		return JavaScript
	case Kotlin, Scala:
		return Java
	}
	return id
}

func (id ID) row() *language {
	if int(id) >= len(languages) {
		id = None
	}
	return &languages[id]
}

// All returns every language, the parsed ones first.
func All() []ID {
	all := make([]ID, len(languages)-1)
	for i := range all {
		all[i] = ID(i + 1)
	}
	return all
}

// Lookup finds a language by its id or an alias, in any letter case.
func Lookup(name string) (ID, bool) {
	name = strings.ToLower(name)
	for _, id := range All() {
		if id.String() == name || slices.Contains(id.Aliases(), name) {
			return id, true
		}
	}
	return None, false
}
