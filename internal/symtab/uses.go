package symtab

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"rts/internal/facts"
)

// To rank names by use, a table counts the files whose code mentions a word that they do not define, and likewise a word
// after a qualifier. colUseHashes has the sorted hashes of these, and colUseCounts their counts.

// Use identifies a name, or a name with one qualifier, in the use counts.
type Use uint32

// UseOf returns the use of name after qualifier, as in "qualifier.name". With no qualifier, it is any use of the name.
func UseOf(qualifier, name string) Use {
	use := Use(xxh3.HashString(name))
	if qualifier != "" {
		return use.after(Use(xxh3.HashString(qualifier)))
	}
	return use
}

func (u Use) after(qualifier Use) Use { return u + qualifier*0x9E3779B1 + 1 }

// Uses estimates how many of the table's files make the use.
func (t *Table) Uses(use Use) int {
	hashes := &t.columns[colUseHashes]
	if i := hashes.after(0, hashes.count, uint32(use)) - 1; i >= 0 && hashes.at(i) == uint32(use) {
		return int(t.columns[colUseCounts].at(i))
	}
	return 0
}

// IsWordByte reports whether b can be part of an identifier in every language.
func IsWordByte(b byte) bool {
	return b|0x20-'a' < 26 || b-'0' < 10 || b == '_' || b >= 0x80
}

// A useWriter counts uses. The zero value is ready.
type useWriter struct {
	uses []Use            // each once for every file that makes it
	seen map[Use]struct{} // in the current file
}

func (w *useWriter) addFile(file *facts.File, text []byte) {
	w.seen = make(map[Use]struct{}, len(file.Definitions)+len(text)/128)
	for i := range file.Definitions {
		if d := &file.Definitions[i]; d.Kind != facts.Field {
			w.seen[UseOf("", d.Name)] = struct{}{}
		}
	}
	for _, imported := range file.Imports {
		if imported.Name != "" {
			w.add(UseOf(imported.Path[strings.LastIndexAny(imported.Path, `./:\`)+1:], imported.Name))
		}
	}
	start := uint32(0)
	for _, prose := range file.Prose {
		w.addCode(facts.Span{Start: start, End: prose.Start}.In(text))
		start = prose.End
	}
	w.addCode(facts.Span{Start: start, End: uint32(len(text))}.In(text))
}

func (w *useWriter) addCode(code []byte) {
	var previous Use
	previousEnd := 0
	for i := 0; i < len(code); i++ {
		start := i
		for i < len(code) && IsWordByte(code[i]) {
			i++
		}
		if i == start || code[start]-'0' < 10 {
			continue
		}
		word := Use(xxh3.Hash(code[start:i]))
		w.add(word)
		if gap := code[previousEnd:start]; string(gap) == "." || string(gap) == "::" {
			w.add(word.after(previous))
		}
		previous, previousEnd = word, i
	}
}

func (w *useWriter) add(use Use) {
	if _, ok := w.seen[use]; !ok {
		w.seen[use] = struct{}{}
		w.uses = append(w.uses, use)
	}
}

func (w *useWriter) finish(hashes, counts *columnWriter) {
	slices.Sort(w.uses)
	for rest := w.uses; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count] == rest[0] {
			count++
		}
		hashes.add(uint32(rest[0]))
		counts.add(uint32(count))
		rest = rest[count:]
	}
}
