package literal

import (
	"bytes"
	"context"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 500) }

func lowerASCII(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] += 'a' - 'A'
		}
	}
	return string(b)
}

func TestIndexEqualsPlainSearch(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "A", "b", "q", "Q", "_", "\x7f", "é", "\xff", "\n", "0123456789abcdefghijklmnopqrstuvwxyz"})
	join := func(lo, hi int) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(piece, lo, hi), func(s []string) string { return strings.Join(s, "") })
	}
	needle := rapid.Custom(func(t *rapid.T) Needle {
		return Needle{Text: join(1, 4).Draw(t, "text"), Fold: rapid.Bool().Draw(t, "fold")}
	})
	rapid.Check(t, func(t *rapid.T) {
		needles := rapid.SliceOfN(needle, 1, 20).Draw(t, "needles")
		text := strings.Repeat(" ", rapid.IntRange(0, 70).Draw(t, "padding")) + join(0, 60).Draw(t, "haystack")
		want := -1
		for _, n := range needles {
			i := strings.Index(text, n.Text)
			if n.Fold {
				i = strings.Index(lowerASCII(text), lowerASCII(n.Text))
			}
			if i >= 0 && (want < 0 || i < want) {
				want = i
			}
		}
		f := New(needles...)
		if got := f.Index([]byte(text)); got != want {
			t.Fatalf("Index = %d, want %d", got, want)
		}
		if n := len(text) - f.shortest + 1; n > 0 {
			if fast, plain := skip(&f.probes, []byte(text), n), skipBytes(&f.probes, []byte(text), n); fast != plain {
				t.Fatalf("skip = %d, skipBytes = %d", fast, plain)
			}
		}
	})
}

func TestAnEndedContextStopsNearMisses(t *testing.T) {
	needle := strings.Repeat("a", 2*maxOffset) + "b"
	f, text := New(Needle{Text: needle}), []byte(strings.Repeat("a", 3*checkEvery)+needle)
	ctx, cancel := context.WithCancel(t.Context())
	if got := f.IndexUntil(ctx, text); got != 3*checkEvery {
		t.Errorf("before the end: %d", got)
	}
	cancel()
	if got := f.IndexUntil(ctx, text); got != -1 {
		t.Errorf("the search went on to %d", got)
	}
}

func BenchmarkIndex(b *testing.B) {
	text := bytes.Repeat([]byte("\tif (!inode_trylock(inode)) return -EAGAIN;\n"), 1000)
	f := New(Needle{Text: "inode_lock_shared"}, Needle{Text: "resume", Fold: true})
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		f.Index(text)
	}
}
