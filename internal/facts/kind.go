package facts

import "slices"

// Kind is the sort of thing that a definition names. The zero value is no kind.
type Kind uint8

// The kinds of definition.
const (
	Function Kind = iota + 1
	Method
	Class
	Struct
	Interface
	Enum
	EnumMember
	Type
	Field
	Constant
	Variable
	Module
	Macro
	Heading
)

var kindNames = [...]string{
	Function: "function", Method: "method", Class: "class", Struct: "struct", Interface: "interface",
	Enum: "enum", EnumMember: "enum_member", Type: "type", Field: "field", Constant: "constant",
	Variable: "variable", Module: "module", Macro: "macro", Heading: "heading",
}

// String returns the kind's name on the wire.
func (k Kind) String() string {
	if int(k) >= len(kindNames) {
		return ""
	}
	return kindNames[k]
}

// ParseKind is the inverse of Kind.String.
func ParseKind(name string) (Kind, bool) {
	i := slices.Index(kindNames[:], name)
	return Kind(max(i, 0)), i > 0
}

// Callable reports whether the kind is a function or a method.
func (k Kind) Callable() bool { return k == Function || k == Method }

// IsType reports whether the kind names a type.
func (k Kind) IsType() bool {
	return k == Class || k == Struct || k == Interface || k == Enum || k == Type
}
