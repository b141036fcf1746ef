package ignore

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 150) }

func TestMatch(t *testing.T) {
	for _, c := range []struct{ rules, excluded, kept string }{
		{"a", "a d/a a/", "ab a/b"},
		{"/a", "a", "d/a"},
		{"d/a", "d/a", "x/d/a"},
		{"a/", "a/ d/a/", "a"},
		{"*.o\n!b.o", "a.o .o d/c.o", "b.o a.os"},
		{"d/*\n!d/keep", "d/a d/e/", "d/ d/keep d/e/f"},
		{"a?c", "abc", "ac a/c aéc"},
		{"[!a-c]x", "dx", "ax x"},
		{"[[:digit:]]]", "1]", "a]"},
		{"a/**/b", "a/b a/x/y/b", "ab x/a/b"},
		{"a/**", "a/b a/b/c", "a/"},
		{"c++(1)$*|x*", "c++(1)$|x c++(1)$a|xb", "c1 x"},
		{`\#a` + "\n" + `\!b` + "\n#c", "#a !b", "#c"},
		{"\ufeffa  \r\nb\r\n", "a b", "c"},
		{"a[\nb\\", "", `a[ a b\ b`},
		{strings.Repeat("**/", 100_000) + "a*b*c", "x/y/abc", "x/y/acb"},
	} {
		rules := Parse("rules", []byte(c.rules), false)
		for want, paths := range map[bool]string{true: c.excluded, false: c.kept} {
			for path := range strings.FieldsSeq(paths) {
				if rules.Match(strings.CutSuffix(path, "/")).Excludes() != want {
					t.Errorf("%.40q excludes %q: %v", c.rules, path, !want)
				}
			}
		}
	}
}

// TestAgreesWithGit compares the line that decides each path with the one that
// git check-ignore names.
func TestAgreesWithGit(t *testing.T) {
	git, dir := testenv.Tool(t, "git"), t.TempDir()
	run := func(t rapid.TB, input string, args ...string) string {
		cmd := exec.Command(git, args...)
		cmd.Dir, cmd.Stdin, cmd.Env = dir, strings.NewReader(input), []string{"GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.Output()
		if len(out) == 0 {
			t.Fatalf("git %q: %v", args, err)
		}
		return string(out)
	}
	run(t, "", "init")
	joined := func(separator string, most int, part *rapid.Generator[string]) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(part, 1, most), func(parts []string) string { return strings.Join(parts, separator) })
	}
	letters := []string{"a", "b", "a", ".o", "B", "é", "\xff", "+", "(", "$", "]", "-", " ", "#", "!", "~"}
	wildcards := []string{"*", "*", "?", "[ab]", "[!a]", "[^a-b]", "[]-]", "[[:alpha:]]", "[b-a]", `[\]a]`, "[a-", `\`, `\ `, `\*`, "[[:a]"}
	piece := rapid.OneOf(rapid.SampledFrom(letters), rapid.SampledFrom(wildcards))
	// Versions of git differ on a "**" that shares its component.
	component := rapid.OneOf(rapid.SampledFrom([]string{"**", "*", ""}), joined("", 3, piece).Filter(func(s string) bool { return !strings.Contains(s, "**") }))
	rapid.Check(t, func(t *rapid.T) {
		text := joined("\n", 6, joined("/", 3, component)).Draw(t, "rules")
		paths := rapid.SliceOfN(joined("/", 3, joined("", 2, rapid.SampledFrom(letters))), 40, 40).Draw(t, "paths")
		fold := rapid.Bool().Draw(t, "fold") && !strings.Contains(text, `\B`) // git never matches that
		if err := os.WriteFile(filepath.Join(dir, ".gitignore"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		fields := strings.Split(run(t, strings.Join(paths, "\x00"), "-c", "core.ignoreCase="+strconv.FormatBool(fold), "check-ignore", "-znv", "--stdin"), "\x00")
		rules := Parse(".gitignore", []byte(text), fold)
		for i, path := range paths {
			var rule *Rule
			for end := 1; end <= len(path) && !rule.Excludes(); end++ {
				if end == len(path) || path[end] == '/' {
					rule = rules.Match(path[:end], end < len(path))
				}
			}
			line := ""
			if rule != nil {
				line = strconv.Itoa(rule.Line)
			}
			if want := fields[4*i+1]; line != want {
				t.Fatalf("%q is decided by line %q, and by git's %q", path, line, want)
			}
		}
	})
}
