package bitset_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/bitset"
	"rts/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 200) }

func TestRangesAndNextAgreeWithASliceOfBools(t *testing.T) {
	const n = 192
	place := rapid.IntRange(0, n)
	rapid.Check(t, func(t *rapid.T) {
		set, plain := bitset.Set{1, 2, 3, 4}.Resized(n), make([]bool, n)
		for range rapid.IntRange(0, 3).Draw(t, "ranges") {
			from, end := place.Draw(t, "from"), place.Draw(t, "end")
			set.AddRange(from, end)
			for i := from; i < end; i++ {
				plain[i] = true
			}
		}
		for i := range n + 1 {
			want := slices.Index(plain[i:], true)
			if want >= 0 {
				want += i
			}
			if got := set.Next(i); got != want {
				t.Fatalf("Next(%d) = %d, want %d", i, got, want)
			}
		}
	})
}
