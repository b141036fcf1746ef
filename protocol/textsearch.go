package protocol

import (
	"maps"
	"slices"
	"strings"
)

const (
	matchLinesShown   = 12  // of one multiline or structural match
	captureBytesShown = 100 // of one capture
)

func (r *GrepResult) print(w *printer, p *GrepParams) {
	switch p.Output {
	case OutputFiles:
		for _, f := range r.Files {
			w.path(f.File)
			w.linef(": %d", f.Count)
		}
	case OutputCount:
		if r.TotalMatches > 0 {
			w.linef("%s in %s", Plural(r.TotalMatches, "match"), Plural(r.TotalFiles, "file"))
		}
	default:
		w.matches(r.Matches)
	}
}

// matches prints matches with their context, which is marked "-" and shown once
// where it overlaps. A line that stands alone loses its indentation.
func (w *printer) matches(matches []Match) {
	next := 0 // the first line of this file that is not printed yet
	for i, m := range matches {
		if m.File != w.file {
			next = 0
		}
		if w.Brief && m.headsItsSymbol() {
			m.Symbol = ""
		}
		w.under(m.File, m.Symbol)
		for j, text := range m.Before {
			if line := m.Line - len(m.Before) + j; line >= next {
				w.numbered(line, "-", text)
			}
		}
		lines := strings.Split(m.Text, "\n")
		if len(lines) == 1 && len(m.Before)+len(m.After) == 0 {
			lines[0] = strings.TrimLeft(m.Text, " \t")
		}
		for j, text := range lines[:min(len(lines), matchLinesShown)] {
			w.numbered(m.Line+j, ":", text)
		}
		if len(lines) > matchLinesShown {
			w.linef("%s… to line %d", w.indent(), m.EndLine)
		}
		w.captures(&m)
		next = m.EndLine + 1
		for _, text := range m.After {
			if i+1 < len(matches) && matches[i+1].File == m.File && matches[i+1].Line <= next {
				break
			}
			w.numbered(next, "-", text)
			next++
		}
	}
}

// headsItsSymbol reports whether a match is an unindented line that names its own
// definition, and so needs no heading.
func (m *Match) headsItsSymbol() bool {
	return strings.TrimLeft(m.Text, " \t") == m.Text && strings.Contains(m.Text, m.Symbol)
}

func (w *printer) captures(m *Match) {
	for _, name := range slices.Sorted(maps.Keys(m.Captures)) {
		var texts []string
		for _, capture := range m.Captures[name] {
			texts = append(texts, oneLine(capture.Text, captureBytesShown))
		}
		w.linef("%s  %s = %s", w.indent(), name, clip(strings.Join(texts, " | "), 2*captureBytesShown))
	}
	if m.CapturesCut {
		w.linef("%s  … more captures", w.indent())
	}
}

func (r *FindReferencesResult) print(w *printer) {
	depth, unsure := 1, false
	var last Reference
	for _, ref := range r.References {
		if ref.Column = 0; ref == last {
			continue // another use on the same line
		}
		if ref.Depth > depth {
			depth, w.file = ref.Depth, ""
			w.linef("Depth %d, callers of the above:", depth)
		}
		doubt := ""
		if ref.Confidence == ConfidenceName {
			doubt, unsure = "?", true
		}
		switch label := w.listedUnder(&ref); {
		case label == "":
			w.reference(&ref, doubt)
		case ref.File == w.file && label == w.listedUnder(&last):
			w.out = w.out[:len(w.out)-1] // the list goes on
			w.linef(", %d%s", ref.Line, doubt)
		default:
			w.under(ref.File, "")
			w.linef(" %s: %d%s", label, ref.Line, doubt)
		}
		last = ref
	}
	if unsure {
		w.linef("? marks a match by name only, which may belong to a namesake.")
	}
}

// listedUnder returns the label after which a use stands as a bare line number,
// or "" if it is shown with its text. An import that renames keeps its text.
func (w *printer) listedUnder(ref *Reference) string {
	switch {
	case !w.Brief:
	case ref.Kind == ReferenceImport:
		if !strings.Contains(ref.Text, " as ") {
			return "import"
		}
	case ref.Test && ref.Symbol != "":
		return "in " + ref.Symbol + " (test)"
	case ref.Test:
		return "(test)"
	}
	return ""
}

func (w *printer) reference(ref *Reference, doubt string) {
	symbol, kind := ref.Symbol, ref.Kind
	if ref.Test && symbol != "" {
		symbol += " (test)"
	}
	if kind == ReferenceOther {
		kind = "ref"
	}
	w.under(ref.File, symbol)
	w.numbered(ref.Line, " "+kind+doubt+":", strings.TrimSpace(ref.Text))
}

func (r *FindFilesResult) print(w *printer) {
	for _, f := range r.Files {
		w.under(f.File, "")
	}
}
