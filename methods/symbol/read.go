package symbol

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"rts/internal/facts"
	"rts/internal/symtab"
	"rts/methods"
	"rts/protocol"
	"rts/workspace"
)

const (
	// maxReadBytes keeps a reply within its limit even if JSON must escape every byte.
	maxReadBytes = protocol.MaxPageBytes / 7
	maxReadItems = 20
	// linesAround is how much Read gives on each side of a line that no definition encloses.
	linesAround = 10
)

// Read answers Index.Read. Each item's lines and text come from one reading of its file.
func Read(ctx context.Context, snapshot *workspace.Snapshot, p protocol.ReadParams) (protocol.ReadResult, error) {
	r := &reading{request: newRequest(ctx, snapshot), reader: snapshot.NewReader(), room: maxReadBytes}
	defer r.reader.Close()
	if p.TokenBudget > 0 {
		r.room = min(p.TokenBudget*protocol.BytesPerToken, maxReadBytes)
	}
	var err error
	if p.Name != "" {
		err = r.byName(&p)
	} else {
		err = r.byLines(&p)
	}
	return r.result, err
}

// A reading fills a result until its room is used up.
type reading struct {
	*request
	reader *workspace.Reader
	room   int // in bytes of the result's text form
	result protocol.ReadResult
}

func (r *reading) byLines(p *protocol.ReadParams) error {
	f, text, err := textOfFile(r.snapshot, r.reader, p.File)
	if err != nil {
		return err
	}
	lines := bytes.Count(text, []byte{'\n'})
	if !bytes.HasSuffix(text, []byte{'\n'}) {
		lines++
	}
	if first := max(p.Line, p.StartLine); first > lines {
		return protocol.Errorf(protocol.RangeOutOfBounds, "line %d is past the end of %s, whose last line is %d", first, protocol.Quote(f.Path), lines)
	}
	item := protocol.ReadItem{File: f.Path, StartLine: max(p.StartLine, 1), EndLine: min(cmp.Or(p.EndLine, lines), lines)}
	if p.Line > 0 {
		parsed, err := r.snapshot.Parse(r.ctx, f, text)
		if err != nil {
			return err
		}
		if s, ok := parsed.Facts.AtLine(p.Line); ok {
			item = itemOf(f, s)
		} else {
			item.StartLine, item.EndLine = max(p.Line-linesAround, 1), min(p.Line+linesAround, lines)
			r.hint("No definition encloses line %d, so these are the lines around it.", p.Line)
		}
	}
	r.add(item, text)
	return nil
}

func itemOf(f workspace.File, s symtab.Symbol) protocol.ReadItem {
	return protocol.ReadItem{File: f.Path, StartLine: s.FirstLine(), EndLine: s.EndLine(), Symbol: s.QualifiedName()}
}

func (r *reading) byName(p *protocol.ReadParams) error {
	var scope workspace.Scope
	if p.File != "" {
		f, err := lookup(r.snapshot, p.File)
		if err != nil {
			return err
		}
		scope.Paths = []string{f.Path}
	}
	m := r.newMatcher(scope, firstPage(), maxReadItems)
	if err := m.exact(p.Name); err != nil {
		return err
	}
	all, _ := m.results()
	// A prototype adds nothing to its definition.
	defined := make(map[string]bool)
	for _, d := range all {
		if !d.value.Declaration() {
			defined[d.value.QualifiedName()] = true
		}
	}
	all = slices.DeleteFunc(all, func(d ranked[definition]) bool { return d.value.Declaration() && defined[d.value.QualifiedName()] })
	if slices.ContainsFunc(all, func(d ranked[definition]) bool { return d.value.Kind() != facts.Type }) {
		all = slices.DeleteFunc(all, func(d ranked[definition]) bool { return repeatsTag(d.value.Symbol) })
	}
	for i, d := range all {
		fitted, err := r.addDefinition(d)
		if err != nil {
			return err
		}
		if !fitted {
			r.mention(all[i:])
			break
		}
	}
	if err := r.finish(&r.result.Paging, scope, len(r.result.Items)); err != nil || len(r.result.Items) > 0 {
		return err
	}
	return r.notFound(p.Name, scope)
}

// addDefinition finds a definition again in its file's text as it is now, and adds that. Only the first is cut to fit.
func (r *reading) addDefinition(d ranked[definition]) (fitted bool, err error) {
	if len(r.result.Items) == maxReadItems || r.result.Truncated {
		return false, nil
	}
	text, _ := r.reader.Text(d.value.file.File)
	now, err := r.snapshot.Parse(r.ctx, d.value.file.File, text)
	if err != nil {
		return false, err
	}
	s, ok := counterpart(d.value.Symbol, now.Facts)
	if !ok {
		return true, nil
	}
	item := itemOf(now.File, s)
	if whole := s.Whole(); len(r.result.Items) > 0 && int(whole.End-whole.Start)+perLine*(item.EndLine-item.StartLine+1) > r.room {
		return false, nil
	}
	r.add(item, text)
	return true, nil
}

// counterpart returns the symbol that stands for s in another version of its file: the nearest with its qualified name.
func counterpart(s symtab.Symbol, file symtab.File) (nearest symtab.Symbol, ok bool) {
	if s.File() == file {
		return s, true
	}
	distance := func(other symtab.Symbol) int {
		return max(other.NameOffset()-s.NameOffset(), s.NameOffset()-other.NameOffset())
	}
	name := s.QualifiedName()
	for other := range file.Named(s.Name()) {
		if (!ok || distance(other) < distance(nearest)) && other.QualifiedName() == name {
			nearest, ok = other, true
		}
	}
	return nearest, ok
}

// mention says where the definitions are that were left out.
func (r *reading) mention(rest []ranked[definition]) {
	var places []string
	for _, d := range rest {
		places = append(places, fmt.Sprintf("%s:%d", d.path, d.value.Line()))
	}
	r.result.Truncated = true
	r.hint("Also defined at %s. Choose with file and line, or qualify the name.", firstFew(places))
}

func (r *reading) notFound(name string, scope workspace.Scope) error {
	advice := "search with find_symbol's query, or with grep"
	if other, ok := r.best(name, workspace.Scope{}); ok {
		advice = fmt.Sprintf("it is in %s", protocol.Quote(other.file.Path))
	} else if meant := r.filesNamed(name); meant != "" {
		advice = "did you mean the file " + meant + "?"
	} else if similar := r.suggest(name, scope); len(similar) > 0 {
		advice = "similar names: " + strings.Join(similar, ", ")
	}
	if len(r.unparsed) > 0 {
		advice += ". " + unparsedHint(r.unparsed)
	}
	return protocol.Errorf(protocol.SymbolNotFound, "found no definition of %s; %s", protocol.Quote(name), advice)
}

// filesNamed lists the files that a name may have been meant as. Only a name
// with a dot is worth a pass over all paths.
func (r *reading) filesNamed(name string) string {
	if !strings.Contains(name, ".") {
		return ""
	}
	return pathsEndingIn(r.snapshot, name)
}

// perLine is what a line's number takes in the text form.
const perLine = 6

// add fills in an item from its file's text, with as many of its lines as there is room for, and at least part of one.
func (r *reading) add(item protocol.ReadItem, text []byte) {
	item.ContentVersion = fmt.Sprintf("%016x", xxh3.Hash(text))
	r.room -= len(item.File) + len(item.Symbol)
	start, end, number := 0, 0, 0
	for line := range bytes.Lines(text) {
		if number++; number < item.StartLine {
			start, end = start+len(line), end+len(line)
			continue
		}
		if number > item.EndLine {
			break
		}
		if cost := perLine + len(line); cost <= r.room {
			end, r.room = end+len(line), r.room-cost
			continue
		}
		r.result.Truncated = true
		if number == item.StartLine {
			const least = 16
			end += wholeRunes(line, max(r.room, least))
			if number++; end-start < len(line) {
				item.Text = methods.Ellipsis
				r.hint("Line %d is cut at %d of its %d bytes. Raise token_budget, or grep for the part you need.", item.StartLine, end-start, len(line))
			}
		}
		if number <= item.EndLine {
			r.hint("Cut to fit. For the rest, read file %s with start_line %d and end_line %d.", protocol.Quote(item.File), number, item.EndLine)
		}
		item.EndLine = number - 1
		break
	}
	item.Text = string(text[start:end]) + item.Text
	r.result.Items = append(r.result.Items, item)
}

// wholeRunes returns the length of the longest start of text, up to limit, that splits no character.
func wholeRunes(text []byte, limit int) int {
	if limit >= len(text) {
		return len(text)
	}
	return methods.Cut(text, 0, limit, limit).End
}

func (r *reading) hint(format string, args ...any) {
	r.result.Hints = append(r.result.Hints, fmt.Sprintf(format, args...))
}
