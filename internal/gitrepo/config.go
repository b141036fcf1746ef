package gitrepo

import (
	"iter"
	"path/filepath"
	"strings"

	"rts/internal/ignore"
)

const (
	maxIncludeDepth = 10 // as in git
	maxConfigFiles  = 100
)

// A config gathers the settings that matter here from git's configuration files.
type config struct {
	read   ReadFunc
	gitDir string
	head   string
	files  int

	excludesFile string
	ignoreCase   bool
	sha256       bool
	perWorktree  bool
}

func (c *config) load(path string, depth int) {
	if c.files++; !filepath.IsAbs(path) || depth > maxIncludeDepth || c.files > maxConfigFiles {
		return
	}
	dir, _ := filepath.Split(path)
	for s := range settings(string(c.read(path))) {
		switch key := s.section + "." + s.name; {
		case key == "includeif.path" && c.holds(s.subsection, dir), key == "include.path":
			c.load(resolve(dir, expandHome(s.value)), depth+1)
		case s.subsection != "":
		case key == "core.excludesfile":
			c.excludesFile = s.value
		case key == "core.ignorecase":
			c.ignoreCase = isTrue(s.value)
		case key == "extensions.objectformat":
			c.sha256 = s.value == "sha256"
		case key == "extensions.worktreeconfig":
			c.perWorktree = isTrue(s.value)
		}
	}
}

// holds evaluates the condition of an includeIf section in a file in dir.
func (c *config) holds(condition, dir string) bool {
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch kind {
	case "onbranch":
		branch, ok := strings.CutPrefix(c.head, "ref: refs/heads/")
		return ok && ignore.NewGlob(pattern, false).Match(branch)
	case "gitdir", "gitdir/i":
		if rest, ok := strings.CutPrefix(pattern, "./"); ok {
			pattern = dir + rest
		} else if pattern = expandHome(pattern); !filepath.IsAbs(pattern) {
			pattern = "**/" + pattern
		}
		glob := ignore.NewGlob(pattern, kind == "gitdir/i")
		resolved, err := filepath.EvalSymlinks(c.gitDir)
		return glob.Match(c.gitDir) || err == nil && glob.Match(resolved)
	}
	return false
}

func isTrue(value string) bool {
	switch strings.ToLower(value) {
	case "", "0", "false", "no", "off":
		return false
	}
	return true
}

// A setting is one variable. Its section and name are in lower case.
type setting struct{ section, subsection, name, value string }

// settings yields the variables of a configuration file in order.
func settings(text string) iter.Seq[setting] {
	return func(yield func(setting) bool) {
		text := strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
		var s setting
		for {
			switch text = strings.TrimLeft(text, " \t\n"); {
			case text == "":
				return
			case text[0] == '#' || text[0] == ';':
				_, text, _ = strings.Cut(text, "\n")
			case text[0] == '[':
				s.section, text = cutName(text[1:], " \t]\n")
				s.subsection, text = cutValue(text, ']')
			default:
				s.name, text = cutName(text, " \t=#;\n")
				var assigned bool
				text, assigned = strings.CutPrefix(strings.TrimLeft(text, " \t"), "=")
				if s.value, text = cutValue(text, '\n'); !assigned {
					s.value = "true"
				}
				if !yield(s) {
					return
				}
			}
		}
	}
}

func cutName(text, terminators string) (name, rest string) {
	end := strings.IndexAny(text, terminators)
	if end < 0 {
		end = len(text)
	}
	return strings.ToLower(text[:end]), text[end:]
}

// cutValue reads quoted and unquoted text up to an unquoted end, a comment or
// the end of the line. Unquoted space around it is dropped.
func cutValue(text string, end byte) (value, rest string) {
	text = strings.TrimLeft(text, " \t")
	var out []byte
	kept, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n' || c == end && !quoted:
			return string(out[:kept]), text[i+1:]
		case (c == '#' || c == ';') && !quoted:
			return string(out[:kept]), text[i:]
		case (c == ' ' || c == '\t') && !quoted:
			out = append(out, c)
			continue
		case c == '"':
			quoted = !quoted
		case c == '\\' && i+1 < len(text):
			i++
			if escape := strings.IndexByte("ntb", text[i]); escape >= 0 {
				out = append(out, "\n\t\b"[escape])
			} else if text[i] != '\n' {
				out = append(out, text[i])
			}
		default:
			out = append(out, c)
		}
		kept = len(out)
	}
	return string(out[:kept]), ""
}
