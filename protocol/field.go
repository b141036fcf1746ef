package protocol

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"
	"sync"
)

// A Field is one member of params or a result, as its struct tags describe it.
// A params member is a string, an int, a bool or a list of strings.
type Field struct {
	Name     string // tag `json`
	Doc      string // tag `doc`
	Type     reflect.Type
	Optional bool // `omitempty` in the json tag; otherwise params must have it, and results always do
	Expert   bool // tag `mcp:"-"`: left out of the MCP schema
	Private  bool // tag `log:"-"`: left out of the audit log

	// Min and Max (tag `range:"1,256"`) bound an int, or the length in bytes
	// of a string or of each string in a list. Max is 0 if there is no bound.
	Min, Max int
	Code     Code     // tag `code`: the error past those bounds; InvalidParams by default
	Enum     []string // tag `enum`: the strings allowed

	index []int
}

// JSONType returns the JSON Schema type of f: "string", "integer", "boolean",
// "array" or "object".
func (f *Field) JSONType() string {
	switch f.Type.Kind() {
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Slice, reflect.Array:
		return "array"
	case reflect.Struct, reflect.Map, reflect.Pointer:
		return "object"
	default:
		return "integer"
	}
}

// Fields lists the members of a struct type, those of embedded structs in place.
func Fields(t reflect.Type) []Field {
	var fields []Field
	for _, sf := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(sf.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		f := Field{
			Name:     name,
			Doc:      sf.Tag.Get("doc"),
			Type:     sf.Type,
			Optional: options == "omitempty",
			Expert:   sf.Tag.Get("mcp") == "-",
			Private:  sf.Tag.Get("log") == "-",
			Code:     cmp.Or(Code(sf.Tag.Get("code")), InvalidParams),
			index:    sf.Index,
		}
		if low, high, ok := strings.Cut(sf.Tag.Get("range"), ","); ok {
			f.Min, _ = strconv.Atoi(low)
			f.Max, _ = strconv.Atoi(high)
		}
		if enum := sf.Tag.Get("enum"); enum != "" {
			f.Enum = strings.Split(enum, ",")
		}
		fields = append(fields, f)
	}
	return fields
}

// lazyFields keeps the reading of tags out of process start.
func lazyFields(t reflect.Type) func() []Field {
	return sync.OnceValue(func() []Field { return Fields(t) })
}
