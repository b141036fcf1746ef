package prune

import (
	"bytes"
	"cmp"
	"slices"

	"rts/internal/facts"
)

// The splitter reads a file's tokens and cuts it between statements, at line
// ends, in every block. It needs to find only some of those places, but must
// never cut elsewhere, so whenever in doubt it does not cut.

// maxDepth bounds the nesting that is followed.
const maxDepth = 1000

// A block is an open bracket, an indented suite or the file itself.
type block struct {
	closer byte // } where it holds statements, ` for the code in a template string
	indent int
	final  bool // its closing brace may end a statement

	start int  // of its current statement
	kept  bool // that statement is needed for the others to parse
	table int  // if not 0, where the statement began that has since been cut at commas
}

type splitter struct {
	*dialect
	tracker
	blocks []block
	gaps   []facts.Span // of the current top-level statement
	pieces []Piece

	last     []byte // the latest token
	fresh    bool   // the current statement has no token yet
	complete bool   // the latest token can be the last of a statement
}

// split reads the file and reports whether it understood it.
func (s *splitter) split() bool {
	text := s.text
	// The first and the last line start since the latest token, or -1.
	firstLine, line := 0, 0
	for i := 0; i < len(text); {
		switch b := text[i]; {
		case b == ' ' || b == '\t' || b == '\r' || b == '\f':
			i++
		case b == '\n':
			if i++; firstLine < 0 {
				firstLine = i
			}
			line = i
		case b == '\\' && hasAt(text, i, "\\\n"):
			i += 2
		case b == '#' && s.indented, b == '/' && !s.indented && hasAt(text, i, "//"):
			i = s.prose(i, lineEnd(text, i, s.directives))
		case b == '/' && !s.indented && hasAt(text, i, "/*"):
			i = s.prose(i, blockCommentEnd(text, i, s.rust))
		case firstLine < 0:
			i = s.token(i)
		default:
			if s.indented {
				s.beginIndentedLine(line, i)
			} else {
				s.beginLine(firstLine, i)
			}
			if s.exhausted(s.blocks[0].start) {
				return true
			}
			if firstLine = -1; b == '#' && s.directives {
				i = s.directive(line, i)
			}
		}
		if i == lost || len(s.blocks) > maxDepth {
			return false
		}
	}
	for s.top().indent > 0 {
		s.pop()
	}
	s.cut(len(text))
	return len(s.blocks) == 1
}

// prose notes a comment or a string, and returns its end.
func (s *splitter) prose(start, end int) int {
	if s.plainProse {
		s.ignoreNames(start, end)
	}
	return end
}

func (s *splitter) top() *block { return &s.blocks[len(s.blocks)-1] }

// pop ends a block. Its unfinished statement, if any, is thereby kept.
func (s *splitter) pop() { s.blocks = s.blocks[:len(s.blocks)-1] }

// cut ends the current statement of the innermost block at a line start.
func (s *splitter) cut(at int) {
	b := s.top()
	statement := facts.Span{Start: uint32(b.start), End: uint32(at)}
	switch {
	case statement.Empty():
	case len(s.blocks) == 1:
		if s.passes(b.start, at) {
			s.pieces = append(s.pieces, Piece{statement, slices.Clone(s.gaps)})
		}
		s.gaps = s.gaps[:0]
	case !b.kept && !s.passes(b.start, at):
		// The new gap swallows those within it, and one that ends where it starts.
		for n := len(s.gaps); n > 0 && s.gaps[n-1].End >= statement.Start; n-- {
			statement.Start, s.gaps = min(statement.Start, s.gaps[n-1].Start), s.gaps[:n-1]
		}
		s.gaps = append(s.gaps, statement)
	}
	b.start, b.kept, s.fresh = at, false, true
}

// beginLine cuts at line, if the token at i starts a statement or ends a block.
func (s *splitter) beginLine(line, i int) {
	b, word := s.top(), s.text[i:wordEnd(s.text, i)]
	switch first := s.text[i]; {
	case b.closer != '}':
		return
	case s.fresh && len(s.blocks) > 1:
		b.start, b.kept = line, s.keepsFirst
	case s.tables && len(s.blocks) > 1 && string(s.last) == ",":
		b.table = cmp.Or(b.table, b.start)
		s.cut(line)
	case !s.complete || s.continues(word):
		return
	case s.lineEnds || len(word) > 0 || first == '}' || first == '#' || first == '@':
		s.rejoin()
		s.cut(line)
	default:
		return
	}
	b.kept = b.kept || isLabel(word)
}

// rejoin takes back the cuts at commas in a block that is not a table after all.
func (s *splitter) rejoin() {
	b := s.top()
	if b.table == 0 {
		return
	}
	for n := len(s.gaps); n > 0 && int(s.gaps[n-1].End) > b.table; n-- {
		s.gaps = s.gaps[:n-1]
	}
	b.start, b.table, b.kept = b.table, 0, true
}

// beginIndentedLine opens or ends suites as the indentation of the token at i says.
func (s *splitter) beginIndentedLine(line, i int) {
	if len(s.blocks) > 1 && s.top().indent == 0 {
		return // within brackets
	}
	indent := i - line + 7*bytes.Count(s.text[line:i], []byte{'\t'})
	if indent > s.top().indent {
		s.blocks = append(s.blocks, block{indent: indent, start: line})
		s.top().kept = s.text[i] == '@'
		return
	}
	for indent < s.top().indent {
		s.pop()
	}
	b := s.top()
	// Here kept means that the line before was a decorator.
	if !b.kept && !s.continues(s.text[i:wordEnd(s.text, i)]) {
		s.cut(line)
	}
	b.kept = s.text[i] == '@'
}

// directive skips a preprocessor line. Between statements it is one itself.
func (s *splitter) directive(line, i int) int {
	if b := s.top(); s.fresh && b.closer == '}' {
		if len(bytes.TrimSpace(s.text[line:i])) == 0 {
			s.cut(line)
		}
		name := bytes.TrimLeft(s.text[i+1:], " \t")
		b.kept = hasAt(name, 0, "if") || hasAt(name, 0, "el") || hasAt(name, 0, "endif")
		s.fresh, s.complete = false, true
	}
	return directiveEnd(s.text, i)
}

// token reads the token at i and returns the offset after it.
func (s *splitter) token(i int) int {
	text, end, complete, fresh := s.text, i+1, s.lineEnds, false
	switch b := text[i]; {
	case isWordByte(b):
		end = s.wordOrLiteralEnd(text, i)
		complete = complete && !holdsLineOpen(text[i:end])
	case b == '(' || b == '[' || b == '{':
		if !s.open(i) {
			return lost
		}
		complete, fresh = false, b == '{'
	case b == '`' && s.templates, b == '}' && s.top().closer == '`':
		if b == '}' {
			s.pop()
		}
		var code bool
		if end, code = templateEnd(text, i); code {
			s.blocks = append(s.blocks, block{closer: '`'})
		}
	case b == ')' || b == ']' || b == '}':
		if len(s.blocks) == 1 || s.top().closer != b {
			return lost
		}
		if string(s.last) != "," {
			s.rejoin()
		}
		complete = complete || s.top().final
		s.pop()
	case b == '"':
		end = s.prose(i, s.stringEnd(text, i))
	case b == '\'':
		end = s.stringEnd(text, i) // not prose, as a Rust lifetime holds a name
	case b == '`' && s.rawBackquotes:
		end = s.prose(i, through(text, end, "`"))
	case b == '/' && s.templates && s.beforeOperand():
		end = regexEnd(text, i)
	case b == ';':
		complete = !s.lineEnds // in Go it may be inside the head of an if or for
	default:
		complete = complete && i > 0 && (hasAt(text, i-1, "++") || hasAt(text, i-1, "--"))
	}
	if end != lost {
		s.last, s.complete, s.fresh = text[i:end], complete, fresh
	}
	if fresh {
		return s.passOver(end)
	}
	return end
}

// open begins the block whose bracket is at i.
func (s *splitter) open(i int) (understood bool) {
	b := block{closer: s.text[i] + 2, start: i, kept: true}
	switch s.text[i] {
	case '(':
		b.closer = ')'
	case '{':
		b.final = true
		if !s.namesAfterType {
			break
		}
		if len(s.blocks) == 1 && string(s.last) == ";" {
			return false // the statements before were old-style parameters
		}
		// Only code is sure to end here, as names may follow the body of a type.
		attributed := hasAt(bytes.TrimLeft(s.text[s.top().start:i], " \t\n"), 0, "typedef")
		b.final = string(s.last) == ")" && !attributed || string(s.last) == "else" || string(s.last) == "const"
	}
	s.blocks = append(s.blocks, b)
	return true
}

// passOver returns where to read on in the block that was just opened before i:
// at its closing brace, if it is a top-level one that comes before any match.
func (s *splitter) passOver(i int) int {
	if len(s.blocks) != 2 || !s.plainProse {
		return i
	}
	return max(i, s.closingBrace(s.text, i, s.earliest(s.blocks[0].start)))
}

// beforeOperand reports whether a slash after the latest token starts a regex.
func (s *splitter) beforeOperand() bool {
	if len(s.last) != 1 || isWordByte(s.last[0]) {
		return len(s.last) == 0 || expectsOperand(s.last) || hasAt(s.last, len(s.last)-1, "{")
	}
	return bytes.IndexByte([]byte(")]}<"), s.last[0]) < 0
}
