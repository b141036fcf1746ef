package regex

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/regex/regextest"
	"rts/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 2000) }

func TestPlan(t *testing.T) {
	for pattern, want := range map[string]string{
		`needle`:             `"needle"`,
		`(?i)Needle`:         `~"NEEDLE"`,
		`foo.*bar`:           `"foo" "bar"`,
		`(get|set)_name`:     `("get_name"|"set_name")`,
		`colou?r`:            `("colour"|"color")`,
		`ab+c`:               `"ab" "bc"`,
		`[A-Z]+_SUSPEND`:     `"_SUSPEND"`,
		`x{3,}y`:             `"xxx" "xxxy"`,
		`(?i)на`:             `("НА"|"На"|"нА"|"на")`,
		`foo|\w+`:            `all`,
		`(foo)*`:             `all`,
		`a\x{FFFD}b`:         `"a" "b"`,
		`^\bend\b$`:          `"end"`,
		`one\n\s*two`:        `"one" "two"`,
		`(a.c|d.f)_and_more`: `("a"|"d") ("a" "c"|"d" "f") ("c_and_more"|"f_and_more")`,
	} {
		re, err := Compile(pattern, Options{Multiline: true})
		if err != nil {
			t.Fatal(err)
		}
		if got := re.Query().String(); got != want {
			t.Errorf("%s: plan %s, want %s", pattern, got, want)
		}
	}
}

func TestBudget(t *testing.T) {
	for pattern, want := range map[string]error{
		`\pL{999}`:                 nil,
		`\pL{999}\pL{999}\pL{999}`: ErrTooComplex,
		`(a{1000}){1000}`:          ErrTooComplex,
		`a{1001}`:                  ErrTooComplex,
		"(" + strings.Repeat("x", 900) + "){1000}": ErrTooComplex,
		`a\nb`: ErrNeedsMultiline,
	} {
		if _, err := Compile(pattern, Options{}); !errors.Is(err, want) {
			t.Errorf("%.40s: %v, want %v", pattern, err, want)
		}
	}
	if _, err := Compile(`a{2,1}`, Options{}); err == nil || errors.Is(err, ErrTooComplex) {
		t.Errorf("a{2,1}: %v, want a syntax error", err)
	}
}

func all(t rapid.TB, pattern string, options Options, text string) (matches [][]int) {
	re, err := Compile(pattern, options)
	if err != nil {
		t.Fatalf("%q: %v", pattern, err)
	}
	m := re.Matcher(context.Background())
	m.Reset([]byte(text))
	for start, end := range m.All(0) {
		matches = append(matches, []int{start, end})
	}
	return matches
}

func TestMatchesAreThoseOfPackageRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		options := Options{IgnoreCase: rapid.Bool().Draw(t, "fold"), Multiline: rapid.Bool().Draw(t, "multiline")}
		pattern := regextest.Pattern(options.Multiline).Draw(t, "pattern")
		// Plain lines between the texts are what is searched in lanes.
		filler := strings.Repeat("-- ~~ --\n", rapid.SampledFrom([]int{0, 0, 100, 250, 700}).Draw(t, "filler"))
		text := strings.Join(rapid.SliceOfN(regextest.Text(), 1, 3).Draw(t, "texts"), filler)
		flags := map[bool]string{false: "(?m)", true: "(?mi)"}[options.IgnoreCase]
		plain := regexp.MustCompile(flags + pattern)
		want := plain.FindAllStringIndex(text, -1)
		if !options.Multiline {
			want = nil
			offset := 0
			for line := range strings.SplitSeq(text, "\n") {
				for _, m := range plain.FindAllStringIndex(line, -1) {
					want = append(want, []int{offset + m[0], offset + m[1]})
				}
				offset += len(line) + 1
			}
		}
		if got := all(t, pattern, options, text); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestWord(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          [][]int
	}{
		{`id`, "id ids _id éid id́ (id)", [][]int{{0, 2}, {22, 24}}},
		{`get|getter`, "getter", [][]int{{0, 6}}},
		{`-2`, "a-2 -2", [][]int{{4, 6}}},
		{`да`, "удар да", [][]int{{9, 13}}},
	} {
		if got := all(t, c.pattern, Options{Word: true}, c.text); !slices.EqualFunc(got, c.want, slices.Equal) {
			t.Errorf("%s in %q: got %v, want %v", c.pattern, c.text, got, c.want)
		}
	}
}

// noise is text on which [ab]*a[ab]{n} has a new state at nearly every byte.
func noise(n int) string {
	text := make([]byte, n)
	for i, x := 0, uint32(1); i < n; i++ {
		x = x*1664525 + 1013904223
		text[i] = "ab"[x>>31]
	}
	return string(text)
}

func TestStatesAreForgottenWithoutLosingTheMatch(t *testing.T) {
	const pattern = `a[ab]{30}c`
	text := noise(100_000) + "a" + strings.Repeat("b", 30) + "c"
	re, _ := Compile(pattern, Options{})
	m := re.Matcher(t.Context())
	m.Reset([]byte(text))
	if start, end, _ := m.Find(0); start != 100_000 || end != len(text) {
		t.Errorf("match from %d to %d", start, end)
	}
	if len(m.ahead.states) > 50_000 || m.ahead.cached > 2*maxCache {
		t.Errorf("%d states in %d bytes are kept", len(m.ahead.states), m.ahead.cached)
	}
}

func TestAnEndedContextStopsTheMatcher(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	re, _ := Compile(`[ab]*a[ab]{900}c`, Options{})
	m := re.Matcher(ctx)
	if m.Match([]byte(noise(1<<20)+"c")) || len(m.ahead.states) > 2 {
		t.Errorf("the matcher went on, to %d states", len(m.ahead.states))
	}
	if plain, _ := Compile("a", Options{}); plain.Matcher(ctx).Match([]byte("a")) {
		t.Error("the search for a plain string went on")
	}
}

func BenchmarkScan(b *testing.B) {
	text := []byte(strings.Repeat("\tif (!inode_trylock(inode)) return -EAGAIN; /* 42 */\n", 2000))
	for _, pattern := range []string{`down_read`, `(?i)mutex_\w+`, `[A-Z]{4}[0-9]{3}[a-z]`} {
		b.Run(pattern, func(b *testing.B) {
			re, _ := Compile(pattern, Options{})
			m := re.Matcher(b.Context())
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				m.Match(text)
			}
		})
	}
}
