package parse

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/bash"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/lua"
	markdown "github.com/smacker/go-tree-sitter/markdown/tree-sitter-markdown"
	"github.com/smacker/go-tree-sitter/php"
	"github.com/smacker/go-tree-sitter/protobuf"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/scala"
	"github.com/smacker/go-tree-sitter/swift"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"rts/internal/lang"
	"rts/internal/skeleton"
)

// grammar says how the facts of a language are found.
type grammar struct {
	language func() *sitter.Language
	queries  string // files in queries/, separated by spaces; where two patterns find one name, the earlier wins

	reduce  func(*skeleton.Skeleton, []byte) // if set, the skeleton is parsed in place of the text
	respell func([]byte) []byte              // likewise; see respell.go

	// assigns is set where a variable is defined by assigning to it.
	// Only the first assignment counts then, and a name in capitals is a constant.
	assigns bool
}

var grammars = [...]grammar{
	lang.Go:         {language: golang.GetLanguage, queries: "go", reduce: (*skeleton.Skeleton).Go},
	lang.Python:     {language: python.GetLanguage, queries: "python", assigns: true},
	lang.JavaScript: {language: javascript.GetLanguage, queries: "javascript jsx ecmascript"},
	lang.TypeScript: {language: typescript.GetLanguage, queries: "typescript ecmascript"},
	lang.Rust:       {language: rust.GetLanguage, queries: "rust", respell: respellRust},
	lang.C:          {language: c.GetLanguage, queries: "c", reduce: (*skeleton.Skeleton).C},
	lang.CPP:        {language: cpp.GetLanguage, queries: "cpp c", reduce: (*skeleton.Skeleton).CPP},
	lang.Java:       {language: java.GetLanguage, queries: "java"},
	lang.CSharp:     {language: csharp.GetLanguage, queries: "csharp", respell: respellCSharp},
	lang.Kotlin:     {language: kotlin.GetLanguage, queries: "kotlin", respell: respellKotlin},
	lang.Swift:      {language: swift.GetLanguage, queries: "swift"},
	lang.Ruby:       {language: ruby.GetLanguage, queries: "ruby"},
	lang.PHP:        {language: php.GetLanguage, queries: "php", respell: respellPHP},
	lang.Scala:      {language: scala.GetLanguage, queries: "scala"},
	lang.Lua:        {language: lua.GetLanguage, queries: "lua", reduce: (*skeleton.Skeleton).Lua, assigns: true},
	lang.Bash:       {language: bash.GetLanguage, queries: "bash", assigns: true},
	lang.Protobuf:   {language: protobuf.GetLanguage, queries: "protobuf", reduce: (*skeleton.Skeleton).Protobuf},
	lang.Markdown:   {language: markdown.GetLanguage, queries: "markdown", respell: respellMarkdown},
}

var tsxGrammar = grammar{language: tsx.GetLanguage, queries: "typescript jsx ecmascript"}

// grammarOf returns nil for a language that is not parsed.
func grammarOf(id lang.ID, path string) *grammar {
	switch {
	case !id.Parsed():
		return nil
	case id == lang.TypeScript && strings.HasSuffix(strings.ToLower(path), ".tsx"):
		return &tsxGrammar
	}
	return &grammars[id]
}
