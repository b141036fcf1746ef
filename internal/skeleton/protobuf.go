package skeleton

// Protobuf rewrites a file of any edition as the proto3 that its grammar knows, without options.
func (s *Skeleton) Protobuf(source []byte) {
	s.lex(source, dialectProtobuf)
	s.put(`syntax="proto3";`, 0)
	for i := 0; i < len(s.tokens); i++ {
		switch kind := s.kind(i - 1); {
		case s.kind(i) == '[':
			i = s.next(i) - 1
		case s.kind(i) == number:
			s.standIn(" 11", s.tokens[i].Span)
		case kind == 0 || kind == ';' || kind == '{' || kind == '}':
			i = s.protobufStatement(i)
		default:
			s.keep(i)
		}
	}
}

// protobufStatement rewrites the start of the statement at token i, and returns the last token that it dealt with.
func (s *Skeleton) protobufStatement(i int) int {
	switch string(s.text(i)) {
	case "syntax", "edition", "option", "extensions", "reserved":
		if s.kind(i+1) != '=' || s.kind(i+2) == quoted {
			return s.find(';', i, len(s.tokens))
		}
	case "extend": // becomes a message named "extend"
		if brace := s.find('{', i, min(i+maxDepth, len(s.tokens))); s.kind(brace) == '{' {
			s.put(" message ", s.tokens[i].Start)
			s.standIn("extend", s.tokens[i].Span)
			return brace - 1
		}
	case "required", "optional", "repeated":
		if s.is(i+1, "group") && s.kind(i+5) == '{' {
			s.put(" message ", s.tokens[i].Start)
			s.keep(i + 2)
			return i + 4
		}
		s.put(" repeated ", s.tokens[i].Start)
		return i
	}
	s.keep(i)
	return i
}
