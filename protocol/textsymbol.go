package protocol

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	signatureBytesShown = 240
	docBytesShown       = 600 // shared among the matches
	documentedMatches   = 5   // a longer list shows no doc comments
)

func (r *FindSymbolResult) print(w *printer) {
	long := len(r.Matches) > documentedMatches
	namesakes := map[[2]string]int{}
	for _, s := range r.Matches {
		namesakes[[2]string{s.File, s.QualifiedName}]++
	}
	for _, s := range r.Matches {
		// In a brief list, a function's signature serves only to tell overloads apart.
		if w.Brief && long && (s.Kind == "function" || s.Kind == "method") && namesakes[[2]string{s.File, s.QualifiedName}] == 1 {
			s.Signature = ""
		}
		w.under(s.File, "")
		w.lineRange(1, s.StartLine, s.EndLine)
		w.out = w.Append(AppendSafe(w.out, " "+s.Kind+" "), ColorSymbol, s.QualifiedName)
		if s.Declaration {
			w.out = append(w.out, " (declaration)"...)
		}
		if head := s.Head(); head != "" {
			w.out = AppendSafe(append(w.out, ": "...), head)
		}
		w.out = append(w.out, '\n')
		if s.Doc != "" && !long {
			w.linef("   %s", oneLine(s.Doc, docBytesShown/len(r.Matches)))
		}
	}
	if len(r.Suggestions) > 0 {
		w.linef("Similar names: %s", strings.Join(r.Suggestions, ", "))
	}
	if len(r.TextHits) > 0 {
		w.linef("Text hits, not known to be definitions:")
		w.matches(r.TextHits)
	}
}

// Head returns the signature as one short line, or "" if it is only the name.
func (s *Symbol) Head() string {
	if s.Signature == s.Name {
		return ""
	}
	return oneLine(s.Signature, signatureBytesShown)
}

func (r *OutlineResult) print(w *printer) {
	var open []Symbol // the definitions that enclose the next
	for _, s := range r.Symbols {
		for len(open) > 0 && !encloses(&open[len(open)-1], &s) {
			open = open[:len(open)-1]
		}
		open = append(open, s)
		w.under(s.File, "")
		w.outlined(len(open), &s)
	}
	for _, entry := range r.Map {
		w.path(entry.File)
		var names []string
		for _, s := range entry.Symbols {
			names = append(names, s.QualifiedName)
		}
		if entry.More > 0 {
			names = append(names, "+"+strconv.Itoa(entry.More))
		}
		if len(names) > 0 {
			w.out = append(w.out, ": "...)
		}
		w.linef("%s", strings.Join(names, ", "))
	}
}

func encloses(outer, inner *Symbol) bool {
	return inner.EndLine <= outer.EndLine && strings.HasPrefix(inner.QualifiedName, outer.QualifiedName+".")
}

// outlined prints a definition by its signature, which says more than its kind.
func (w *printer) outlined(indent int, s *Symbol) {
	head := s.Head()
	if !strings.Contains(head, s.Name) {
		head = s.Kind + " " + s.Name
	}
	w.lineRange(indent, s.StartLine, s.EndLine)
	w.linef(" %s", head)
}

func (w *printer) lineRange(indent, start, end int) {
	w.out = w.Append(append(w.out, strings.Repeat(" ", indent)...), ColorLine, LineRange(start, end))
}

// LineRange renders lines as "7-9", or one line as "7".
func LineRange(start, end int) string {
	if end <= start {
		return strconv.Itoa(start)
	}
	return strconv.Itoa(start) + "-" + strconv.Itoa(end)
}

func (r *ReadResult) print(w *printer) {
	for _, item := range r.Items {
		w.path(item.File)
		w.lineRange(1, item.StartLine, item.EndLine)
		if item.Symbol != "" {
			w.out = w.Append(append(w.out, ' '), ColorSymbol, item.Symbol)
		}
		w.out = item.AppendLines(append(w.out, '\n'), w.Style)
	}
}

// AppendLines appends the item's lines, each after its number.
func (item *ReadItem) AppendLines(dst []byte, style Style) []byte {
	number := item.StartLine
	for line := range strings.Lines(item.Text) {
		dst = append(style.Append(dst, ColorLine, strconv.Itoa(number)), '\t')
		dst = append(AppendSafe(dst, strings.TrimSuffix(line, "\n")), '\n')
		number++
	}
	return dst
}

func (r *StatusResult) print(w *printer) {
	if f := r.File; f != nil {
		w.path(f.Path)
		if f.Searched {
			w.linef(" is searched")
		} else {
			w.linef(" is not searched: %s", f.Why)
		}
		return
	}
	state := r.State
	if p := r.Progress; state == StateIndexing {
		state += fmt.Sprintf(": text %d/%d, symbols %d/%d (searches work meanwhile)", p.TextDone, p.TextTotal, p.SymbolsDone, p.SymbolsTotal)
	}
	w.linef("root     %s", r.Root)
	w.linef("state    %s", state)
	w.linef("files    %d", r.Files)
	w.linef("index    %.1f MB", float64(r.IndexBytes)/1e6)
	w.linef("watcher  %s", r.Watcher)
	if len(r.Skipped) > 0 {
		w.linef("skipped  %s", tally(r.Skipped))
	}
}

// Stage names the part of the index that is being built, and counts its files.
func (r *StatusResult) Stage() (name string, done, total int) {
	if !r.TextReady {
		return "text", r.Progress.TextDone, r.Progress.TextTotal
	}
	return "symbols", r.Progress.SymbolsDone, r.Progress.SymbolsTotal
}
