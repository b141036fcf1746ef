package parse

import (
	"cmp"
	"slices"

	"rts/internal/structure/prune"
	tsquery "rts/internal/structure/query"
	"rts/internal/structure/syntax"
)

// find leaves a file's matches in s.matches, in order and each once.
//
// Parsing is nearly all of the cost, so it parses as little as it can: each piece
// without its gaps; if that will not do, with some or all of them; and if that
// will not either, the file.
func (s *searcher) find(p *program, text []byte) {
	s.matches, s.incomplete = s.matches[:0], false
	if p.Fault != nil {
		return
	}
	if !s.findInPieces(p, text) {
		s.matches = s.matches[:0]
		s.reader.parse(p.dialect, text)
		s.collect(p)
	}
	slices.SortFunc(s.matches, order)
	s.matches = slices.CompactFunc(s.matches, func(a, b syntax.Match) bool { return order(a, b) == 0 })
	if p.NoCaptures {
		for i := range s.matches {
			s.matches[i].Captures = nil
		}
	}
}

// findInPieces reports false if the file has to be parsed whole.
func (s *searcher) findInPieces(p *program, text []byte) bool {
	if p.roots == nil || prune.MayHoldJSX(&p.dialect.Grammar, text) {
		return false
	}
	pieces, ok := p.filter.Pieces(p.Language, text)
	if !ok {
		return false
	}
	// An attempt with gaps may be wasted, so one is made only while those in this
	// file have paid off, or if it is cheap.
	const cheap = 4
	saved := 0
	for _, piece := range pieces {
		size := int(piece.End - piece.Start)
		if saved < 0 && piece.Kept() > size/cheap {
			piece.Gaps = nil
		}
		parsed, ok := s.parsePiece(p, text, piece)
		if !ok {
			return false
		}
		saved += size - parsed
		s.collectInPiece(p)
	}
	return true
}

// parsePiece parses a piece with as many of its gaps as can be left out, and
// returns how many bytes that took. It fails if the piece cannot stand alone.
func (s *searcher) parsePiece(p *program, text []byte, piece prune.Piece) (parsed int, ok bool) {
	for {
		s.excerpt.Fill(text, piece)
		s.reader.parse(p.dialect, s.excerpt.Text)
		parsed += len(s.excerpt.Text)
		tree, gaps := s.reader.flat(), len(piece.Gaps)
		switch {
		case gaps == 0:
			return parsed, containsItsErrors(tree)
		case tree.Nodes[0].Is(syntax.HasError):
			piece.Gaps = nil
		default:
			if piece.Gaps = s.excerpt.Harmless(tree, p.roots, p.filter); len(piece.Gaps) == gaps {
				return parsed, true
			}
		}
	}
}

// containsItsErrors reports whether a piece's syntax errors, if any, lie inside
// whole statements. Otherwise it may have been cut in the wrong place.
func containsItsErrors(tree *syntax.Tree) bool {
	last := int32(len(tree.Nodes) - 1)
	for i := int32(1); i <= last; i = tree.Nodes[i].Next {
		if tree.Nodes[i].Is(syntax.Error) {
			return false
		}
	}
	return !tree.Nodes[0].Is(syntax.Error) && !tree.Nodes[last].Is(syntax.Missing)
}

// collectInPiece adds the matches in the excerpt, at their places in the file.
func (s *searcher) collectInPiece(p *program) {
	first := len(s.matches)
	s.collect(p)
	for i := range s.matches[first:] {
		m := &s.matches[first+i]
		shift := s.excerpt.Shift(m.Start)
		m.Start, m.End = m.Start+shift, m.End+shift
		for j := range m.Captures {
			m.Captures[j].Start += shift
			m.Captures[j].End += shift
		}
	}
}

// collect adds the matches in the reader's tree.
func (s *searcher) collect(p *program) {
	if p.pattern != nil {
		p.pattern.Find(s.reader.flat(), func(m syntax.Match) { s.matches = append(s.matches, m) })
		return
	}
	complete := s.reader.run(p.shape, func(pattern int, nodes []tsquery.Node) {
		if m, ok := p.query.Match(pattern, s.reader.tree.Text, nodes); ok {
			s.matches = append(s.matches, m)
		}
	})
	s.incomplete = s.incomplete || !complete
}

// order sorts matches by where they start, outer ones first.
func order(a, b syntax.Match) int {
	if a.Span != b.Span {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
	}
	return slices.CompareFunc(a.Captures, b.Captures, func(a, b syntax.Capture) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End), cmp.Compare(a.Name, b.Name))
	})
}
