package secret

import (
	"bytes"
	"iter"
	"slices"
)

// A private key is a header and lines of base64, but in source code those lines
// come quoted, escaped, indented or commented out, and the header alone is a
// common constant in code that handles keys. So the key is taken to reach as far
// as long stretches of base64 follow each other closely, and on to the footer if
// that is near. Within it only base64 is masked, which leaves the syntax intact.
const (
	keyAnchor  = "-BEGIN "
	keyFooter  = "-END "
	minStretch = 32  // bytes of base64, over one line or several
	maxGap     = 512 // between stretches; room for the headers of an encrypted key
)

// maskKey masks the key whose header holds text[at:], and returns its end, or 0.
func maskKey(text []byte, at int) int {
	if !hasPrefix(text[at:], keyAnchor) {
		return 0
	}
	const longestTitle = 48
	start := at + len(keyAnchor)
	title, _, closed := bytes.Cut(text[start:min(start+longestTitle, len(text))], []byte("--"))
	if !closed || !bytes.Contains(title, []byte("PRIVATE KEY")) {
		return 0
	}
	start += len(title)
	key := text[start:]
	key = key[:keyLength(key)]
	for from, to := range base64Runs(key) {
		if slices.ContainsFunc(key[from:to], isAlphanumeric) { // "//" and "+" alone are syntax
			overwrite(key[from:to])
		}
	}
	if len(key) == 0 {
		return 0
	}
	return start + len(key)
}

// keyLength returns how much of the text after a header is key, or 0.
func keyLength(text []byte) int {
	end := 0                // of the last long stretch
	stretch, before := 0, 0 // where the current stretch starts, and the previous run ends
	for from, to := range base64Runs(text) {
		if from-end > maxGap || from > 0 && hasPrefix(text[from-1:], keyAnchor) {
			break
		}
		if from > 0 && hasPrefix(text[from-1:], keyFooter) {
			if end > 0 {
				end = from
			}
			break
		}
		if from != before+1 || text[before] != '\n' {
			stretch = from
		}
		before = to
		// Only the first stretch has to differ from a long identifier.
		if to-stretch >= minStretch && (end > 0 || looksEncoded(text[stretch:to])) {
			end = to
		}
	}
	return end
}

// looksEncoded holds for the start of a key in each of the usual formats.
func looksEncoded(stretch []byte) bool {
	capitals := 0
	for _, c := range stretch {
		if c-'A' < 26 {
			capitals++
		}
	}
	return capitals*4 >= len(stretch) || bytes.ContainsAny(stretch, "0123456789+")
}

// base64Runs yields the bounds of each run of base64, until a long way passes
// without one. The letter of an escaped line end is not base64; "\/" is.
func base64Runs(text []byte) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for i, last := 0, 0; i < len(text) && i-last <= maxGap; i++ {
			from := i
			for i < len(text) && (isBase64(text[i]) || i > from && hasPrefix(text[i:], `\/`)) {
				i++
			}
			if i > from {
				if last = i; !yield(from, i) {
					return
				}
			}
			if hasPrefix(text[i:], `\n`) || hasPrefix(text[i:], `\r`) {
				i++
			}
		}
	}
}

func isBase64(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' || c == '=' }
