package ngram_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/bitset"
	"rts/internal/ngram"
	"rts/internal/regex"
	"rts/internal/regex/regextest"
	"rts/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 200) }

// varied has so many 5-grams that a block with it fills a signature.
var varied = func() (text string) {
	for n := range 2200 {
		text += fmt.Sprintf("%03x\n", n)
	}
	return text
}()

func candidates(b *ngram.Builder, blocks []string, q ngram.Query) []int {
	for _, block := range blocks {
		b.Add([]byte(block))
	}
	set := bitset.New(len(blocks))
	set.AddRange(0, len(blocks))
	ngram.NewIndex(b.Finish()).Narrow(set, q, nil)
	return slices.Collect(set.All())
}

func TestNoMatchingBlockIsRuledOut(t *testing.T) {
	b := new(ngram.Builder)
	rapid.Check(t, func(t *rapid.T) {
		var blocks []string
		for _, text := range rapid.SliceOfN(regextest.Text(), 1, 8).Draw(t, "blocks") {
			gap := rapid.SampledFrom([]int{0, 0, 1, 254, 255, 256, 510, 3000}).Draw(t, "gap")
			blocks = append(blocks, make([]string, gap)...)
			columns := rapid.SampledFrom([]int{0, 0, 1, 7, 8, 63}).Draw(t, "columns")
			blocks = append(append(blocks, slices.Repeat([]string{varied}, columns)...), text)
		}
		pattern := regextest.Pattern(true).Draw(t, "pattern")
		re, err := regex.Compile(pattern, regex.Options{Multiline: true})
		if err != nil {
			t.Fatal(err)
		}
		got, plain := candidates(b, blocks, re.Query()), regexp.MustCompile("(?m)"+pattern)
		for i, block := range blocks {
			if _, found := slices.BinarySearch(got, i); !found && plain.MatchString(block) {
				t.Fatalf("%s rules out block %d, %q", re.Query(), i, block)
			}
		}
	})
}

func TestGapsPastOneSkip(t *testing.T) {
	want := []int{0, 255 * 256, 2*255*256 + 1}
	blocks := make([]string, want[2]+1)
	for _, i := range want {
		blocks[i] = "rare\n"
	}
	if got := candidates(new(ngram.Builder), blocks, ngram.Literal("rare", false)); !slices.Equal(got, want) {
		t.Errorf("blocks %v, want %v", got, want)
	}
}

func TestFiltersRuleOut(t *testing.T) {
	blocks := []string{
		"call fput(file);\n",
		"PM_RESUME\n",
		"pm_resume\n",
		"M_R PM_ _RE RES ESU SUM UME\n", // every trigram, and no 5-gram
		"pm_re\u017fume\n",
	}
	for i := range blocks {
		blocks[i] += varied
	}
	for _, c := range []struct {
		query ngram.Query
		want  []int
	}{
		{ngram.Literal("fput", false), []int{0}},
		{ngram.Literal("PM_RESUME", false), []int{1}},
		{ngram.Literal("PM_RESUME", true), []int{1, 2, 4}},
		{ngram.Or(ngram.Literal("fput", false), ngram.Literal("PM_RESUME", false)), []int{0, 1}},
		{ngram.And(ngram.Literal("fput", false), ngram.Literal("resume", false)), nil},
		{ngram.Literal("zz", false), []int{0, 1, 2, 3, 4}},
	} {
		if got := candidates(new(ngram.Builder), blocks, c.query); !slices.Equal(got, c.want) {
			t.Errorf("%s: blocks %v, want %v", c.query, got, c.want)
		}
	}
}

func TestBlocksPastTheMemoryLimitStayCandidates(t *testing.T) {
	noise := make([]byte, 1500<<14)
	for i, x := 0, uint32(1); i < len(noise); i++ {
		x = x*1664525 + 1013904223
		noise[i] = byte(x >> 24)
	}
	var blocks []string
	for block := range slices.Chunk(noise, 1<<14) {
		blocks = append(blocks, string(block))
	}
	blocks = append(blocks, "the needle\n")
	got := candidates(new(ngram.Builder), blocks, ngram.Literal("the needle", false))
	if !slices.Contains(got, 1500) || !slices.Contains(got, 1499) || slices.Contains(got, 0) {
		t.Errorf("%d candidates, want only the last blocks", len(got))
	}
}

func BenchmarkBuild(b *testing.B) {
	var text strings.Builder
	for i := 0; text.Len() < 16<<10; i++ {
		fmt.Fprintf(&text, "\tif (!inode_trylock(inode%x)) return -EAGAIN; /* %d */\n", i*i, i)
	}
	block, builder := []byte(text.String()), new(ngram.Builder)
	b.SetBytes(int64(len(block)) * 1000)
	for b.Loop() {
		for range 1000 {
			builder.Add(block)
		}
		builder.Finish()
	}
}
