package lang

import (
	"bytes"
	"path"
	"strings"
)

var (
	byExtension   = index(func(l *language) string { return l.extensions })
	byFileName    = index(func(l *language) string { return l.fileNames })
	byInterpreter = index(func(l *language) string { return l.interpreters })
)

func index(keys func(*language) string) map[string]ID {
	ids := make(map[string]ID)
	for _, id := range All() {
		for key := range strings.FieldsSeq(keys(id.row())) {
			ids[key] = id
		}
	}
	return ids
}

// ByPath returns the language that a slash-separated path names. A .h file is C.
// An extension may be in any letter case, unless the table has it as written: .C and .H are C++.
func ByPath(file string) ID {
	name := file[strings.LastIndexByte(file, '/')+1:]
	if id, ok := byFileName[name]; ok {
		return id
	}
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 {
		return None
	}
	if id, ok := byExtension[name[dot+1:]]; ok {
		return id
	}
	return byExtension[strings.ToLower(name[dot+1:])]
}

// Claims reports whether a search scoped to the language covers the path. Both C and C++ claim a .h file.
func (id ID) Claims(file string) bool {
	return ByPath(file) == id || id == CPP && strings.HasSuffix(file, ".h")
}

// IsSourceName reports whether the path names source code, which stays text even if it holds a NUL.
func IsSourceName(file string) bool {
	id := ByPath(file)
	return id != None && !id.row().data
}

// Detect returns the language of a file. Beyond ByPath, it knows a script by its #! line and tells a C++ .h file from a C one.
func Detect(file string, text []byte) ID {
	id := ByPath(file)
	switch {
	case id == None:
		return byShebang(text)
	case strings.HasSuffix(file, ".h") && isCPP(text):
		return CPP
	}
	return id
}

func byShebang(text []byte) ID {
	const longestLine = 256
	line, ok := bytes.CutPrefix(text[:min(len(text), longestLine)], []byte("#!"))
	if !ok {
		return None
	}
	line, _, _ = bytes.Cut(line, []byte("\n"))
	for word := range strings.FieldsSeq(string(line)) {
		program := path.Base(word)
		if program == "env" || word[0] == '-' || strings.Contains(word, "=") {
			continue
		}
		return byInterpreter[strings.TrimRight(program, "0123456789.")]
	}
	return None
}

// isCPP reports whether a header has a line that only C++ allows.
func isCPP(text []byte) bool {
	inComment := false
	for line := range bytes.Lines(text) {
		if inComment {
			inComment = !bytes.Contains(line, []byte("*/"))
			continue
		}
		line = bytes.TrimSpace(line)
		if bytes.HasPrefix(line, []byte("#define")) {
			continue
		}
		line, _, _ = bytes.Cut(line, []byte("//"))
		line, comment, _ := bytes.Cut(line, []byte("/*"))
		inComment = len(comment) > 0 && !bytes.Contains(comment, []byte("*/"))
		if isCPPLine(line) {
			return true
		}
	}
	return false
}

func isCPPLine(line []byte) bool {
	end := bytes.IndexAny(line, " \t<:")
	if end < 0 {
		return false
	}
	rest := bytes.TrimSpace(line[end:])
	if len(rest) == 0 {
		return false
	}
	switch string(line[:end]) {
	case "class", "namespace", "using", "virtual", "explicit":
		return rest[0] == '_' || rest[0] == '{' || 'a' <= rest[0]|0x20 && rest[0]|0x20 <= 'z'
	case "template":
		return rest[0] == '<'
	case "public", "protected":
		return rest[0] == ':'
	case "enum":
		return bytes.HasPrefix(rest, []byte("class "))
	case "#include":
		return rest[0] == '<' && !bytes.Contains(rest, []byte("."))
	}
	return bytes.Contains(line, []byte("std::")) && !bytes.Contains(line, []byte(`"`))
}
