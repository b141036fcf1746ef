package fuzz

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/methods/grep"
	"rts/protocol"
)

// haystack has many small files, so that the index has something to rule out,
// and one of several blocks.
func haystack() rtstest.Files {
	words := strings.Fields(`a b ab abc abcde kv k_v Kelvin \u212Aelvin ſtop STOP stop straße ошибка ОШИБКА é 模块 😀
		PM_RESUME pm_resume inode_lock inode_lock_shared fput(f); x+=1 [0] 80 8080 foo|bar`)
	random := rand.New(rand.NewPCG(1, 2))
	text := func(lines int) string {
		var b strings.Builder
		for range lines {
			for range random.IntN(4) {
				b.WriteString(strings.ReplaceAll(words[random.IntN(len(words))], `\u212A`, "\u212A"))
				b.WriteString([]string{" ", "", "\t"}[random.IntN(3)])
			}
			b.WriteByte('\n')
		}
		return b.String()
	}
	files := rtstest.Files{"blocks.txt": strings.Repeat(strings.Repeat("-", 3000)+"\n", 3) + text(30) + strings.Repeat(strings.Repeat("=", 3000)+"\n", 3) + text(30), "unended.txt": "abc\nstop"}
	for i := range 40 {
		files[fmt.Sprintf("%02d.txt", i)] = text(i % 4)
	}
	return files
}

// FuzzGrep compares the indexed search with package regexp, run on every line.
func FuzzGrep(f *testing.F) {
	for _, seed := range []string{
		"abc", "inode_lock(_shared)?", `(?i)k.v|kv`, `^\s*$`, `80$`, `[A-Z]+_RESUME`, `\bst[aeiou]p\b`, "kelvin",
		`(?:ab){2,}|é+`, `\p{Cyrillic}{6}`, `[^a]bc?d*`, `fput\(.*\);`, `(a|ab)(c|bcd)e?`, `\Bb\B`, `\x{1F600}`, `\Aab|p\z`,
	} {
		f.Add(seed, false, true)
		f.Add(seed, true, true)
	}
	f.Add("foo|bar", true, false)

	files := haystack()
	paths := slices.Sorted(maps.Keys(files))
	snapshot := indexed(f, rtstest.New(f, files))
	f.Fuzz(func(t *testing.T, text string, ignoreCase, isRegex bool) {
		text = string([]rune(text)) // as JSON would carry it
		params := protocol.GrepParams{Text: text, Regex: isRegex, CaseInsensitive: ignoreCase, NoSymbols: true, Page: protocol.Page{Limit: protocol.MaxLimit}}
		result, err := ask(t, snapshot, protocol.Grep, grep.Grep, params)
		if err != nil {
			return
		}
		if !isRegex {
			text = regexp.QuoteMeta(text)
		}
		if ignoreCase {
			text = "(?i)" + text
		}
		plain, err := regexp.Compile(text)
		if err != nil {
			t.Skip("package regexp has tighter limits")
		}
		var got, want []string
		for _, match := range result.Matches {
			got = append(got, fmt.Sprint(match.File, ":", match.Line, ":", match.Column))
		}
		for _, path := range paths {
			for i, line := range slices.Collect(strings.Lines(files[path])) {
				if at := plain.FindStringIndex(strings.TrimSuffix(line, "\n")); at != nil {
					want = append(want, fmt.Sprint(path, ":", i+1, ":", at[0]+1))
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q:\n got %v\nwant %v", text, got, want)
		}
	})
}
