package skeleton

import "bytes"

// Go reduces Go source. It leaves out initialisers, the parameters and results of functions, and all of a body but the types that it declares.
func (s *Skeleton) Go(source []byte) {
	s.lex(source, dialectGo)
	for i := 0; i < len(s.tokens); {
		end := s.goStatementEnd(i, len(s.tokens))
		switch string(s.text(i)) {
		case "func":
			s.goFunction(i, end)
		case "const", "var":
			s.goValues(i, end)
		default:
			s.keepAll(i, end)
		}
		s.put("\n", s.tokens[end-1].End-1)
		i = end
	}
}

func (s *Skeleton) keepAll(i, end int) {
	for ; i < end; i++ {
		s.keep(i)
	}
}

// goStatementEnd returns the token after the statement that starts at token i.
func (s *Skeleton) goStatementEnd(i, end int) int {
	for i = s.next(i); i < end && s.kind(i) != '}'; i = s.next(i) {
		switch s.kind(i - 1) {
		case ';':
			return i
		case word, number, quoted, ')', ']', '}':
			if bytes.IndexByte(s.gapBefore(i), '\n') >= 0 {
				return i
			}
		}
		if s.tokens[i].Start > 0 && s.source[s.tokens[i].Start-1] == '\n' && s.is(i, "func") && s.kind(i-1) != '=' {
			return i // the statement before it is unfinished
		}
	}
	return min(i, end)
}

func (s *Skeleton) goFunction(i, end int) {
	name := i + 1
	if name < end && s.kind(name) == '(' {
		name = s.next(name)
	}
	if name >= end {
		return
	}
	s.keepAll(i, name+1)
	last := name
	for last < end && (s.kind(last) != '{' || s.is(last-1, "struct") || s.is(last-1, "interface")) {
		last = s.next(last)
	}
	s.put("()", s.tokens[last-1].End-1)
	if last < end {
		s.body(last, s.goLocalTypes)
	}
}

func (s *Skeleton) goLocalTypes(i, end int) {
	for ; i < end; i++ {
		if s.kind(i) == word && s.is(i, "type") && s.kind(i-1) != '(' {
			stop := s.goStatementEnd(i, end)
			s.keepAll(i, stop)
			i = stop - 1
			s.put("\n", s.tokens[i].End-1)
		}
	}
}

// goValues reduces a const or var declaration.
func (s *Skeleton) goValues(i, end int) {
	s.keep(i)
	if i+1 == end || s.kind(i+1) != '(' || s.next(i+1) == i+2 {
		s.goValue(i+1, end)
		return
	}
	s.keep(i + 1)
	last := s.next(i+1) - 1
	for i += 2; i < last; {
		stop := s.goStatementEnd(i, last)
		s.goValue(i, stop)
		s.put("\n", s.tokens[stop-1].End-1)
		i = stop
	}
	s.keep(last)
}

func (s *Skeleton) goValue(i, end int) {
	sign := s.find('=', i, end)
	s.keepAll(i, sign)
	if sign < end {
		s.standIn("=1", s.span(sign, end-1))
	}
}
