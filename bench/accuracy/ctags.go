package main

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rts/bench/internal/lab"
	"rts/internal/facts"
)

// ctags makes an oracle of universal-ctags for one of its languages. Of its tags, those of the given kinds are scored.
//
// It names kinds and owners in its own way, so a tag and a definition agree if they have the same last name and line.
func ctags(language, kinds string) oracle {
	return oracle{
		name: "ctags", leastRecall: 97, mistaken: ctagsMistakes[language],
		tags: func(l *lab.Lab, files []string) (map[string][]tag, error) {
			return runCtags(l, language, strings.Fields(kinds), files)
		},
		translate: func(f *facts.File, i int) tag {
			d := &f.Definitions[i]
			scored := !d.Declaration && (d.Kind.Callable() || d.Kind.IsType() || d.Kind == facts.Heading)
			return tag{Name: d.Name, Kind: d.Kind.String(), Line: int(d.Line), scored: scored}
		},
		key: func(t tag) tag {
			return tag{Name: strings.ReplaceAll(t.Name[strings.LastIndexAny(t.Name, ".:")+1:], " ", ""), Line: t.Line}
		},
	}
}

// ctagsMistakes knows a tag that is no function by its source line, without asking rts.
var ctagsMistakes = map[string]func(t tag, line string) bool{
	// It calls every lambda, lambda parameter and loop variable a method.
	"Kotlin": func(t tag, line string) bool {
		return t.Kind == "method" && !holds(line, `\bfun\b[^=]*?`, t.Name, `\W?\s*\(`)
	},
	// It takes the name before the = on any line that holds the letters "function".
	"Lua": func(t tag, line string) bool {
		return !holds(line, `\bfunction\s+[\w.:]*`, t.Name, `\s*\(`) && !holds(line, "", t.Name, `\W*=\s*function\b`)
	},
}

func holds(line, before, name, after string) bool {
	return regexp.MustCompile(before + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + after).MatchString(line)
}

func runCtags(l *lab.Lab, language string, kinds, files []string) (map[string][]tag, error) {
	program, err := l.Conda("universal-ctags", "ctags")
	if err != nil {
		return nil, err
	}
	out, err := outputFor(files, program, "--options=NONE", "--language-force="+language, "--extras=-{anonymous}{subparser}{guest}",
		"--sort=no", "-x", "--_xformat=%F\t%n\t%K\t%N", "-L")
	if err != nil {
		return nil, err
	}
	tags := make(map[string][]tag)
	for _, file := range files {
		tags[file] = nil
	}
	for line := range bytes.Lines(out) {
		fields := strings.SplitN(strings.TrimSuffix(string(line), "\n"), "\t", 4)
		if len(fields) < 4 {
			continue // the rest of a name that holds a newline
		}
		number, err := strconv.Atoi(fields[1])
		if err != nil {
			return nil, err
		}
		tags[fields[0]] = append(tags[fields[0]], tag{Name: fields[3], Kind: fields[2], Line: number, scored: slices.Contains(kinds, fields[2])})
	}
	return tags, nil
}
