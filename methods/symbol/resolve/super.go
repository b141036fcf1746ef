package resolve

import (
	"slices"

	"rts/internal/facts"
)

// judgeSuper decides on a member of Python's super(), whose first argument is named, or "".
//
// It follows the first bases up to one that defines the name. If none is known to, a subclass may mix in any other class.
func (f *File) judgeSuper(scope []string, named string) verdict {
	class := place{from: f.module, owners: f.enclosingType(f.module, scope)}
	if !f.defined || len(class.owners) == 0 || named != "" && named != last(class.owners) {
		return byName
	}
	own := f.membersOf(class, f.family.byOwner)
	if len(own) > 0 && !slices.ContainsFunc(f.family.all, func(d *definition) bool { return d.wanted && !slices.Contains(own, d) }) {
		return dropped // the search starts after the class itself
	}
	for range maxHops {
		base, only, ok := f.firstBase(class)
		if !ok {
			break
		}
		if found := f.membersOf(base, f.family.byOwner); len(found) > 0 {
			if v := among(found); v != dropped || !f.family.inherits() { // a class with bases may be put between the two
				return v
			}
			break
		}
		if class = base; !only {
			break
		}
	}
	return byName
}

// firstBase returns the first base of a class whose definition is at hand, and whether that base is the only one.
func (f *File) firstBase(class place) (base place, only, ok bool) {
	name, around := last(class.owners), class
	around.owners, around.value = class.owners[:max(len(class.owners)-1, 0)], false
	found := f.membersOf(around, f.lookup(class.from, name))
	if len(found) != 1 || found[0].Kind() != facts.Class {
		return base, false, false
	}
	d := found[0]
	spelt, only := f.headOf(d).FirstBase()
	if len(spelt) == 1 && spelt[0].Name == name { // it replaces an imported class
		return base, false, false
	}
	base, ok = f.evaluate(d.module, d.owners, spelt, 0)
	return base, only, ok
}

// membersOf is within, but takes a place that is not imported to lie in the file that names it.
func (f *File) membersOf(p place, definitions byOwner) []*definition {
	return slices.DeleteFunc(f.within(p, definitions), func(d *definition) bool {
		return !p.imported && (d.Path != p.from.Path || !slices.Equal(d.owners, p.owners))
	})
}
