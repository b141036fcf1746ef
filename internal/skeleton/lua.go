package skeleton

// Lua rewrites Lua source without what its grammar gets wrong: comments, escapes, and the syntax added since Lua 5.1.
func (s *Skeleton) Lua(source []byte) {
	s.lex(source, dialectLua)
	for i := 0; i < len(s.tokens); i++ {
		switch {
		case s.is(i, "goto") && s.kind(i+1) == word:
			i++
		case s.kind(i) == scope && s.kind(i+2) == scope,
			s.kind(i) == '<' && s.kind(i+2) == '>' && (s.is(i+1, "const") || s.is(i+1, "close")):
			i += 2
		default:
			s.keep(i)
		}
	}
}
