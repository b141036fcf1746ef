package setup

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFormat is JSON, with comments and trailing commas allowed.
type jsonFormat struct {
	servers string // the member that lists the servers
	typed   bool   // whether an entry names its transport
}

func (f jsonFormat) register(text []byte, command, eol string) (_ []byte, err error) {
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}" + eol)
	}
	if f.typed {
		if text, err = setJSON(text, []string{f.servers, serverName, "type"}, "stdio", eol); err != nil {
			return nil, err
		}
	}
	return setJSON(text, []string{f.servers, serverName, "command"}, command, eol)
}

// setJSON sets the string at path, adding the objects on the way that are missing.
func setJSON(text []byte, path []string, value, eol string) ([]byte, error) {
	root, err := hujson.Parse(text)
	if err != nil {
		return nil, err
	}
	at, name := &root, "the file's content"
	for depth, key := range path {
		object, ok := at.Value.(*hujson.Object)
		if !ok {
			return nil, fmt.Errorf("%s is not an object", name)
		}
		next := member(object, key)
		if next == nil {
			unit := indentUnit(root.Value.(*hujson.Object))
			return addMember(text, at, depth, unit, nest(path[depth:], value, unit), eol), nil
		}
		at, name = next, fmt.Sprintf("%q", key)
	}
	if old, ok := at.Value.(hujson.Literal); ok && old.String() == value {
		return text, nil
	}
	return splice(text, at.StartOffset, at.EndOffset, string(hujson.String(value))), nil
}

// member returns the value of key. Of duplicates the last counts, as in JavaScript.
func member(object *hujson.Object, key string) (value *hujson.Value) {
	for i, m := range object.Members {
		if m.Name.Value.(hujson.Literal).String() == key {
			value = &object.Members[i].Value
		}
	}
	return value
}

// indentUnit returns one level of the file's indentation.
func indentUnit(root *hujson.Object) string {
	if len(root.Members) > 0 {
		before := root.Members[0].Name.BeforeExtra
		if i := bytes.LastIndexByte(before, '\n'); i >= 0 && len(bytes.TrimSpace(before[i:])) == 0 {
			return string(before[i+1:])
		}
	}
	return "  "
}

// nest returns the lines of a member that holds value at path.
func nest(path []string, value, unit string) []string {
	name := string(hujson.String(path[0])) + ": "
	if len(path) == 1 {
		return []string{name + string(hujson.String(value))}
	}
	lines := []string{name + "{"}
	for _, line := range nest(path[1:], value, unit) {
		lines = append(lines, unit+line)
	}
	return append(lines, "}")
}

// addMember appends lines to the object at, which lies depth levels down, after
// any comment that ends it.
func addMember(text []byte, at *hujson.Value, depth int, unit string, lines []string, eol string) []byte {
	outer := eol + strings.Repeat(unit, depth)
	added := outer + unit + strings.Join(lines, outer+unit)
	brace := at.EndOffset - 1
	end := len(bytes.TrimRight(text[:brace], " \t\r\n"))
	closing := string(text[end:brace])
	if !strings.Contains(closing, "\n") {
		closing = outer
	}
	text = splice(text, end, brace, added+closing)

	members := at.Value.(*hujson.Object).Members
	if len(members) == 0 {
		return text
	}
	last := members[len(members)-1].Value
	if hasComma := last.AfterExtra != nil; hasComma {
		return text
	}
	return splice(text, last.EndOffset, last.EndOffset, ",")
}
