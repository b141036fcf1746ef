package resolve

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"rts/internal/facts"
	"rts/internal/lang"
	"rts/methods"
	"rts/workspace"
)

// A module is a file with what it says about its place among the others.
type module struct {
	workspace.Parsed
	language lang.ID
	dir, pkg string
	imports  []facts.Import
}

func newModule(file workspace.Parsed) *module {
	m := &module{Parsed: file, language: file.Facts.Language(), dir: path.Dir(file.Path)}
	m.pkg, m.imports = file.Facts.Header()
	return m
}

func (m *module) samePackage(other *module) bool {
	return m.pkg == other.pkg && (m.language != lang.Go || m.dir == other.dir)
}

func (m *module) hasWildcard() bool {
	return slices.ContainsFunc(m.imports, func(imported facts.Import) bool { return imported.Name == "*" })
}

// importOf returns the import that brings a word into scope.
func (m *module) importOf(word string) (facts.Import, bool) {
	for _, imported := range m.imports {
		if m.boundBy(imported) == word {
			return imported, true
		}
	}
	return facts.Import{}, false
}

// boundBy returns the word that an import brings into scope, or "".
func (m *module) boundBy(imported facts.Import) string {
	switch {
	case imported.Alias != "":
		return imported.Alias
	case imported.Name != "":
		return imported.Name
	case m.language == lang.Go:
		return goPackageName(imported.Path)
	case m.language == lang.Python:
		first, _, _ := strings.Cut(imported.Path, ".")
		return first
	case m.language == lang.Rust:
		return last(methods.SplitPath(imported.Path))
	}
	return ""
}

// goPackageName guesses a package's name from its import path, by the conventions for versions and repositories.
func goPackageName(importPath string) string {
	dir, name := path.Split(importPath)
	if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" && dir != "" && name != "v1" {
		name = path.Base(dir)
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), ".")
	return strings.TrimSuffix(name, "-go")
}

// moduleOf returns the place that an import takes its names from.
func (m *module) moduleOf(imported facts.Import) place {
	p := place{from: m, imported: true, path: methods.SplitPath(imported.Path)}
	switch written := imported.Path; {
	case m.language == lang.Go:
		p.goPath = written
	case m.language == lang.Python && strings.HasPrefix(written, "."):
		up := len(written) - len(strings.TrimLeft(written, ".")) - 1
		p.path = append(methods.ModulePath(path.Join(m.dir, strings.Repeat("../", up), "__init__.py")), p.path...)
	case m.language.Family() == lang.JavaScript:
		if strings.HasPrefix(written, ".") {
			written = path.Join(m.dir, written)
		}
		if lang.ByPath(written).Family() != lang.JavaScript {
			written += ".js"
		}
		p.path = methods.ModulePath(strings.TrimLeft(written, "@~/")) // less a bundler's name for the source root
	case m.language == lang.Rust:
		p.path = m.rustPath(p.path)
	}
	return p
}

// rustPath replaces the words with which a path says where it starts.
func (m *module) rustPath(parts []string) []string {
	if len(parts) > 0 && parts[0] == "crate" {
		root, _, _ := strings.Cut("/"+m.Path, "/src/")
		if root == "/"+m.Path {
			return parts[1:]
		}
		return append(methods.ModulePath(root+"/lib.rs"), parts[1:]...)
	}
	if len(parts) == 0 || parts[0] != "self" && parts[0] != "super" {
		return parts
	}
	here := methods.ModulePath(m.Path)
	for ; len(parts) > 0 && (parts[0] == "self" || parts[0] == "super"); parts = parts[1:] {
		if parts[0] == "super" && len(here) > 0 {
			here = here[:len(here)-1]
		}
	}
	return append(here, parts...)
}

// goImports reports whether an import path names the Go package in a directory.
func (r *Resolver) goImports(importPath, dir string) bool {
	if _, vendored, ok := strings.Cut("/"+dir, "/vendor/"); ok {
		return importPath == vendored
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if known := r.goImportPath(dir); known != "" {
		return importPath == known || "std/"+importPath == known
	}
	return strings.HasSuffix("/"+importPath, "/"+dir) || strings.HasSuffix(dir, "/"+importPath) || dir == "." && strings.Contains(importPath, ".")
}

// goImportPath returns a directory's import path by the nearest go.mod above it, or "".
func (r *Resolver) goImportPath(dir string) string {
	importPath, ok := r.goModules[dir]
	if ok {
		return importPath
	}
	if file, ok := r.snapshot.Lookup(path.Join(dir, "go.mod")); ok {
		reader := r.snapshot.NewReader()
		defer reader.Close()
		text, _ := reader.Text(file)
		for line := range bytes.Lines(text) {
			if fields := strings.Fields(string(line)); len(fields) > 1 && fields[0] == "module" {
				importPath = strings.Trim(fields[1], `"`)
				break
			}
		}
	} else if dir != "." {
		if above := r.goImportPath(path.Dir(dir)); above != "" {
			importPath = above + "/" + path.Base(dir)
		}
	}
	r.goModules[dir] = importPath
	return importPath
}
