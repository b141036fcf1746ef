package fuzz

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rts/internal/ignore"
	"rts/internal/rtstest"
)

// FuzzIgnore compares the files that any .gitignore leaves with those that git lists.
func FuzzIgnore(f *testing.F) {
	for _, seed := range []string{
		"*.go\n!a.go", "/b\n", "d/\n!d/a", "d/*\n!d/a", "**/e/**", "[!a]\n", "a?go\r\n", "\\#c\n\\!x\n", "x\\ \nb  \n",
		"[[:upper:]]*", "[a-c].[]g]o", "\ufeffb", "d/**/b", "é", "??", "a+(b)$", "***/a", "[", "a\\",
		"d**/b", `d/**\/b`, "*\n!*/", "[]-b]", "[[:upper:]-b]", "b\x00x",
	} {
		f.Add([]byte(seed))
	}
	paths := []string{"!x", "#c", "B", "[", "a", "a+(b)$", "a.go", "b", "c.go", "d/a", "d/b", "d/e/a.go", "d/e/f/b", "e/b", "x ", "é"}
	w := rtstest.New(f, nil)
	w.Git("init", "-q")
	for _, path := range paths {
		w.Write(path, "")
	}
	disputed := regexp.MustCompile(`(?m)(^[^!/*\n]|.[^/*\n])\*\*`)
	f.Fuzz(func(t *testing.T, text []byte) {
		if disputed.Match(text) {
			t.Skip(`versions of git differ on a "**" that ends a name`)
		}
		if err := os.WriteFile(w.Path(".gitignore"), text, 0o644); err != nil {
			t.Fatal(err)
		}
		output, err := w.Command("git", "ls-files", "-z", "--others", "--exclude-standard").Output()
		if err != nil {
			t.Fatal(err)
		}
		want := slices.DeleteFunc(strings.Split(string(output), "\x00"), func(path string) bool { return path == "" || path == ".gitignore" })

		rules := ignore.Parse(".gitignore", text, false)
		got := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
			for i := range len(path) {
				if path[i] == '/' && rules.Match(path[:i], true).Excludes() {
					return true
				}
			}
			return rules.Match(path, false).Excludes()
		})
		if !slices.Equal(got, want) {
			t.Fatalf("%q:\n got %q\nwant %q", text, got, want)
		}
	})
}
