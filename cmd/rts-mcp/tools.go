package main

import (
	"context"

	"rts/protocol"
)

// The instructions, descriptions and schemas are in a model's context on every
// turn. A test holds them to 7 KB together.
const instructions = `Indexed search of this workspace. Prefer these tools to shell grep, find and reading whole files: they answer in milliseconds, see every edit at once, and name the definition around each hit. Paths are relative to the workspace root. Ignored files and secrets are not searched.`

// A tool is a row of the method table, as an agent sees it.
type tool struct {
	spec        *protocol.Spec
	description string
	run         func(ctx context.Context, c *call, arguments []byte) (reply, error)
}

func tools() []tool {
	return []tool{
		newTool(protocol.Grep, grep,
			"Search file contents: for strings, messages, config keys and code shapes. Literal unless regex is set. Hits name their enclosing definition; an identifier's own definition comes first."),
		newTool(protocol.FindSymbol, forEachName(findSymbol, func(p *protocol.FindSymbolParams) (*string, string) { return &p.Name, p.Cursor }),
			"Where is X defined? Prefer this to grep for functions, types and fields. Gives signature and doc, and the body of a single short hit. Give one of name, pattern, query."),
		newTool(protocol.FindReferences, forEachName(findReferences, func(p *protocol.FindReferencesParams) (*string, string) { return &p.Name, p.Cursor }),
			"Who uses or calls X, and what breaks if it changes (depth 2 to 4)? Prefer this to grep: skips comments, strings and namesakes. Qualify the name if you can. Tests and imports show their text only if paths is given."),
		newTool(protocol.Read, forEachName(read, func(p *protocol.ReadParams) (*string, string) { return &p.Name, "" }),
			"Read a definition by name or by file and line, or a range of lines. Prefer this to reading a whole file; needs no search first."),
		newTool(protocol.Outline, outline,
			"Get your bearings: a file's definitions with their lines, or a map of a directory's most used files and names."),
		newTool(protocol.FindFiles, findFiles,
			"Find files by fuzzy path or by glob."),
	}
}

func newTool[P, R any](method protocol.Method[P, R], answer answerer[P], description string) tool {
	return tool{method.Spec, description, func(ctx context.Context, c *call, arguments []byte) (reply, error) {
		params, err := method.DecodeLoose(arguments)
		if err != nil {
			return reply{}, err
		}
		return answer(ctx, c, params)
	}}
}

// A schema is the flat subset of JSON Schema that every host accepts.
type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
}

func schemaOf(spec *protocol.Spec) schema {
	object := schema{Type: "object", Properties: map[string]schema{}}
	for _, f := range spec.Params() {
		if f.Expert {
			continue
		}
		property := schema{Type: f.JSONType(), Description: f.Doc, Enum: f.Enum}
		if property.Type == "array" {
			property.Items, property.Enum = &schema{Type: "string", Enum: f.Enum}, nil
		}
		switch f.Name { // these mean more, or less, than on the socket
		case "name":
			property.Description = "Exact name, plain or qualified with ., :: or #. Several as a|b."
		case "limit":
			property.Description = "Most results; by default what fits a reply."
		case "cursor":
			property.Description = "From a cut reply, to go on."
		}
		object.Properties[f.Name] = property
		if !f.Optional {
			object.Required = append(object.Required, f.Name)
		}
	}
	return object
}
