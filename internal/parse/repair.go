package parse

import (
	"bytes"
	"slices"

	sitter "github.com/smacker/go-tree-sitter"

	"rts/internal/facts"
	"rts/internal/skeleton"
)

// One construct that a grammar does not know, or a half-typed line, can make it misread the rest of the file.
// So each top-level piece of the file that a syntax error touches is parsed again on its own, and then with ever
// more of its blocks emptied, until it parses cleanly. Definitions from a clean parse replace those from a damaged one.

// damagedSpans returns the top-level nodes that hold a syntax error.
func damagedSpans(tree *sitter.Tree) (spans []facts.Span) {
	root := tree.RootNode()
	if root.IsError() {
		return []facts.Span{{End: root.EndByte()}}
	}
	cursor := sitter.NewTreeCursor(root)
	defer cursor.Close()
	for more := root.HasError() && cursor.GoToFirstChild(); more; more = cursor.GoToNextSibling() {
		if node := cursor.CurrentNode(); node.HasError() {
			spans = append(spans, facts.Span{Start: node.StartByte(), End: node.EndByte()})
		}
	}
	return spans
}

// repair parses again the pieces of input that overlap the damaged spans. Input has the offsets of the file.
func (p *Parser) repair(q *query, input []byte, damaged []facts.Span) error {
	known := facts.File{Prose: prose(p.collector.regions)}
	for start := 0; len(damaged) > 0 && start < len(input); {
		end := pieceEnd(input, start, &known)
		if int(damaged[0].Start) < end {
			if err := p.repairPiece(q, input[start:end], uint32(start), end-start == len(input)); err != nil {
				return err
			}
		}
		for len(damaged) > 0 && int(damaged[0].End) <= end {
			damaged = damaged[1:]
		}
		start = end
	}
	return nil
}

func (p *Parser) repairPiece(q *query, piece []byte, offset uint32, tried bool) error {
	const deepestKept = 2 // a namespace and a class
	for kept := deepestKept + 1; kept >= 0; kept-- {
		if kept <= deepestKept {
			var changed bool
			if piece, changed = emptyBlocks(piece, kept); !changed {
				continue
			}
		} else if tried {
			continue
		}
		damaged, err := p.collect(q, piece, shiftBy(offset), true)
		if err != nil {
			return err
		}
		if len(damaged) == 0 {
			p.collector.repaired = append(p.collector.repaired, offset)
			break
		}
	}
	return nil
}

// endBeforeRepair cuts short a function from a damaged parse that runs on into a piece that parses cleanly on its own.
func (c *collector) endBeforeRepair(m *mark) {
	i, _ := slices.BinarySearch(c.repaired, m.name.End)
	if m.kind.Callable() && i < len(c.repaired) && c.repaired[i] < m.whole.End {
		m.whole = trimBlank(facts.Span{Start: m.whole.Start, End: c.repaired[i]}, c.text)
		m.signature.End = min(m.signature.End, m.whole.End)
	}
}

// pieceEnd returns the start of the next unindented line that follows an empty line or a closing brace, and begins something new.
func pieceEnd(text []byte, start int, known *facts.File) int {
	offset, afterBreak := start, false
	for line := range bytes.Lines(text[start:]) {
		if afterBreak && (skeleton.IsWordByte(line[0]) || line[0] == '@') && !known.InProse(uint32(offset)) && !continuesBlock(line) {
			break
		}
		if line[0] != '/' && line[0] != '#' && line[0] != '*' && !bytes.HasPrefix(line, []byte(" *")) { // not a comment
			afterBreak = line[0] == '\n' || line[0] == '}'
		}
		offset += len(line)
	}
	return offset
}

func continuesBlock(line []byte) bool {
	end := 0
	for end < len(line) && skeleton.IsWordByte(line[end]) {
		end++
	}
	switch string(line[:end]) {
	case "end", "else", "elif", "except", "finally", "catch", "fi", "done", "esac":
		return true
	}
	return false
}

// emptyBlocks returns a copy of text in which the blocks inside the kept number of others are blank.
// A block runs from a line that ends in "{" to the next line of the same indentation that starts with "}".
func emptyBlocks(text []byte, kept int) (emptied []byte, changed bool) {
	type block struct{ indent, start int }
	var open []block
	emptied = bytes.Clone(text)
	offset := 0
	for line := range bytes.Lines(text) {
		code := bytes.TrimSpace(line)
		indent := len(line) - len(bytes.TrimLeft(line, " \t"))
		for bytes.HasPrefix(code, []byte("}")) && len(open) > 0 && open[len(open)-1].indent >= indent {
			closed := open[len(open)-1]
			if open = open[:len(open)-1]; closed.indent != indent {
				continue
			}
			for i := closed.start; len(open) == kept && i < offset; i++ {
				if !isBlank(emptied[i]) {
					emptied[i], changed = ' ', true
				}
			}
			break
		}
		offset += len(line)
		if bytes.HasSuffix(code, []byte("{")) {
			open = append(open, block{indent, offset})
		}
	}
	return emptied, changed
}
