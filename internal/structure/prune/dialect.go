package prune

import "rts/internal/lang"

// A dialect is what the splitter must know of a language: where its comments and
// strings end, and where its statements do.
type dialect struct {
	indented       bool // blocks are indented and comments start with #
	lineEnds       bool // a line end after an operand ends a statement
	directives     bool // a line that starts with # belongs to the preprocessor
	namesAfterType bool // a declaration may go on after a closing brace
	keepsFirst     bool // a block's first statement decides how the others parse
	rust           bool // lifetimes, raw strings, nested comments, strings of many lines
	plainProse     bool // no string holds code, and nothing else looks like a string or a comment
	tables         bool // in braces that end with a comma, every comma ends an element
	tripleQuotes   bool
	rawBackquotes  bool
	templates      bool // backquoted strings with ${code}, and /regex/ literals
	delimitedRaw   bool // R"x(…)x"
}

// dialectOf returns nil for a language whose files are always parsed whole.
func dialectOf(id lang.ID) *dialect {
	switch id {
	case lang.Go:
		return &dialect{lineEnds: true, rawBackquotes: true, plainProse: true, tables: true}
	case lang.Python:
		return &dialect{indented: true, tripleQuotes: true}
	case lang.JavaScript, lang.TypeScript:
		return &dialect{templates: true}
	case lang.Rust:
		return &dialect{rust: true, plainProse: true}
	case lang.C:
		return &dialect{directives: true, namesAfterType: true, plainProse: true, tables: true}
	case lang.CPP:
		return &dialect{directives: true, namesAfterType: true, delimitedRaw: true, plainProse: true}
	case lang.Java:
		return &dialect{keepsFirst: true, tripleQuotes: true}
	}
	return nil
}

// continues reports whether a line that starts with word may belong to the
// statement before it, in some language.
func (d *dialect) continues(word []byte) bool {
	switch string(word) {
	case "else", "elif", "except", "finally":
		return true
	case "while", "catch", "as", "in", "of", "from", "instanceof", "satisfies", "extends", "implements", "where":
		return !d.indented
	}
	return false
}

// isLabel reports whether the statements after one that starts with word need it.
func isLabel(word []byte) bool { return string(word) == "case" || string(word) == "default" }

// expectsOperand reports whether word is a keyword that an operand follows.
func expectsOperand(word []byte) bool {
	switch string(word) {
	case "return", "typeof", "case", "in", "of", "else", "yield", "await", "void":
		return true
	}
	return false
}

// holdsLineOpen reports whether word is a Go keyword after which a line end ends nothing.
func holdsLineOpen(word []byte) bool {
	switch string(word) {
	case "case", "chan", "const", "defer", "else", "for", "func", "go", "goto", "if", "import",
		"interface", "map", "package", "range", "select", "struct", "switch", "type", "var":
		return true
	}
	return false
}
