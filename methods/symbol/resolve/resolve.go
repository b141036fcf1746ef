// Package resolve finds the uses of a name in one file after another, and decides which definition each one means.
//
// It has no type checker. It binds a use through what the code says outright: qualifiers, imports, receivers, the declared
// types of variables, fields and results, and shadowing. A use that binds only to the wanted definitions is resolved; one that
// surely binds elsewhere is dropped; all others are kept as mere uses of the name. When in doubt, it keeps.
//
// It does not search for files or definitions, and knows nothing of paging or of the wire.
package resolve

import (
	"iter"
	"slices"
	"sync"

	"rts/internal/facts"
	"rts/internal/lang"
	"rts/internal/lexical"
	"rts/internal/symtab"
	"rts/methods"
	"rts/workspace"
)

// A Definition is one that has the name.
type Definition struct {
	File   workspace.Parsed
	Symbol symtab.Symbol
	Wanted bool // its uses are the ones asked for
}

// A Kind is a way to use a name.
type Kind uint8

// The kinds of use.
const (
	Mention Kind = iota
	Call
	Import
)

// A Use is the name, or an alias of it, at text[Start:End].
type Use struct {
	Start, End int
	Kind       Kind
	Resolved   bool
}

type verdict uint8

const (
	dropped verdict = iota
	byName
	resolved
)

// A Resolver knows every definition of one name. It is safe for concurrent use.
type Resolver struct {
	snapshot *workspace.Snapshot
	name     methods.Name
	word     lexical.Word
	families map[lang.ID]*family
	defined  bool // some definition is wanted; if none is, the name may belong to a library
	callable bool // one of them, or the library's, may be called

	mu        sync.Mutex
	goModules map[string]string // import paths by directory
}

// A family is the definitions that code in some related languages can reach.
type family struct {
	all     []*definition
	byOwner byOwner
	homes   []*module // the first few files with a wanted definition
	// What is among the wanted ones.
	member, global, field, nonType bool
	inherits                       func() bool // one of them is in a class that has a base

	arities func() []lexical.Arity // of the wanted ones in Go; nil if they are not known
}

// New returns a resolver for a name, given all its definitions.
func New(snapshot *workspace.Snapshot, name methods.Name, definitions []Definition) *Resolver {
	r := &Resolver{snapshot: snapshot, name: name, word: lexical.NewWord(name.Own), families: make(map[lang.ID]*family), goModules: make(map[string]string)}
	modules := make(map[string]*module)
	for _, given := range definitions {
		if given.Symbol.Kind() == facts.Heading {
			continue
		}
		m := modules[given.File.Path]
		if m == nil {
			m = newModule(given.File)
			modules[given.File.Path] = m
		}
		d := r.newDefinition(m, given.Symbol)
		d.wanted = given.Wanted
		r.add(d)
	}
	r.callable = r.callable || !r.defined
	return r
}

func (r *Resolver) add(d *definition) {
	const maxHomes = 8
	f := r.families[d.language.Family()]
	if f == nil {
		f = &family{byOwner: make(byOwner)}
		f.inherits = sync.OnceValue(func() bool {
			return slices.ContainsFunc(f.all, func(d *definition) bool { return d.wanted && r.inSubclass(d) })
		})
		f.arities = sync.OnceValue(func() []lexical.Arity { return r.wantedArities(f) })
		r.families[d.language.Family()] = f
	}
	f.all, f.byOwner[last(d.owners)] = append(f.all, d), append(f.byOwner[last(d.owners)], d)
	if !d.wanted {
		return
	}
	kind := d.Kind()
	r.defined, r.callable = true, r.callable || kind.Callable() || kind == facts.Class
	f.member, f.global = f.member || d.isMember(), f.global || !d.isMember()
	f.field, f.nonType = f.field || kind == facts.Field, f.nonType || !kind.IsType()
	if len(f.homes) < maxHomes && !slices.Contains(f.homes, d.module) {
		f.homes = append(f.homes, d.module)
	}
}

// A File finds the uses in one file at a time, for one goroutine.
type File struct {
	*Resolver
	*module
	family   *family
	text     []byte
	code     lexical.Code
	verdicts map[question]verdict
}

// A question is all that the verdict on a use depends on, within one file.
type question struct {
	enclosing            symtab.Symbol
	receiver             [3]lexical.Step
	member, key, ofValue bool
}

// NewFile returns the means for one goroutine to find uses.
func (r *Resolver) NewFile() *File { return &File{Resolver: r, verdicts: make(map[question]verdict)} }

// Uses yields the uses in a file's text, in order. It stops early if stopped returns true.
func (f *File) Uses(file workspace.Parsed, text []byte, stopped func() bool) iter.Seq[Use] {
	return func(yield func(Use) bool) {
		f.module, f.text = newModule(file), text
		if f.family = f.families[f.language.Family()]; f.family == nil {
			f.family = &family{inherits: func() bool { return false }}
		}
		f.code.Reset(text, file.Facts, f.imports)
		clear(f.verdicts)
		var defining []int
		for s := range file.Facts.Named(f.name.Own) {
			defining = append(defining, s.NameOffset())
		}
		slices.Sort(defining)
		for start, word := range f.occurrences() {
			if _, ok := slices.BinarySearch(defining, start); ok || file.Facts.InProse(start) {
				continue
			}
			if use, ok := f.useAt(start, word); stopped() || ok && !yield(use) {
				return
			}
		}
	}
}

// occurrences yields where the name and the aliases under which the file imports it stand as whole words.
func (f *File) occurrences() iter.Seq2[int, string] {
	const maxAliases = 8
	words := []lexical.Word{f.word}
	for _, imported := range f.imports {
		known := func(w lexical.Word) bool { return w.Text == imported.Alias }
		if imported.Name == f.name.Own && imported.Alias != "" && !slices.ContainsFunc(words, known) && len(words) <= maxAliases {
			words = append(words, lexical.NewWord(imported.Alias))
		}
	}
	return func(yield func(int, string) bool) {
		next := make([]int, len(words))
		for i, word := range words {
			next[i] = f.code.Index(word, 0)
		}
		for {
			i := slices.Index(next, slices.Min(next))
			if next[i] == len(f.text) || !yield(next[i], words[i].Text) {
				return
			}
			next[i] = f.code.Index(words[i], next[i]+len(words[i].Text))
		}
	}
}

func (f *File) useAt(start int, word string) (Use, bool) {
	use := Use{Start: start, End: start + len(word)}
	var v verdict
	if f.code.InImport(start) {
		use.Kind, v = Import, f.judgeImport(start, word)
	} else {
		site := f.code.Site(use.Start, use.End)
		isConversion := f.language == lang.Go && f.family.global && !f.family.nonType
		if site.Call && !isConversion || site.MaybeCall && !site.Call && f.callable {
			use.Kind = Call
		}
		v = f.judge(start, word, site)
		if v == byName && f.language == lang.Go && site.Member && site.Call && !f.mayTake(f.code.Arity(site)) {
			v = dropped
		}
	}
	use.Resolved = v == resolved
	return use, v != dropped
}

func last(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return names[len(names)-1]
}
