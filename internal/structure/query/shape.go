package query

import (
	"fmt"
	"strings"

	"rts/internal/structure/prune"
	"rts/internal/structure/syntax"
)

// maxSlotsOnNode is how many captures the library keeps on one node. Those on a
// group or a choice count for the node that starts it.
const maxSlotsOnNode = 3

// An origin ties a place in the shape to the one in the source that it came from.
type origin struct {
	inShape, inSource int
	name              string
}

// A writer adds one pattern to the shape.
type writer struct {
	*Query
	root             *element
	tests            []predicate
	capturesRoot     bool
	tokensArePresent bool
	fault            *syntax.Fault
}

// write adds text that stands for a name at some offset in the source.
func (w *writer) write(text string, offset int, name string) {
	w.origins = append(w.origins, origin{w.shape.Len(), offset, name})
	w.shape.WriteString(text)
}

// element writes e, which already carries some slots of the brackets around it,
// and returns what the text that it matches holds.
func (w *writer) element(e *element, carried int) prune.Need {
	s, need := w.slotFor(e)
	captured := s.names != nil || s.present
	if captured {
		if carried++; carried > maxSlotsOnNode && w.fault == nil {
			w.fault = w.faultAt(e.offset, "too many nested brackets capture this node; put their captures side by side")
		}
	}
	if e.field != "" {
		w.write(e.field+": ", e.offset, e.field)
	}
	switch e.form {
	case formAnchor:
		w.write(".", e.offset, "")
	case formAbsent:
		w.write("!"+e.name, e.nameOffset, e.name)
	case formWildcard:
		w.write("_", e.nameOffset, "")
	case formToken:
		escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\x00", `\0`).Replace(e.name)
		w.write(`"`+escaped+`"`, e.nameOffset, e.name)
	case formChoice:
		w.write("[", e.nameOffset, "")
		need = prune.And(need, prune.Or(w.children(e, carried, "]")...))
	case formGroup:
		w.write("(", e.nameOffset, "")
		need = prune.And(need, prune.And(w.children(e, carried, ")")...))
	case formNode:
		w.write("("+e.name, e.nameOffset, e.name)
		w.anyRoot = w.anyRoot || e.name == "ERROR"
		need = prune.And(need, prune.And(w.children(e, 0, ")")...))
	}
	w.checkName(e)
	w.shape.WriteString(e.quantifiers)
	if captured {
		fmt.Fprintf(&w.shape, " @s%d", len(w.slots))
		w.slots = append(w.slots, s)
	}
	if strings.ContainsAny(e.quantifiers, "?*") {
		return nil
	}
	return need
}

func (w *writer) children(e *element, carried int, closer string) (needs []prune.Need) {
	for _, child := range e.children {
		w.shape.WriteByte(' ')
		needs = append(needs, w.element(child, carried))
		if e.form != formChoice {
			carried = 0
		}
	}
	w.shape.WriteString(closer)
	return needs
}

// slotFor returns what e is captured for, and what its own text therefore holds.
func (w *writer) slotFor(e *element) (s slot, need prune.Need) {
	if e.form == formToken && w.tokensArePresent {
		need = prune.Token(w.id, e.name)
		s.present = need != nil
	}
	for _, name := range e.captures {
		if !s.has(w.numbers[name]) {
			s.names = append(s.names, w.numbers[name])
		}
	}
	if !optional(e) {
		isIdentifier := e.form == formNode && syntax.NewKind(e.name, true).Identifier
		for i := range w.tests {
			if s.has(w.tests[i].subject) {
				need = prune.And(need, w.tests[i].need(isIdentifier))
			}
		}
	}
	if e == w.root && w.capturesRoot {
		s.names = append(s.names, wholeMatch)
	}
	return s, need
}

// checkName refuses what the library would take for ERROR: any start of that word.
func (w *writer) checkName(e *element) {
	isName := e.form == formNode || e.form == formToken
	rest, starts := strings.CutPrefix("ERROR", e.name)
	if isName && starts && rest != "" && w.fault == nil {
		w.fault = w.faultAt(e.nameOffset, "%s has no such node", w.id)
	}
}
