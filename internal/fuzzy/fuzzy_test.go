package fuzzy

import (
	"math/bits"
	"regexp"
	"strings"
	"testing"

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
		{"http/server", "net/http/server.go net/http/httptest/a/b/server.go hot/tip/observer.go", "server/http.go"},
	} {
		checkOrder(t, c.query, func(path []byte) (int, bool) { return NewQuery(c.query).Path(path, unlimited) }, c.ranked, c.refused)
	}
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
