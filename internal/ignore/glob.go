package ignore

import (
	"fmt"
	"strings"
	"sync"

	gitignore "github.com/sabhiram/go-gitignore"
)

// A Glob is one of git's wildcard patterns, matched byte by byte against a whole
// slash-separated path.
//
// go-gitignore does the matching. It makes a regular expression of a line by
// textual substitution, which mistakes "?", "[!a]", "+" and more. So it is
// handed a line that holds nothing it substitutes (no ".", "*" or "?"): each
// literal is a hexadecimal escape and each repetition is "{0,}". Bytes stand for
// the code points U+0000 to U+00FF on both sides. The line is compiled only once
// a path has all of the glob's literal parts, which for most globs is never.
type Glob struct {
	fold      bool
	malformed bool
	plain     bool // no wildcard: prefix is all of it
	oneStar   bool // prefix, "*", suffix
	prefix    string
	suffix    string
	inner     string // the longest literal between wildcards
	minLength int
	compiled  func() *gitignore.GitIgnore
}

// The translations of the wildcards.
const (
	anyByte  = `[^\x2f]`
	anyName  = anyByte + `{0,}`
	anyPath  = `[\x00-\xff]{0,}`
	anyLevel = `(` + anyPath + `\x2f){0,1}`
)

// NewGlob parses pattern. With fold, ASCII case is ignored.
func NewGlob(pattern string, fold bool) *Glob {
	literals, wildcards, ok := splitGlob(pattern, fold)
	if !ok {
		return &Glob{malformed: true}
	}
	g := &Glob{
		fold:    fold,
		plain:   len(wildcards) == 0,
		oneStar: len(wildcards) == 1 && wildcards[0] == anyName,
		prefix:  literals[0],
		suffix:  literals[len(wildcards)],
	}
	for i, literal := range literals {
		g.minLength += len(literal)
		if i > 0 && i < len(wildcards) && len(literal) > len(g.inner) {
			g.inner = literal
		}
	}
	for _, wildcard := range wildcards {
		if strings.HasSuffix(wildcard, "]") {
			g.minLength++
		}
	}
	if !g.plain && !g.oneStar {
		g.compiled = sync.OnceValue(func() *gitignore.GitIgnore {
			return gitignore.CompileIgnoreLines(translate(literals, wildcards))
		})
	}
	return g
}

// Match reports whether the glob matches all of path.
func (g *Glob) Match(path string) bool {
	if g.fold {
		path = lower(path)
	}
	return !g.malformed && g.match(path)
}

// match is Match for a path that is already folded.
func (g *Glob) match(path string) bool {
	if len(path) < g.minLength || !strings.HasPrefix(path, g.prefix) || !strings.HasSuffix(path, g.suffix) {
		return false
	}
	if g.plain {
		return len(path) == len(g.prefix)
	}
	middle := path[len(g.prefix) : len(path)-len(g.suffix)]
	if g.oneStar {
		return !strings.Contains(middle, "/")
	}
	if !strings.Contains(middle, g.inner) {
		return false
	}
	widened := make([]rune, len(path))
	for i := range len(path) {
		widened[i] = rune(path[i])
	}
	return g.compiled().MatchesPath(string(widened))
}

// translate writes the line for go-gitignore. "/^" and "$" pin it to the whole
// path, where the library would also accept a leading or trailing part.
func translate(literals, wildcards []string) string {
	var line strings.Builder
	line.WriteString("/^")
	for i, literal := range literals {
		for _, c := range []byte(literal) {
			fmt.Fprintf(&line, `\x%02x`, c)
		}
		if i < len(wildcards) {
			line.WriteString(wildcards[i])
		}
	}
	return line.String() + "$"
}

// splitGlob cuts pattern into translated wildcards and the literals, perhaps
// empty, before, between and after them.
func splitGlob(pattern string, fold bool) (literals, wildcards []string, ok bool) {
	var literal []byte
	endLiteral := func() {
		text := string(literal)
		if fold {
			text = lower(text)
		}
		literals, literal = append(literals, text), literal[:0]
	}
	for i := 0; i < len(pattern); {
		wildcard, width := "", 1
		switch pattern[i] {
		case '*':
			wildcard, width = stars(pattern, i)
		case '?':
			wildcard = anyByte
		case '[':
			if wildcard, width = class(pattern[i:], fold); width == 0 {
				return nil, nil, false
			}
		case '\\':
			if width = 2; i+1 == len(pattern) {
				return nil, nil, false
			}
		}
		i += width
		switch {
		case wildcard == "":
			literal = append(literal, pattern[i-1])
		case wildcard == anyLevel && len(literal) == 0 && len(wildcards) > 0 && wildcards[len(wildcards)-1] == anyLevel:
			// "**/**/" is "**/", and must not cost more.
		default:
			endLiteral()
			wildcards = append(wildcards, wildcard)
		}
	}
	endLiteral()
	return literals, wildcards, true
}

// stars translates the run of stars at pattern[at]. Two or more cross slashes
// only when they make up a whole component.
func stars(pattern string, at int) (wildcard string, width int) {
	rest := strings.TrimLeft(pattern[at:], "*")
	width = len(pattern) - at - len(rest)
	switch {
	case width == 1 || at > 0 && pattern[at-1] != '/':
		return anyName, width
	case rest == "" || strings.HasPrefix(rest, `\/`):
		return anyPath, width
	case rest[0] == '/':
		return anyLevel, width + 1
	}
	return anyName, width
}
