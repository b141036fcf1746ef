package fuzzy

import (
	"math/bits"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"rts/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 300) }

// checkOrder requires that all of ranked match, each at a higher cost than the one before, and that none of refused does.
func checkOrder(t *testing.T, pattern string, match func([]byte) (int, bool), ranked, refused string) {
	t.Helper()
	previous := -1
	for _, name := range strings.Fields(ranked) {
		cost, ok := match([]byte(name))
		if !ok || cost <= previous {
			t.Errorf("%q on %q: cost %d, match %v; want a match that costs more than %d", pattern, name, cost, ok, previous)
		}
		previous = cost
	}
	for _, name := range strings.Fields(refused) {
		if _, ok := match([]byte(name)); ok {
			t.Errorf("%q matches %q", pattern, name)
		}
	}
}

func TestQueryRanksNames(t *testing.T) {
	for _, c := range []struct{ query, ranked, refused string }{
		{"readFull", "readFull ReadFull read_full ReadFullLine tryReadFullLine", "FullRead read"},
		{"tcp connect", "tcp_connect tcp_v4_connect mptcp_subflow_connect", "udp_connect"},
		{"hs", "hs HTTPServer photographs", "sh"},
		{"prscfg", "parseConfig", "PIPE_REGISTER_SHADOW_COPY_CONTROL_FLAG_GROUP_MASK"},
		{"aabf", "AbstractAutowireBeanFactory", ""},
		{"alloc", "alloc allocate try_alloc kmalloc A_VERY_LONG_NAME_THAT_HOLDS_ALLOC_IN_ONE_PIECE", ""},
		{"ошиб", "ошибка Ошибка", "ошб"},
		{"==", "== operator==", "equal"},
	} {
		checkOrder(t, c.query, NewQuery(c.query).Name, c.ranked, c.refused)
	}
}

func TestQueryRanksPaths(t *testing.T) {
	for _, c := range []struct{ query, ranked, refused string }{
		{"server", "server.go net/http/server.go net/server_test.go server/docs/introduction.md", "serve.go"},
		{"Отчёт", "Отчёт.md отчёт.md", "отчет.md"},
		{"http/server", "net/http/server.go net/http/httptest/a/b/server.go hot/tip/observer.go", "server/http.go"},
	} {
		checkOrder(t, c.query, func(path []byte) (int, bool) { return NewQuery(c.query).Path(path, unlimited) }, c.ranked, c.refused)
	}
}

// plainCost tries every way to place letters in text after the one at previous, which is -1 at first.
func plainCost(letters, text []rune, previous int, mayJump bool) int {
	if len(letters) == 0 {
		return 0
	}
	least := unlimited
	for i := previous + 1; i < len(text); i++ {
		if unicode.ToLower(text[i]) != letters[0] {
			continue
		}
		encoded, at := []byte(string(text)), len(string(text[:i]))
		var cost int
		switch {
		case previous < 0:
			cost = int(startCost(encoded, at))
		case strings.Trim(string(text[previous+1:i]), "_") == "":
		case !mayJump:
			continue
		case startsWord(encoded, at):
			cost = costWordJump
		default:
			cost = costInnerJump
		}
		least = min(least, cost+plainCost(letters[1:], text, i, mayJump))
	}
	return least
}

// Я and ѯ end in the same byte, and я and р start with the same.
func TestQueryEqualsThePlainSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typed := rapid.OneOf(rapid.StringMatching(`[abA1][abB_]{0,3}`), rapid.StringMatching(`[aяЯ][bярѯ_]{0,3}`)).Draw(t, "typed")
		q, letters := NewQuery(typed), []rune(strings.ToLower(strings.ReplaceAll(typed, "_", "")))
		for _, name := range rapid.SliceOfN(rapid.StringMatching(`[abAB_1яЯрѯ]{1,24}`), 50, 50).Draw(t, "names") {
			want := plainCost(letters, []rune(name), -1, len(name) <= q.long())
			if !strings.Contains(name, typed) {
				want += costOtherCase
			}
			if cost, ok := q.Name([]byte(name)); ok != (want < unlimited) || ok && cost != len(name)+want {
				t.Fatalf("%q: cost %d, match %v; want %d", name, cost, ok, len(name)+want)
			}
		}
	})
}

func TestScatteredFindsSubsequences(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typed := rapid.StringMatching(`[abя]{1,4}|a{58,64}[ab]{4}`).Draw(t, "typed")
		text := rapid.StringMatching(`(a{55,66})?[abAB_я]{0,12}`).Draw(t, "text")
		rest := typed[:min(len(typed), maxPlaces)]
		for _, b := range []byte(strings.ToLower(text)) {
			if rest != "" && rest[0] == b {
				rest = rest[1:]
			}
		}
		if got := NewQuery(typed).scattered([]byte(text)); got != (rest == "") {
			t.Fatalf("got %v, with %q left", got, rest)
		}
	})
}

func TestNearRanksNames(t *testing.T) {
	checkOrder(t, "parseConfg", NewNear("parseConfg").Name, "ParseConfg parseConfig parse_config parseConfigs", "parse parseConflict")
	checkOrder(t, "Laod", NewNear("Laod").Name, "Load", "Lord2 Save")
}

func (f Filter) admits(name string) bool {
	lacking := func(want Traits) int {
		have := TraitsOf(name)
		return bits.OnesCount32(want.letters&^have.letters) + bits.OnesCount64(want.pairs&^have.pairs)
	}
	return lacking(f.Required) <= f.Spare && f.Admits(len(name), lacking(f.Preferred))
}

func TestFiltersAdmitEveryMatch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.StringMatching(`[abAB_1яЯ]{1,24}`), 50, 50).Draw(t, "names")
		typed := rapid.StringMatching(`[abAB_1яЯ]{1,9}`).Draw(t, "typed")
		glob := Glob(rapid.StringMatching(`[ab_я*?]{1,6}`).Draw(t, "glob"))
		oracle := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".").Replace(string(glob)) + "$")
		for _, name := range append(names, typed, typed+"c", "c"+strings.ToUpper(typed)) {
			for _, pattern := range []interface {
				Name([]byte) (int, bool)
				Filter() Filter
			}{NewQuery(typed), NewNear(typed), glob} {
				cost, ok := pattern.Name([]byte(name))
				filter := pattern.Filter()
				if filter.Limit(cost); ok && !filter.admits(name) {
					t.Fatalf("%T matches %q at cost %d, but its filter is %+v", pattern, name, cost, filter)
				}
			}
			if _, ok := glob.Name([]byte(name)); ok != oracle.MatchString(name) {
				t.Fatalf("glob on %q: %v", name, ok)
			}
		}
	})
}
