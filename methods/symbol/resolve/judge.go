package resolve

import (
	"slices"

	"rts/internal/facts"
	"rts/internal/lang"
	"rts/internal/lexical"
	"rts/internal/symtab"
	"rts/methods"
)

// judge decides on a use outside any import statement.
func (f *File) judge(offset int, word string, site lexical.Site) verdict {
	switch alias := word != f.name.Own; {
	case !f.defined && len(f.name.Qualifiers) == 0:
		return byName // there is nothing to tell it from, and it may be the local variable that is meant
	case site.Local && (!site.Key || !f.family.field), alias && (site.Member || site.Key):
		return dropped
	case alias:
		imported, _ := f.importOf(word)
		return f.judgeIn(f.moduleOf(imported))
	}
	q := question{member: site.Member, key: site.Key, ofValue: site.OfValue}
	q.enclosing, _ = f.Facts.AtOffset(offset)
	remember := copy(q.receiver[:], site.Receiver) == len(site.Receiver)
	if f.language == lang.Go || f.language == lang.C { // nothing nests
		q.enclosing = symtab.Symbol{}
	}
	v, ok := f.verdicts[q]
	if ok && remember {
		return v
	}
	switch {
	case site.Member:
		v = f.judgeMember(scopeOf(q.enclosing), site)
	case site.Key && f.family.field:
		v = byName
	case site.Key && f.language != lang.Go: // in Go it may be a map's key
		v = dropped
	default:
		v = f.judgeBare(scopeOf(q.enclosing))
	}
	if remember {
		f.verdicts[q] = v
	}
	return v
}

// among is the verdict on a use that means one of some definitions.
func among(definitions []*definition) verdict {
	// A prototype says nothing that its definition does not.
	hasBody := slices.ContainsFunc(definitions, func(d *definition) bool { return !d.Declaration() })
	wanted, others := false, false
	for _, d := range definitions {
		wanted = wanted || d.wanted
		others = others || !d.wanted && (!hasBody || !d.Declaration())
	}
	switch {
	case !wanted:
		return dropped
	case others:
		return byName
	}
	return resolved
}

func (f *File) judgeImport(offset int, word string) verdict {
	for _, imported := range f.imports {
		if imported.Contains(uint32(offset)) && imported.Name == f.name.Own && word == f.name.Own {
			return f.judgeIn(f.moduleOf(imported))
		}
	}
	// It is an alias being declared, a part of a module's path, or a header's file name.
	if word != f.name.Own || f.language == lang.Go || f.language.Family() == lang.C || f.defined && !f.family.global {
		return dropped
	}
	return byName
}

// judgeIn decides on the name as a member of a module, namespace or type.
func (f *File) judgeIn(p place) verdict {
	found := f.within(p, f.family.byOwner)
	switch {
	case !f.defined && len(f.name.Qualifiers) == 0:
		return byName
	case len(found) > 0:
		v := among(found)
		if v == dropped && p.value && f.mayDispatch(found) {
			return byName
		}
		return v
	case !f.defined || len(f.family.homes) == 0:
		return f.judgeForeign(p)
	case p.value && !f.family.member:
		return dropped
	case len(p.owners) == 0 && (f.language == lang.Go || !f.family.global): // a Go package passes on no other's names
		return dropped
	case !f.family.global && !isCapitalised(f.name.Own) && p.isRustModule(): // it can export a variant again, but no method
		return dropped
	}
	return byName // it may be inherited, promoted or exported again
}

// judgeForeign decides on a name that the workspace does not define in this language, by how the place is spelt.
func (f *File) judgeForeign(p place) verdict {
	spelt := slices.Concat(p.path, p.owners)
	asked := f.name.Qualifiers
	count := min(len(asked), len(spelt))
	switch same := count > 0 && slices.Equal(asked[len(asked)-count:], spelt[len(spelt)-count:]); {
	case same && !f.defined:
		return resolved
	case same, len(asked) == 0 && (f.language != lang.Go || p.goPath == "C" || p.value), p.value && !f.defined:
		return byName
	}
	return dropped
}

// mayDispatch reports whether a call of one of these members could run a wanted one instead.
func (f *File) mayDispatch(members []*definition) bool {
	if !f.family.member {
		return false
	}
	abstract := slices.ContainsFunc(members, func(d *definition) bool {
		parent, ok := d.Parent()
		return ok && parent.Kind() == facts.Interface
	})
	return abstract || f.family.inherits()
}

func (f *File) judgeMember(scope []string, site lexical.Site) verdict {
	if len(site.Receiver) == 1 && site.Receiver[0].Kind == lexical.Super {
		return f.judgeSuper(scope, site.Receiver[0].Name)
	}
	// Only in a scripting language can a variable hold a module or a type.
	ofValue := site.OfValue && (!f.language.Syntax().FileIsModule || f.language == lang.Rust) && f.language != lang.Ruby
	unexported := f.language == lang.Go && !isCapitalised(f.name.Own)
	if p, ok := f.evaluate(f.module, scope, site.Receiver, 0); ok && (p.value || !ofValue) {
		v := f.judgeIn(p)
		if v == byName && unexported && f.family.member && f.judgeUnexported() == dropped {
			return dropped // neither promotion nor dispatch takes the name to another package
		}
		return v
	}
	ofValue = ofValue || f.language == lang.Go // which reaches a package only through an import
	switch {
	case !f.defined:
		return byName
	case ofValue && !f.family.member, len(f.family.homes) == 0 && len(f.name.Qualifiers) > 0:
		return dropped
	case unexported:
		return f.judgeUnexported()
	}
	return byName
}

// mayTake reports whether a Go call with so many arguments could be of a wanted definition, directly or through an interface.
func (f *File) mayTake(given lexical.Arity) bool {
	if !f.family.member {
		return true
	}
	arities := f.family.arities()
	return arities == nil || slices.ContainsFunc(arities, given.Overlaps)
}

// judgeUnexported decides on a Go member that only its own package can name.
func (f *File) judgeUnexported() verdict {
	var members []*definition
	for _, d := range f.family.all {
		if d.isMember() && d.samePackage(f.module) {
			members = append(members, d)
		}
	}
	return among(members)
}

// judgeBare decides on the name standing alone, by going outwards through the scopes around it.
func (f *File) judgeBare(scope []string) verdict {
	if found := f.visible(f.module, scope, f.family.byOwner); len(found) > 0 && (f.language == lang.Go || !onlyPrototypes(found)) {
		return among(found)
	}
	if imported, ok := f.importOf(f.name.Own); ok {
		if imported.Name != f.name.Own && imported.Name != "default" {
			if imported.Name == "" && !f.family.nonType && f.language != lang.Go {
				return byName // a module or a type
			}
			return dropped
		}
		return f.judgeIn(f.moduleOf(imported))
	}
	if found := f.reachable(); len(found) > 0 {
		return among(found)
	}
	syntax := f.language.Syntax()
	switch {
	case !f.defined && f.hasWildcard(), len(f.family.homes) == 0 && len(f.name.Qualifiers) == 0 && f.language != lang.Go:
		return byName
	case f.language == lang.Go, len(f.family.homes) == 0, !f.family.global && !syntax.ImplicitSelf && !f.hasWildcard():
		return dropped
	}
	return byName
}

// onlyPrototypes reports whether the definitions merely announce functions or variables that are defined elsewhere.
func onlyPrototypes(definitions []*definition) bool {
	return !slices.ContainsFunc(definitions, func(d *definition) bool { return !d.Declaration() || d.isMember() })
}

// reachable returns the definitions from other files that need no qualifier here: those of the same package,
// those imported wholesale, or the global ones where a language has such.
func (f *File) reachable() (found []*definition) {
	for _, d := range f.family.all {
		if !d.isMember() && d.pkg != "" && d.samePackage(f.module) {
			found = append(found, d)
		}
	}
	for _, imported := range f.imports {
		if imported.Name == "*" {
			found = append(found, f.within(f.moduleOf(imported), f.family.byOwner)...)
		}
	}
	if len(found) > 0 || f.language == lang.Go || f.language.Family() == lang.Java || f.language.Syntax().FileIsModule && f.language != lang.Lua {
		return found
	}
	for _, d := range f.family.all {
		if d.isGlobal() && (d.Path == f.Path || !d.private()) {
			found = append(found, d)
		}
	}
	return found
}

// scopeOf returns the names of the definitions around a use, outermost first.
func scopeOf(enclosing symtab.Symbol) []string {
	if enclosing == (symtab.Symbol{}) {
		return nil
	}
	return append(methods.Owners(enclosing), enclosing.Name())
}
