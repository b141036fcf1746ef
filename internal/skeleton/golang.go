package skeleton

import "bytes"

// Go reduces Go source. Function bodies and composite literals are emptied, but for the types that a function declares.
func (s *Skeleton) Go(source []byte) {
	s.lex(source, dialectGo)
	inFunction := false
	for i := 0; i < len(s.tokens); i++ {
		if s.kind(i) == word && (i == 0 || source[s.tokens[i].Start-1] == '\n') {
			inFunction = s.is(i, "func")
		}
		s.keep(i)
		last := s.next(i) - 1
		if s.kind(i) != '{' || last == i || s.is(i-1, "struct") || s.is(i-1, "interface") {
			continue
		}
		if inFunction {
			s.localGoTypes(i+1, last)
		}
		s.put("}", s.tokens[last].Start)
		i = last
	}
	if len(source) > 0 {
		s.put("\n", uint32(len(source)-1))
	}
}

func (s *Skeleton) localGoTypes(i, end int) {
	for ; i < end; i++ {
		if s.kind(i) != word || !s.is(i, "type") || s.kind(i-1) == '(' {
			continue
		}
		stop := i + 1
		for stop < end && s.kind(stop) != ';' && s.kind(stop) != '}' && bytes.IndexByte(s.gapBefore(stop), '\n') < 0 {
			stop = s.next(stop)
		}
		for ; i < stop; i++ {
			s.keep(i)
		}
		i--
		s.put("\n", s.tokens[i].End-1)
	}
}
