package lexical

import "rts/internal/lang"

// A typePlace is where a declaration has its type.
type typePlace uint8

const (
	typeNowhere    typePlace = iota
	typeAfter                // x T
	typeAfterColon           // x: T
	typeBefore               // T x
)

// A style is how a language declares local variables.
type style struct {
	types     typePlace
	declarers []string // words that declare the names after them
	functions []string // words that begin a function's head
	// assignment declares a variable, for the rest of its function.
	assignmentDeclares bool
	// script says that code outside any named function has variables too.
	script bool
	// endsWithWord says that blocks are not brackets.
	endsWithWord bool
	// trailingBlock says that a block after a name can be a call's argument.
	trailingBlock bool
}

func styleOf(id lang.ID) style {
	switch id {
	case lang.Go:
		return style{types: typeAfter, declarers: []string{"var", "const", "type"}, functions: []string{"func"}}
	case lang.Python:
		return style{types: typeAfterColon, declarers: []string{"for", "as"}, functions: []string{"def"}, assignmentDeclares: true, endsWithWord: true}
	case lang.JavaScript, lang.TypeScript:
		return style{types: typeAfterColon, declarers: []string{"const", "let", "var"}, functions: []string{"function", "catch"}, script: true}
	case lang.Rust:
		return style{types: typeAfterColon, declarers: []string{"let", "for"}, functions: []string{"fn"}}
	case lang.Kotlin:
		return style{types: typeAfterColon, declarers: []string{"val", "var"}, functions: []string{"fun", "catch", "for"}, trailingBlock: true}
	case lang.Swift:
		return style{types: typeAfterColon, declarers: []string{"let", "var", "for"}, functions: []string{"func", "init"}, trailingBlock: true}
	case lang.Scala:
		return style{types: typeAfterColon, declarers: []string{"val", "var"}, functions: []string{"def"}, trailingBlock: true}
	case lang.C, lang.CPP, lang.Java, lang.CSharp:
		return style{types: typeBefore}
	case lang.PHP:
		return style{types: typeBefore, functions: []string{"function", "fn"}, assignmentDeclares: true}
	case lang.Ruby:
		return style{functions: []string{"def"}, assignmentDeclares: true, endsWithWord: true}
	case lang.Lua:
		return style{declarers: []string{"local", "for"}, functions: []string{"function"}, endsWithWord: true}
	}
	return style{}
}

// Words that can stand before a name or a bracket without being a type or a function.
var keywords = []string{
	"return", "if", "else", "elif", "while", "for", "foreach", "switch", "case", "do", "goto", "throw", "throws", "new", "delete", "sizeof",
	"typeof", "await", "yield", "in", "is", "as", "of", "not", "and", "or", "instanceof", "match", "when", "range", "go", "defer", "assert",
	"struct", "union", "enum", "class", "extends", "implements", "using", "namespace", "typename", "out", "ref", "echo", "with", "lock",
	"define", "ifdef", "ifndef", "undef", "defined", "co_await", "co_return", "const", "volatile", "synchronized",
}
