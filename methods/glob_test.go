package methods

import (
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"pgregory.net/rapid"
)

func TestASuffixGlobEqualsTheGeneralMatch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := "*" + rapid.StringOfN(rapid.RuneFrom([]rune("a.é,?*")), 0, 3, -1).Draw(t, "rest")
		name := rapid.StringOfN(rapid.RuneFrom([]rune("a.é,")), 1, 5, -1).Draw(t, "name")
		gs, err := parseGlobs([]string{pattern}, "")
		if err != nil {
			t.Fatal(err)
		}
		if got, want := gs.admit("dir/"+name), doublestar.MatchUnvalidated(pattern, name); got != want {
			t.Fatalf("admitted: %v, want %v", got, want)
		}
	})
}
