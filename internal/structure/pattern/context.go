package pattern

import "rts/internal/lang"

// A context is code around a place, marked …, where a fragment can stand. The
// first context in which a pattern parses says what it means.
type context struct {
	code string
	// also marks a place that gives a pattern a second meaning, as an object does
	// to the labelled statement a: b.
	also bool
	// typed marks a type. Many expressions look like one, so it is only a second
	// meaning of a pattern with a name in it, such as sync.Mutex.
	typed bool
}

func in(places ...string) (contexts []context) {
	for _, code := range places {
		contexts = append(contexts, context{code: code})
	}
	return contexts
}

func also(code string) []context   { return []context{{code: code, also: true}} }
func asType(code string) []context { return []context{{code: code, also: true, typed: true}} }

// contextsOf lists a language's contexts. Those that end in a body come last:
// they let the head of a definition or statement stand for the whole.
func contextsOf(id lang.ID) [][]context {
	switch id {
	case lang.Go:
		return [][]context{in("func x() {\n…\n}\n", "…\n"), asType("var x …\n"), also("var x = x{…}\n"), in(
			"func x() { switch {\n…\n} }\n", "func x() { select {\n…\n} }\n",
			"type x struct {\n…\n}\n", "type x interface {\n…\n}\n", "func x() {\n… {}\n}\n")}
	case lang.Python:
		return [][]context{in("…\n", "x(…)\n", "{…}\n", "if x: pass\n…\n", "try: pass\n…\n", "…\ndef x(): pass\n",
			"match x:\n …\n", "…: pass\n")}
	case lang.JavaScript:
		return scriptContexts(nil)
	case lang.TypeScript:
		return scriptContexts(append(asType("let x: …\n"), in("interface X {\n…\n}")...))
	case lang.Rust:
		return [][]context{in("fn x() {\n…\n;}"), asType("type X = …;"), in(
			"fn x() { match x {\n…\n} }", "struct X {\n…\n}", "fn x() {\n… {}\n}")}
	case lang.C:
		return [][]context{in("int x = (…);", "void x() {\n…\n;}", "…\n", "struct x {\n…\n;};", "int x[] = {…};",
			"void x() { if (x) {} …\n}", "void x(…);")}
	case lang.CPP:
		return [][]context{in("int x = (…);", "void x() {\n…\n}", "void x() {\n…\n;}", "…\n"), asType("using X = …;"), in(
			"class X {\n…\n};", "class X {\n…;\n};", "int x[] = {…};", "void x() { try {} …\n}", "void x(…);", "… {}")}
	case lang.Java:
		return [][]context{in("class X { void x() {\n…\n;} }"), also("class X {\n…\n;}"), asType("class X { X<…> x; }"), in(
			"…\n;", "… class X {}", "class X { void x() { try {} …\n} }", "class X { void x() { switch (x) {\n…\n} } }",
			"class X {\n… {}\n}")}
	case lang.CSharp:
		return [][]context{in("class X { object x = (…); }", "class X { void x() {\n…\n;} }"),
			also("class X {\n…\n}"), asType("class X { X<…> x; }"), in(
				"class X {\n…;\n}", "…\n;", "… class X {}", "class X { void x() { try {} …\n} }", "class X {\n… {}\n}")}
	case lang.Kotlin:
		return [][]context{in("fun x() {\n…\n}\n", "…\n"), asType("val x: …\n"), in(
			"class X {\n…\n}\n", "… class X\n", "fun x() { when (x) {\n…\n} }\n", "fun x() { try {} …\n}\n")}
	case lang.Swift:
		return [][]context{in("…\n"), asType("let x: …\n"), in("class X {\n…\n}\n", "switch x {\n…\n}\n", "… {}\n")}
	case lang.Scala:
		return [][]context{in("…\n", "object X {\n…\n}\n"), asType("val x: …\n"), in("val x = x match {\n…\n}\n")}
	case lang.Ruby:
		return [][]context{in("…\n", "x(…)\n", "begin\n…\nend\n", "case x\n…\nend\n", "…\nend\n")}
	case lang.PHP:
		return [][]context{in("<?php\n…\n;"), also("<?php class X {\n…\n}"), in("<?php class X {\n…;\n}", "<?php [\n…\n];",
			"<?php try {} …\n", "<?php\n… {}")}
	case lang.Lua:
		return [][]context{in("…\n", "x = …\n", "x = {…}\n", "…\nend\n")}
	case lang.Protobuf:
		const head = "syntax = \"proto3\";\n"
		return [][]context{in(head+"…\n;", head+"message X {\n…\n;}", head+"service X {\n…\n;}", head+"enum X {\n…\n;}", "…\n")}
	}
	return [][]context{in("…\n")}
}

func scriptContexts(types []context) [][]context {
	return [][]context{in("…\n"), also("x = {\n…\n}"), in("class X {\n…\n}"), types,
		in("switch (x) {\n…\n}", "try {} …\n", "… class X {}", "<x … />", "… {}")}
}

// nameSpellings lists how a language spells the things that holes mostly stand for.
func nameSpellings(id lang.ID) []spelling {
	switch id {
	case lang.PHP:
		return []spelling{asName, asVariable}
	case lang.Ruby:
		return []spelling{asName, asConstant}
	}
	return []spelling{asName}
}

// endsStatementsWithLines reports whether a semicolon is just a way to write a
// line end, so that a pattern with one must match code without.
func endsStatementsWithLines(id lang.ID) bool {
	switch id {
	case lang.Go, lang.Python, lang.Kotlin, lang.Swift, lang.Scala, lang.Ruby, lang.Lua, lang.Bash:
		return true
	}
	return false
}
