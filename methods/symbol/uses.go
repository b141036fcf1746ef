package symbol

import (
	"bytes"
	"context"
	"iter"

	"rts/internal/facts"
	"rts/internal/lang"
	"rts/internal/source"
	"rts/internal/symtab"
	"rts/methods"
	"rts/methods/symbol/resolve"
	"rts/protocol"
	"rts/workspace"
)

// A reference is a use, and the definition around it if there is one.
type reference struct {
	protocol.Reference
	user definition
}

// A useSearch looks for the direct uses of a subject.
type useSearch struct {
	*subject
	scope     workspace.Scope
	from      methods.Position
	callsOnly bool
	most      int // that are wanted from any one file

	elsewhere string // the first file met that has the word and is in no parsed language
}

// fileUses is what one file gives to a search.
type fileUses struct {
	references []reference
	unparsed   bool // it has the word, but cannot be parsed
	elsewhere  bool // it has the word, but is no source code
}

// findUses passes the references to emit, in order, until it returns false.
func (r *request) findUses(s *useSearch, emit func(reference) bool) error {
	resolver := resolve.New(r.snapshot, s.name, s.definitions)
	n := needWord(s.name.Own)
	scope := s.scope
	scope.From = s.from.Path
	skips, err := methods.Scan(r.ctx, r.snapshot, r.snapshot.Candidates(n.query, workspace.WithinLine, scope),
		func(ctx context.Context, reader *workspace.Reader) func(workspace.Candidate) (fileUses, error) {
			file := resolver.NewFile()
			return func(c workspace.Candidate) (fileUses, error) {
				if !c.MayBeSource() || c.Stat().Size > source.MaxParseSize {
					id := r.snapshot.Language(c.File)
					has := (id.Parsed() || lang.IsSourceName(c.Path)) && n.mayBeIn(reader, c)
					return fileUses{unparsed: has && id.Parsed(), elsewhere: has && !id.Parsed()}, nil
				}
				text := n.textOf(reader, c)
				if text == nil {
					return fileUses{}, nil
				}
				parsed, err := r.parse(ctx, c.File, text)
				if err != nil || !parsed.Facts.Language().Parsed() {
					return fileUses{}, err
				}
				if parsed.Facts.Is(symtab.Unparsed) {
					return fileUses{unparsed: true}, nil
				}
				uses := file.Uses(parsed, text, func() bool { return ctx.Err() != nil })
				return fileUses{references: s.describeUses(parsed, text, uses)}, nil
			}
		},
		func(c workspace.Candidate, found fileUses) bool {
			if found.unparsed {
				r.unparsed[c.Path] = true
			}
			if found.elsewhere && s.elsewhere == "" {
				s.elsewhere = c.Path
			}
			for _, reference := range found.references {
				if !emit(reference) {
					return false
				}
			}
			return true
		})
	return r.scanned(skips, err)
}

// describeUses returns the uses in a file that the search wants.
func (s *useSearch) describeUses(file workspace.Parsed, text []byte, uses iter.Seq[resolve.Use]) (references []reference) {
	testFile, _ := classify(file.Path)
	line, lineStart, lineEnd, size := 0, 0, -1, 0
	for use := range uses {
		if s.callsOnly && use.Kind != resolve.Call {
			continue
		}
		if use.Start > lineEnd {
			passed := text[lineEnd+1 : use.Start]
			line, lineStart = line+1+bytes.Count(passed, []byte{'\n'}), lineEnd+1+bytes.LastIndexByte(passed, '\n')+1
			if lineEnd = use.Start + bytes.IndexByte(text[use.Start:], '\n'); lineEnd < use.Start {
				lineEnd = len(text)
			}
		}
		column := use.Start - lineStart
		if s.from.Follows(file.Path, line, column+1) {
			continue
		}
		r := reference{Reference: protocol.Reference{
			File: file.Path, Line: line, Column: column + 1, Depth: 1, Test: testFile,
			Text: methods.Cut(text[lineStart:lineEnd], column, use.End-lineStart, methods.MaxLine).String(),
			Kind: kindName(use.Kind), Confidence: protocol.ConfidenceName,
		}}
		if use.Resolved {
			r.Confidence = protocol.ConfidenceResolved
		}
		if user, ok := file.Facts.AtOffset(use.Start); ok {
			r.user, r.Symbol, r.Test = definition{file, user}, user.QualifiedName(), testFile || inTestModule(user)
		}
		references, size = append(references, r), size+len(r.Text)+len(r.Symbol)
		if len(references) == s.most || size > protocol.MaxPageBytes && len(references) > 1 {
			break
		}
	}
	return references
}

func kindName(kind resolve.Kind) string {
	switch kind {
	case resolve.Call:
		return protocol.ReferenceCall
	case resolve.Import:
		return protocol.ReferenceImport
	}
	return protocol.ReferenceOther
}

// inTestModule reports whether a symbol is in a module of tests within an ordinary file, as is usual in Rust.
func inTestModule(s symtab.Symbol) bool {
	for ok := true; ok; s, ok = s.Parent() {
		if s.Kind() == facts.Module && (s.Name() == "tests" || s.Name() == "test") {
			return true
		}
	}
	return false
}
