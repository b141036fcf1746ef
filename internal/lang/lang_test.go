package lang

import "testing"

func TestDetect(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a/b.go", "", "go"},
		{"a.go/b", "", ""},
		{"SETUP.PY", "", "python"},
		{"Main.Go", "", "go"},
		{"A.CPP", "", "cpp"},
		{"a.C", "", "cpp"},
		{"a.H", "", "cpp"},
		{"view.tsx", "", "typescript"},
		{"sub/CMakeLists.txt", "", "cmake"},
		{"bin/run", "#!/usr/bin/env -S X=1 python3.12 -u\n", "python"},
		{"bin/run", "#! /bin/sh -e\n", "bash"},
		{"bin/run", "#!\n", ""},
		{"a.rb", "#!/bin/sh\n", "ruby"},
		{"a.h", "#include <stdio.h>\n/* a\nclass of things */\nstruct class *c;\nclass = 1;\n", "c"},
		{"a.h", "#ifdef __cplusplus\nextern \"C\" {\n#endif\n", "c"},
		{"a.h", "/* x */\nclass Door;\n", "cpp"},
		{"a.h", "template<class T> T id(T);\n", "cpp"},
		{"a.h", "#include <vector>\n", "cpp"},
		{"a.h", "struct A { std::string s; };\n", "cpp"},
	} {
		if got := Detect(c.path, []byte(c.text)).String(); got != c.want {
			t.Errorf("Detect(%q, %q) = %q, want %q", c.path, c.text, got, c.want)
		}
	}
}

func TestEveryNameAndExtensionHasOneLanguage(t *testing.T) {
	for _, id := range All() {
		for _, name := range append(id.Aliases(), id.String()) {
			if got, _ := Lookup(name); got != id {
				t.Errorf("Lookup(%q) = %q, want %q", name, got, id)
			}
		}
		for _, extension := range id.Extensions() {
			if got := ByPath("x." + extension); got != id {
				t.Errorf("ByPath(x.%s) = %q, want %q", extension, got, id)
			}
		}
	}
}

func TestHeadersBelongToCAndCPP(t *testing.T) {
	if !C.Claims("a.h") || !CPP.Claims("a.h") || CPP.Claims("a.c") {
		t.Error("a.h must be claimed by both C and C++, and a.c by C alone")
	}
}

func TestIsSourceName(t *testing.T) {
	for path, want := range map[string]bool{"k.ts": true, "q.sql": true, "dump.txt": false, "logo.png": false} {
		if got := IsSourceName(path); got != want {
			t.Errorf("IsSourceName(%q) = %v", path, got)
		}
	}
}
