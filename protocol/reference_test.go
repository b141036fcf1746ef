package protocol_test

import (
	"cmp"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"rts/internal/rtstest"
	"rts/protocol"
)

const referencePath = "../docs/protocol-v0.md"

// checkReference fails if refresh would change the page. With -update it does.
func checkReference(t *testing.T, refresh func(page string) string) {
	t.Helper()
	page := readReference(t)
	fresh := refresh(page)
	if rtstest.Updating() {
		if err := os.WriteFile(referencePath, []byte(fresh), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if fresh != page {
		t.Errorf("run `go test ./protocol -run Reference -update`:\n%s", diff.Diff(referencePath, []byte(page), "fresh", []byte(fresh)))
	}
}

func readReference(t *testing.T) string {
	page, err := os.ReadFile(referencePath)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestReferenceTablesAreCurrent(t *testing.T) {
	parts := generate()
	marked := regexp.MustCompile(`(?s)<!-- generated: (.*?) -->\n.*?<!-- end -->`)
	checkReference(t, func(page string) string {
		return marked.ReplaceAllStringFunc(page, func(old string) string {
			name := marked.FindStringSubmatch(old)[1]
			text, ok := parts[name]
			if !ok {
				t.Errorf("nothing generates %q", name)
			}
			delete(parts, name)
			return fmt.Sprintf("<!-- generated: %s -->\n%s\n<!-- end -->", name, strings.TrimSpace(text))
		})
	})
	for name := range parts {
		t.Errorf("%s needs a section with <!-- generated: %s -->", referencePath, name)
	}
}

// generate returns the generated parts of the page by name.
func generate() map[string]string {
	var r reference
	searchParams := slices.Concat(protocol.Fields(reflect.TypeFor[protocol.Scope]()), protocol.Fields(reflect.TypeFor[protocol.Page]()))
	searchResults := protocol.Fields(reflect.TypeFor[protocol.Paging]())
	parts := map[string]string{
		"search params":  r.params(searchParams),
		"search results": r.members("Result", searchResults),
		"limits":         limits(),
		"methods":        header("Method", "MCP tool", "`rts` command"),
		"errors":         header("`data.code`", "`code`", "Meaning"),
	}
	for _, spec := range protocol.Methods() {
		anchor := strings.ToLower(strings.ReplaceAll(spec.Name, ".", ""))
		parts["methods"] += row(fmt.Sprintf("[`%s`](#%s)", spec.Name, anchor), code(spec.Tool), code(spec.Command))

		text := spec.Doc
		params, scoped := without(spec.Params(), searchParams)
		result, paged := without(spec.Result(), searchResults)
		if scoped {
			text += " It takes the [scope and paging](#scope-and-paging) params too."
		} else if paged {
			text += " Its result may [say what it leaves out](#scope-and-paging)."
		}
		text += "\n\n" + r.params(params)
		if spec != protocol.Mount.Spec { // whose result is the next method's
			text += r.members("Result", result)
		}
		parts[spec.Name] = text
	}
	for i := 0; i < len(r.types); i++ { // describing a type may add more
		parts["types"] += "### " + r.types[i].Name() + "\n\n" + r.members("Member", protocol.Fields(r.types[i]))
	}
	for _, info := range protocol.Codes() {
		parts["errors"] += row(code(string(info.Code)), fmt.Sprint(info.Number), info.Doc)
	}
	return parts
}

// without removes shared from fields, if they are all there.
func without(fields, shared []protocol.Field) (own []protocol.Field, found bool) {
	own = slices.DeleteFunc(slices.Clone(fields), func(f protocol.Field) bool {
		return slices.ContainsFunc(shared, func(s protocol.Field) bool { return s.Name == f.Name })
	})
	if len(own)+len(shared) != len(fields) {
		return fields, false
	}
	return own, true
}

// A reference collects the struct types that its tables link to.
type reference struct{ types []reflect.Type }

func (r *reference) params(fields []protocol.Field) string {
	if len(fields) == 0 {
		return ""
	}
	table := header("Param", "Type", "Bounds", "Meaning")
	for _, f := range fields {
		kind, bounds := r.typeName(f.Type), values(f)
		if !f.Optional {
			kind += ", required"
		}
		if bounds == "" && f.Max > 0 {
			unit := map[string]string{"string": " bytes", "array": " bytes each"}[f.JSONType()]
			bounds = fmt.Sprintf("%d to %d%s", f.Min, f.Max, unit)
		}
		if f.Code != protocol.InvalidParams {
			bounds += ", or " + code(string(f.Code))
		}
		table += row(code(f.Name), kind, bounds, plain(f.Doc))
	}
	return table + "\n"
}

func (r *reference) members(title string, fields []protocol.Field) string {
	if len(fields) == 0 {
		return "The result is `{}`.\n"
	}
	table := header(title, "Type", "Meaning")
	for _, f := range fields {
		kind := cmp.Or(values(f), r.typeName(f.Type))
		if f.Optional {
			kind += ", optional"
		}
		table += row(code(f.Name), kind, plain(f.Doc))
	}
	return table + "\n"
}

func (r *reference) typeName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return r.typeName(t.Elem())
	case reflect.Slice:
		return "list of " + r.typeName(t.Elem())
	case reflect.Array:
		return fmt.Sprintf("%d %ss", t.Len(), r.typeName(t.Elem()))
	case reflect.Map:
		return "name → " + r.typeName(t.Elem())
	case reflect.Struct:
		if !slices.Contains(r.types, t) {
			r.types = append(r.types, t)
		}
		return fmt.Sprintf("[%s](#%s)", t.Name(), strings.ToLower(t.Name()))
	}
	return (&protocol.Field{Type: t}).JSONType()
}

func limits() string {
	return header("Limit", "Value", "Past it") +
		row("Message, either way", fmt.Sprint(protocol.MaxMessage>>20, " MiB"), "a request is `MESSAGE_TOO_LARGE`, and the excess is not buffered; a page ends early") +
		row("Requests in flight on a connection", fmt.Sprint(protocol.MaxInFlight, "; `Daemon.Cancel` needs no slot"), "`BUSY`") +
		row("`id`", fmt.Sprint(protocol.MaxID, " bytes, as written"), "`INVALID_REQUEST`") +
		row("`cancel_id`", fmt.Sprintf("1 to %d bytes", protocol.MaxCancelID), "`INVALID_PARAMS`") +
		row("`deadline_ms`", fmt.Sprint("1 to ", protocol.MaxDeadline.Milliseconds(), "; `rts-mcp` sends `RTS_DEADLINE_MS`, 30000 by default, 0 for none"), "`INVALID_PARAMS`; on expiry `DEADLINE_EXCEEDED`") +
		row("Items in a list", fmt.Sprint(protocol.MaxListItems), "`INVALID_PARAMS`") +
		row("Compiled regex", fmt.Sprint(protocol.MaxRegexBytes>>20, " MiB, judged before compiling"), "`REGEX_TOO_COMPLEX`") +
		row("Structural search", fmt.Sprint(protocol.StructuralBudget.Seconds(), " s a request"), "what was found, with `next_cursor`; `STRUCTURAL_QUERY_TIMEOUT` if no file was finished") +
		row("Captures", fmt.Sprintf("%d a match, %d KiB each", protocol.MaxCaptures, protocol.MaxCaptureBytes>>10), "cut, and marked") +
		row("Buffers on a connection", fmt.Sprintf("%d, and %d MiB in all", protocol.MaxBuffers, protocol.MaxBufferBytes>>20), "`INVALID_PARAMS`")
}

func header(titles ...string) string {
	return row(titles...) + strings.Repeat("|---", len(titles)) + "|\n"
}

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func values(f protocol.Field) string { return code(strings.Join(f.Enum, "`, `")) }

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

// plain keeps Markdown from reading anything into a doc tag.
func plain(doc string) string {
	return strings.NewReplacer("|", `\|`, "*", `\*`, "$", `\$`, "<", `\<`).Replace(doc)
}
