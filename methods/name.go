package methods

import (
	"path"
	"slices"
	"strings"

	"rts/internal/lang"
	"rts/internal/symtab"
	"rts/workspace"
)

// A Name is one way to read a name that a client gave: what a definition is
// called, and the owners, packages or directories that lead to it.
type Name struct {
	Own        string
	Qualifiers []string
	// Equal compares a qualifier with a real name. If nil, they must be the same.
	Equal func(qualifier, name string) bool
}

// maxReadings bounds the separators that an unqualified name is taken to hold.
const maxReadings = 4

// Readings returns the ways to read text, the shortest Own first. There are
// several because a separator may be part of a name, as in a heading, in the
// shell's log::warn or in JavaScript's #count. The last is text itself.
func Readings(text string) (names []Name) {
	for i := len(text) - 1; i > 0 && len(names) < maxReadings; i-- {
		if strings.IndexByte(`.:#\`, text[i-1]) >= 0 && text[i] != ':' || strings.HasSuffix(text[:i], "->") {
			qualifiers := SplitPath(strings.NewReplacer("(*", "", ")", "", "->", ".").Replace(text[:i]))
			if len(qualifiers) > 0 && qualifiers[0] == "crate" {
				qualifiers = qualifiers[1:]
			}
			names = append(names, Name{Own: text[i:], Qualifiers: qualifiers})
		}
	}
	return append(names, Name{Own: text})
}

// SplitPath returns the parts of a qualified name, module path or file path.
func SplitPath(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '.' || r == ':' || r == '#' || r == '/' || r == '\\' })
}

// Owners returns the names that qualify a symbol within its file, outermost first.
func Owners(s symtab.Symbol) []string {
	if _, nested := s.Parent(); !nested && s.Owner() == "" {
		return nil
	}
	return SplitPath(strings.TrimSuffix(s.QualifiedName(), s.Name()))
}

// Qualifies reports whether the qualifiers lead to a symbol of f. They must end
// with its owners, as far as there are both; any before those name its module.
func (n Name) Qualifies(f workspace.Parsed, s symtab.Symbol) bool {
	if len(n.Qualifiers) == 0 {
		return true
	}
	owners := Owners(s)
	if !n.endAlike(n.Qualifiers, owners) {
		return false
	}
	return len(n.Qualifiers) <= len(owners) || n.namesModule(n.Qualifiers[:len(n.Qualifiers)-len(owners)], f)
}

// endAlike reports whether the shorter of two lists ends the longer.
func (n Name) endAlike(qualifiers, names []string) bool {
	count := min(len(qualifiers), len(names))
	qualifiers, names = qualifiers[len(qualifiers)-count:], names[len(names)-count:]
	if n.Equal == nil {
		return slices.Equal(qualifiers, names)
	}
	return slices.EqualFunc(qualifiers, names, n.Equal)
}

// namesModule reports whether qualifiers name a file's package, directory or the
// file itself. They may start above the root, as an import path does.
func (n Name) namesModule(qualifiers []string, f workspace.Parsed) bool {
	names := func(parts []string) bool { return len(parts) > 0 && n.endAlike(qualifiers, parts) }
	pkg, _ := f.Facts.Header()
	dirs := SplitPath(path.Dir(f.Path))
	if f.Facts.Language() == lang.Go {
		// The package's name stands in for its directory's, and an external test is another package.
		return names(append(slices.Clone(dirs[:max(len(dirs), 1)-1]), pkg)) || !strings.HasSuffix(pkg, "_test") && names(dirs)
	}
	module := ModulePath(f.Path)
	return names(SplitPath(pkg)) || names(dirs) || names(module) || len(module) > 1 && names(module[:len(module)-1])
}

// ModulePath returns the parts of the name by which a file is imported where
// files are modules: its path, less the extension and the parts that only mark
// a source directory or a directory's own module.
func ModulePath(file string) []string {
	parts := SplitPath(strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), ".d"))
	if n := len(parts); n > 0 {
		switch path.Base(file) {
		case "__init__.py", "__init__.pyi", "mod.rs", "lib.rs", "main.rs", "init.lua":
			parts = parts[:n-1]
		default:
			if parts[n-1] == "index" && lang.ByPath(file).Family() == lang.JavaScript {
				parts = parts[:n-1]
			}
		}
	}
	if strings.HasSuffix(file, ".rs") {
		for i := range parts {
			parts[i] = strings.ReplaceAll(parts[i], "-", "_")
		}
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "src" })
}

// Definitions returns the symbols of f that any of the readings names.
func Definitions(f workspace.Parsed, readings []Name) (symbols []symtab.Symbol) {
	for _, name := range readings {
		for s := range f.Facts.Named(name.Own) {
			if name.Qualifies(f, s) {
				symbols = append(symbols, s)
			}
		}
	}
	return symbols
}
