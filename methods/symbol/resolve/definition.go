package resolve

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"rts/internal/facts"
	"rts/internal/lang"
	"rts/internal/lexical"
	"rts/internal/symtab"
	"rts/methods"
)

// A definition is a symbol in a module.
type definition struct {
	symtab.Symbol
	*module
	owners  []string
	wanted  bool
	private func() bool // other files cannot name it
}

func (r *Resolver) newDefinition(m *module, s symtab.Symbol) *definition {
	d := &definition{Symbol: s, module: m, owners: methods.Owners(s)}
	d.private = sync.OnceValue(func() bool {
		inHeader := strings.HasPrefix(strings.ToLower(path.Ext(m.Path)), ".h")
		switch {
		case m.language == lang.Lua:
			return bytes.HasPrefix(r.signature(d), []byte("local "))
		case m.language.Family() != lang.C || inHeader:
			return false
		}
		return s.Kind() != facts.Function && s.Kind() != facts.Variable || slices.Contains(strings.Fields(string(r.signature(d))), "static")
	})
	return d
}

// signature returns the head of a definition, or nil if its file has changed.
func (r *Resolver) signature(d *definition) []byte {
	const longest = 2048
	reader := r.snapshot.NewReader()
	defer reader.Close()
	span := d.Signature()
	return bytes.Clone(reader.Range(d.Parsed, int(span.Start), int(min(max(span.Start, span.End), span.Start+longest))))
}

// isMember reports whether the definition is reached through a value or a type, and not through a module.
func (d *definition) isMember() bool {
	switch d.Kind() {
	case facts.Method, facts.Field:
		return true
	case facts.Macro:
		return false
	case facts.EnumMember:
		return d.language.Family() != lang.C && len(d.owners) > 0
	}
	parent, nested := d.Parent()
	return d.Owner() != "" || nested && parent.Kind().IsType() && d.language != lang.C
}

// isGlobal reports whether nothing but namespaces stands around the definition.
func (d *definition) isGlobal() bool {
	parent, nested := d.Parent()
	return !d.isMember() && (!nested || !parent.Kind().Callable() || d.Kind() == facts.Macro)
}

// inSubclass reports whether a member's class may extend or implement another type.
func (r *Resolver) inSubclass(d *definition) bool {
	if !d.isMember() || d.language == lang.Go || d.language == lang.C || d.language == lang.Rust {
		return false
	}
	class, ok := d.Parent()
	if !ok || !class.Kind().IsType() {
		return d.language != lang.CPP // its head is elsewhere; in C++, with the member's declaration
	}
	head := r.signature(&definition{Symbol: class, module: d.module})
	_, rest, _ := bytes.Cut(head, []byte(class.Name()))
	return bytes.ContainsFunc(rest, unicode.IsLetter)
}

// wantedArities reads the signatures of the wanted definitions, if they are few and all functions.
func (r *Resolver) wantedArities(f *family) (arities []lexical.Arity) {
	const most = 8
	wanted := slices.DeleteFunc(slices.Clone(f.all), func(d *definition) bool { return !d.wanted })
	if len(wanted) > most || slices.ContainsFunc(wanted, func(d *definition) bool { return !d.Kind().Callable() }) {
		return nil
	}
	for _, d := range wanted {
		arities = append(arities, lexical.NewHead(d.Symbol, r.signature(d)).Arity())
	}
	return arities
}
