package resolve

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rts/internal/facts"
	"rts/internal/lang"
	"rts/internal/lexical"
	"rts/methods"
)

// A place is something that has members, as one file spells it: a module, a namespace or type in it, or a value of that type.
type place struct {
	from     *module
	imported bool     // it is reached through path; otherwise it is whatever from can see
	path     []string // of the module
	goPath   string   // the same, as a Go import
	owners   []string // within the module
	value    bool
}

func (p place) member(name string) place {
	p.owners, p.value = append(slices.Clip(p.owners), name), false
	return p
}

// rustLowerCaseType matches the types that are not capitalised: the primitive ones, and those named as in C.
var rustLowerCaseType = regexp.MustCompile(`^([iuf](\d+|size)|bool|char|str|c_\w+|\w+_t)$`)

// isRustModule reports whether a place is a module, by Rust's convention for names.
func (p place) isRustModule() bool {
	name := last(p.owners)
	return p.from.language == lang.Rust && !p.value && !strings.ContainsFunc(name, unicode.IsUpper) && !rustLowerCaseType.MatchString(name)
}

// byOwner holds definitions of one name by their innermost owner, or "" if they have none.
type byOwner = map[string][]*definition

// within returns those of the definitions that are members of a place.
func (f *File) within(p place, definitions byOwner) (found []*definition) {
	if p.from.language == lang.Go {
		for _, d := range definitions[last(p.owners)] {
			if len(d.owners) == len(p.owners) && (!p.imported && d.samePackage(p.from) ||
				p.imported && !strings.HasSuffix(d.pkg, "_test") && d.pkg != "main" && f.goImports(p.goPath, d.dir)) {
				found = append(found, d)
			}
		}
		return found
	}
	name := methods.Name{Qualifiers: slices.Concat(p.path, p.owners)}
	candidates := definitions[""]
	if len(name.Qualifiers) > 0 {
		candidates = slices.Concat(candidates, definitions[last(name.Qualifiers)])
	}
	for _, d := range candidates {
		if (!p.value || len(d.owners) > 0) && name.Qualifies(d.Parsed, d.Symbol) {
			found = append(found, d)
		}
	}
	if p.imported {
		return narrow(found, func(d *definition) bool {
			full := append(methods.ModulePath(d.Path), d.owners...)
			return len(full) >= len(name.Qualifiers) && slices.Equal(full[len(full)-len(name.Qualifiers):], name.Qualifiers)
		})
	}
	found = narrow(found, func(d *definition) bool { return d.pkg == p.from.pkg })
	if p.from.language.Family() == lang.C { // a member is declared in one file and defined in another
		return found
	}
	return narrow(found, func(d *definition) bool { return d.Path == p.from.Path })
}

// narrow returns the definitions that are near, or all if none is.
func narrow(definitions []*definition, near func(*definition) bool) []*definition {
	if len(definitions) < 2 || !slices.ContainsFunc(definitions, near) {
		return definitions
	}
	return slices.DeleteFunc(definitions, func(d *definition) bool { return !near(d) })
}

// visible returns the definitions that a bare name means in the innermost of the scopes that has any.
// Beyond the members of enclosing types it looks only at m itself, and in Go at its package.
func (f *File) visible(m *module, scope []string, definitions byOwner) (found []*definition) {
	implicitSelf := m.language.Syntax().ImplicitSelf
	for depth := len(scope); depth >= 0 && found == nil; depth-- {
		for _, d := range definitions[last(scope[:depth])] {
			here := d.Path == m.Path || d.samePackage(m) && (m.language == lang.Go || depth > 0 && implicitSelf)
			if here && slices.Equal(d.owners, scope[:depth]) && (!d.isMember() || implicitSelf || depth == len(scope) && d.language != lang.Rust) {
				found = append(found, d)
			}
		}
	}
	return found
}

// maxHops bounds how many declarations are followed to find a type.
const maxHops = 4

// evaluate returns the place that an expression stands for, within the given scopes of a module.
func (f *File) evaluate(m *module, scope []string, e lexical.Expression, hops int) (p place, ok bool) {
	if len(e) == 0 || e[0].Kind == lexical.Super || hops > maxHops {
		return p, false
	}
	if p, ok = f.root(m, scope, e[0], hops); !ok {
		return p, false
	}
	for _, step := range e[1:] {
		if p, ok = f.follow(p, step, f.within(p, f.lookup(p.from, step.Name)), hops); !ok {
			break
		}
	}
	return p, ok
}

// root evaluates the first step of an expression.
func (f *File) root(m *module, scope []string, step lexical.Step, hops int) (place, bool) {
	here := place{from: m}
	if step.Kind == lexical.Self {
		here.owners, here.value = f.enclosingType(m, scope), true
		return here, len(here.owners) > 0
	}
	definitions := f.lookup(m, step.Name)
	if found := f.visible(m, scope, definitions); len(found) > 0 {
		here.owners = found[0].owners
		return f.follow(here, step, found, hops)
	}
	imported, ok := m.importOf(step.Name)
	switch {
	case m.language == lang.Rust && (step.Name == "crate" || step.Name == "super"):
		return m.moduleOf(facts.Import{Path: step.Name}), true
	case !ok && m.language == lang.Go && step.Kind != lexical.Instance:
		return here, false // a variable or function from another file of the package
	case !ok:
		return f.follow(here, step, f.within(here, definitions), hops)
	case imported.Name == "":
		if m.language == lang.Python && imported.Alias == "" {
			imported.Path = step.Name // import a.b binds a
		}
		return m.moduleOf(imported), step.Kind == lexical.Named
	case imported.Name != "default" && imported.Name != step.Name:
		step.Name = imported.Name
		definitions = f.lookup(m, step.Name)
	}
	p := m.moduleOf(imported)
	return f.follow(p, step, f.within(p, definitions), hops)
}

// enclosingType returns the scopes up to the innermost that is a type, leaving out the functions within it.
func (f *File) enclosingType(m *module, scope []string) []string {
	for depth := len(scope); depth > 0; depth-- {
		for s := range m.Facts.Named(scope[depth-1]) {
			if s.Kind().IsType() && len(methods.Owners(s)) == depth-1 {
				return scope[:depth]
			}
			if (s.Kind() == facts.Method || s.Owner() != "") && slices.Equal(methods.Owners(s), scope[:depth-1]) {
				return scope[:depth-1]
			}
		}
	}
	return nil
}

// follow takes one step from a place. The definitions are those of the step's name there, as far as they are known.
func (f *File) follow(p place, step lexical.Step, definitions []*definition, hops int) (place, bool) {
	next := p.member(step.Name)
	if step.Kind == lexical.Instance {
		next.value = true
		return next, true
	}
	if len(definitions) == 0 {
		return guess(p, step)
	}
	d := definitions[0]
	switch kind := d.Kind(); {
	case kind.IsType() || kind == facts.Module:
		next.value = step.Kind == lexical.Called
		return next, true
	case d.language == lang.Lua && step.Kind == lexical.Named: // a table
		return next, true
	case kind.Callable() != (step.Kind == lexical.Called) && d.language != lang.Python, len(definitions) > 2:
		return p, false
	}
	declared := f.headOf(d).Declared(d.Kind().Callable())
	result, ok := f.evaluate(d.module, append(slices.Clip(d.owners), d.Name()), declared, hops+1)
	return result, ok && (result.value || result.imported)
}

// guess takes a step to a name whose definition is not at hand, by the conventions for naming types and constructors.
func guess(p place, step lexical.Step) (place, bool) {
	next, language := p.member(step.Name), p.from.language
	typeName := isCapitalised(step.Name) && strings.ToUpper(step.Name) != step.Name
	switch {
	case p.value, language == lang.Go:
		return p, false
	case step.Name == "new" && isCapitalised(last(p.owners)):
		p.value = true
		return p, true
	case step.Kind == lexical.Named: // where namespaces have a selector of their own, a wrong guess does no harm
		return next, typeName || p.imported || language == lang.CPP || language == lang.Rust
	}
	next.value = true
	return next, typeName && language != lang.CSharp && language.Family() != lang.C // these capitalise functions too
}

func isCapitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

func (f *File) headOf(d *definition) *lexical.Head {
	if d.module == f.module {
		return lexical.NewHead(d.Symbol, d.Signature().In(f.text))
	}
	return lexical.NewHead(d.Symbol, f.signature(d))
}

// lookup returns a name's definitions in the files at hand: m, and those that define what is wanted. The type that a
// wanted member belongs to is most often declared there, with its fields and constructors.
func (f *File) lookup(m *module, name string) byOwner {
	const most = 16
	found := make(byOwner)
	for i, home := range append([]*module{m}, f.family.homes...) {
		if i > 0 && home.Path == m.Path {
			continue
		}
		count := 0
		for s := range home.Facts.Named(name) {
			if count++; count > most {
				break
			}
			d := &definition{Symbol: s, module: home, owners: methods.Owners(s)}
			found[last(d.owners)] = append(found[last(d.owners)], d)
		}
	}
	return found
}
