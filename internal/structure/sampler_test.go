package structure_test

import (
	"strings"

	"pgregory.net/rapid"

	"rts/internal/lang"
)

// A sampler makes valid programs out of templates, chosen to mislead a splitter:
// brackets in strings and comments, statements that go on over a line end, and
// names within longer names. In a template ¶ is a run of statements and § an
// expression. Templates without either come first, so that nesting can end.
type sampler struct {
	language                             lang.ID
	file                                 string
	definitions, statements, expressions []string
	patterns, queries                    []string
}

var samplers = []sampler{
	{
		lang.Go, "go",
		[]string{"// hit(x) {", "import \"hit\"", "func hit(x int) {\n¶\n}", "func (t T) miss() {\n¶\n}", "var x = §", "var (\ny = §\n)", "type T struct {\nhit int\nx T\n}"},
		[]string{"x++", "/* }\nhit(x);\n*/", "return §", "hit(§)", "miss(§)", "x = §", "defer\nhit(§)", "x,\nhit,\ny =\n§,\n§,\nx", "if x := §;\nx > 0 {\n¶\n} else {\n¶\n}",
			"for range x {\n¶\n}", "{\n¶\n}", "switch x {\ncase §:\n¶\ndefault:\n¶\n}", "if x { hit(§) }"},
		[]string{"x", "hit", "hits", "'}'", "\"hit(x) \\\" {\"", "`\n}\nhit(x)\n`", "hit(§)", "x.hit(§).\nmiss()", "§ +\n§", "(func() {\n¶\n})", "(T{\nx,\nhit: §,\n{§},\n})"},
		[]string{"hit($A)", "hit", "$A + $B", "return $$$", "defer $F($$$)", "func hit($$$) { $$$BODY }", "if $$$ { $$$; hit($A); $$$ }", "case $A:", "x++; hit($A)", "$X.hit($$$).miss()"},
		[]string{`(block (return_statement "return") @r .) @match`, `((comment) @c (#match? @c "(?i)HIT"))`, `(func_literal "func")`,
			`(call_expression function: [(identifier) @f (selector_expression field: (_) @f)] (#any-of? @f "hit" "miss"))`,
			`(call_expression (argument_list (identifier)? @a) (#eq? @a "hit"))`, `((inc_statement "++") . (_) @next)`, `(default_case "default") @d`, `(assignment_statement left: (_ (identifier) @n) (#eq? @n "hit"))`,
			`(source_file (_ name: (_) @n) (#eq? @n "hit")) @s`, `["defer" (rune_literal)] @x`, `((identifier) @x (#not-eq? @x "hit"))`},
	},
	{
		lang.C, "c",
		[]string{"#include <hit.h>", "#define hit(x) \\\n{ x;", "/* hit(x) { */", "int hit(int x)\n{\n¶\n}", "static void miss(void) {\n¶\n}", "typedef struct {\nint hit;\nint x;\n}\nhit;",
			"#ifdef hit\nint x = §;\n#else\nint y;\n#endif", "int old(x, y)\nint x;\nint y;\n{\n¶\n}"},
		[]string{"x++;", "// } \\\nhit(x);\n;", "return §;", "hit(§);", "miss(§);", "int a,\nhit,\nb[] = {\n§,\nx,\n{§},\n}, c[] = {\nx,\n§,\n};", "if (§)\nhit(x);\nelse\nmiss(x);", "if (§) {\n¶\n}\nelse {\n¶\n}", "do {\n¶\n}\nwhile (§);",
			"for (x = 0;\n§;\nx++) {\n¶\n}", "switch (x) {\ncase 1:\nx++;\n¶\ndefault:\nbreak;\n}", "#if hit\n¶\n#endif", "struct s {\nint x;\n}\nhit;"},
		[]string{"x", "hit", "hits", "'\"'", "\"hit(x); }\"", "hit(§)", "p->hit", "1 +\n§", "(§)"},
		[]string{"hit($A)", "hit", "$A + $B", "return $A;", "if ($C) { $$$ } else { $$$ }", "do { $$$ } while ($C);", "int $F($$$) { $$$ }", "#define hit($A) $B"},
		[]string{`((type_identifier) @t (#eq? @t "hit"))`, `((identifier) @t (#eq? @t "hit"))`, `(function_definition (_ (return_statement "return"))) @f`,
			`(preproc_ifdef name: (_) @n (#eq? @n "hit")) @p`, `(declaration (identifier) @n (#eq? @n "hit"))`, `(case_statement "case") @c`, `(if_statement alternative: (_ "else")) @i`},
	},
	{
		lang.CPP, "cpp",
		[]string{"#include <hit>", "using hit::x;", "void miss() {\n¶\n}", "namespace hit {\nint y = §;\nvoid f() {\n¶\n}\n}",
			"template <class T>\nclass A : B {\npublic:\nint hit = §;\nvoid miss() const {\n¶\n}\n}\nhit;", "A::A()\n: x{§},\ny(§)\n{\n¶\n}"},
		[]string{"x++;", "/* } */;", "return §;", "hit(§);", "miss(§);", "auto f = [](int x) {\n¶\n}\n(x);", "try {\n¶\n}\ncatch (...) {\n¶\n}", "for (auto x : §) {\n¶\n}"},
		[]string{"x", "hit", "1'000", "'}'", "L'{'", "R\"x(\"\n};\nhit(x);\n)\")x\"", "hit(§)", "x + §", "T{\n§,\nx,\n}"},
		[]string{"hit($A)", "hit", "$A + $B", "return $A;", "try { $$$ } catch (...) { $$$ }"},
		[]string{`(class_specifier "class") @c`, `(namespace_definition name: (_) @n (#eq? @n "hit")) @match`, `(field_initializer_list (_ (_ (identifier) @x)) (#eq? @x "hit"))`},
	},
	{
		lang.JavaScript, "jsx",
		[]string{"// hit(x) {", "import hit from 'x'", "function miss() {\n¶\n}", "const x = §;"},
		[]string{"x++", "x = /}/;", "return §;", "hit(§);", "miss(§)", "if (§) {\n¶\n}", "do {\n¶\n}\nwhile (§)"},
		[]string{"x", "hit", "hit(§)", "x + §", "<a b={§} />", "<a\nb={x}\nc={hit}\nd={x}\n/>", "<a>it's {§}\nthat's</a>", "<a>http://x {§};\nhit\n{§}\nmiss</a>", "<a>x;\nhit(x);\n{§}\nx</a>", "(() => {\n¶\n})"},
		[]string{"hit($A)", "hit", "$A + $B", "<a b={$B} />"},
		[]string{`((jsx_text) @t (#match? @t "hit"))`, `((identifier) @t (#eq? @t "hit"))`, `(do_statement "do") @d`},
	},
	{
		// Its files are not split, but its keywords may be in any case.
		lang.PHP, "php",
		[]string{"<?php\n¶\n?>", "<?php\nFUNCTION hit() {\n¶\n}\n?>"},
		[]string{"$x++;", "# hit(", "Return §;", "ECHO §;", "hit(§);", "IF (§) {\n¶\n}"},
		[]string{"$x", "$hit", "hit(§)", "NEW hit(§)", "$x AND §"},
		[]string{"hit($A)", "return $A;", "echo $A;", "new hit($$$)", "if ($C) { $$$ }"},
		[]string{`(function_definition "function") @f`, `(binary_expression "and") @b`},
	},
	{
		lang.Python, "py",
		[]string{"# hit(x)", "import hit", "def hit(x):\n¶", "@hit\n@miss\ndef miss():\n¶", "class T:\n¶", "x = §", "if §:\n¶\nelse:\n¶"},
		[]string{"pass", "x = 1  # hit(", "return §", "hit(§)", "miss(§)", "x = \\\n§", "if §:\n¶\nelif x:\n¶", "try:\n¶\nexcept hit:\n¶\nfinally:\n¶", "@hit\ndef f():\n¶", "while x: hit(§)"},
		[]string{"x", "hit", "hits", "'hit(\\''", "\"\"\"\nhit(x)\n\"\n\"\"\"", "f'{hit(x)}'", "hit(§)", "[\n§,\n§]", "x + §"},
		[]string{"hit($A)", "hit", "$A + $B", "return $A", "def $F($$$): $$$BODY", "except hit: $$$", "@hit"},
		[]string{`(decorated_definition (decorator (identifier) @d) (#eq? @d "hit")) @match`, `(try_statement "try") @t`, `(block . (return_statement "return")) @b`,
			`(function_definition body: (block . (return_statement "return")))`, `(if_statement (elif_clause "elif"))`},
	},
	{
		lang.TypeScript, "ts",
		[]string{"// hit(x) {", "import {hit}\nfrom 'x';", "function hit(x) {\n¶\n}", "class T {\nhit = §;\n@hit\nmiss() {\n¶\n}\nx() {}\n}", "const x = §", "export const y = §;"},
		[]string{"x++;", "x = {}\n(hit)(x);", "return §;", "hit(§)", "miss(§);", "if (§) {\n¶\n}\nelse {\n¶\n}", "try {\n¶\n}\ncatch (hit) {\n¶\n}", "x = {a: §}\n.hit;", "switch (x) {\ncase 1:\n¶\n}"},
		[]string{"x", "hit", "hits", "/[/}]hit\"/", "'};'", "x / 2 / hit", "`};\nhit(x);\n${§}\n`", "hit(§)", "x + §", "(() => {\n¶\n})"},
		[]string{"hit($A)", "hit", "$A + $B", "$X.hit", "function hit($$$) { $$$ }", "() => $BODY", "try { $$$ } catch (hit) { $$$ }"},
		[]string{`(class_declaration "class") @c`, `((regex) @r (#match? @r "hit"))`, `(method_definition (_ (return_statement "return"))) @m`},
	},
	{
		lang.Rust, "rs",
		[]string{"/* /* } */ hit(x); */", "use hit::x;", "#[hit]\nfn hit<'a>(x: &'a T) {\n¶\n}", "impl T {\nfn miss() {\n¶\n}\nfn hit() {}\n}", "const X: T = §;", "struct S<'hit> {\nx: &'hit T,\n}"},
		[]string{"x += 1;", "let hit = §;", "return §;", "hit(§);", "miss(§);", "if x {\n¶\n}\nelse {\n¶\n}", "'a: loop {\n¶\n}", "match x {\nhit => {\n¶\n}\n_ => §,\n}"},
		[]string{"x", "hit", "hits", "'{'", "r#\"\"};\nhit(x);\n\"#", "\"\n}\n\"", "hit(§)", "x + §", "(|| {\n¶\n})"},
		[]string{"hit($A)", "hit", "$A + $B", "let $X = $V", "impl T { $$$ }", "match $X { $$$ARMS }"},
		[]string{`(expression_statement (if_expression (else_clause "else"))) @e`, `(function_item (block (let_declaration "let"))) @f`},
	},
	{
		lang.Java, "java",
		[]string{"import hit.T;", "class T {\nint hit = §;\nvoid miss() {\n¶\n}\nT() {\n¶\n}\n}", "enum E {\nA, B;\nE() {}\nvoid hit() {\n¶\n}\n}"},
		[]string{"x++;", "return §;", "hit(§);", "miss(§);", "if (§) {\n¶\n}\nelse {\n¶\n}", "switch (x) {\ncase 1:\n¶\n}"},
		[]string{"x", "hit", "'}'", "\"\"\"\n};\nhit(x);\n\"\"\"", "hit(§)", "x + §", "new T() {\nvoid hit() {\n¶\n}\n}"},
		[]string{"hit($A)", "hit", "$A + $B", "void hit() { $$$ }", "new T() { $$$ }"},
		[]string{`(constructor_declaration name: (_) @n (#eq? @n "E"))`, `(switch_block_statement_group (switch_label "case")) @g`},
	},
}

func (s *sampler) program(t *rapid.T) string { return s.run(t, s.definitions, 3) + "\n" }

func (s *sampler) run(t *rapid.T, templates []string, depth int) string {
	lines := make([]string, rapid.IntRange(1, 4).Draw(t, "length"))
	for i := range lines {
		lines[i] = s.expand(t, templates, depth)
	}
	return strings.Join(lines, "\n")
}

func (s *sampler) expand(t *rapid.T, templates []string, depth int) string {
	if depth < 0 {
		templates = templates[:2]
	}
	var text strings.Builder
	// Rapid favours small numbers, and the remainder spreads them out.
	for _, r := range templates[rapid.Uint32().Draw(t, "template")%uint32(len(templates))] {
		switch r {
		case '§':
			text.WriteString(s.expand(t, s.expressions, depth-2))
		case '¶':
			text.WriteString("  " + strings.ReplaceAll(s.run(t, s.statements, depth-1), "\n", "\n  "))
		default:
			text.WriteRune(r)
		}
	}
	return text.String()
}
