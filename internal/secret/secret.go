// Package secret hides private keys and access tokens in text.
//
// Text is masked as it is read, before anything is indexed or matched, so no
// pattern can probe a masked value. Masking keeps every offset and line, and
// depends on nothing but the text. Only shapes that are rarely anything else
// are masked; a password in an assignment is not one of them.
package secret

import (
	"regexp"
	"strings"
	"sync"

	"rts/internal/literal"
)

// A masked span starts with the label, if that fits, and goes on with fill.
const (
	label = "[MASKED]"
	fill  = '#'
)

// anchors finds the places where a secret could be.
var anchors = sync.OnceValue(func() *literal.Finder {
	needles := []literal.Needle{{Text: keyAnchor}}
	for _, shape := range shapes {
		if needle := (literal.Needle{Text: shape.prefix[shape.anchor:]}); needle != needles[len(needles)-1] {
			needles = append(needles, needle)
		}
	}
	return literal.New(needles...)
})

// Mask overwrites the secrets in text and reports whether there were any. What
// tells their kind, such as a token's prefix, is kept. It takes linear time.
func Mask(text []byte) bool {
	finder, masked := anchors(), false
	for at := 0; ; {
		i := finder.Index(text[at:])
		if i < 0 {
			return masked
		}
		at += i
		if end := max(maskKey(text, at), maskToken(text, at)); end > 0 {
			at, masked = end, true
		} else {
			at++
		}
	}
}

func overwrite(span []byte) {
	for i := range span {
		span[i] = fill
	}
	if len(span) >= len(label) {
		copy(span, label)
	}
}

var (
	urlUser      = regexp.MustCompile(`(://)[^/\s]+@`)
	urlParameter = regexp.MustCompile(`(?i)([?&][\w-]*(?:token|secret|password|key|signature|sig)=)[^&\s"']+`)
)

// Scrub returns s fit for a log: masked, and without the credentials of any URL.
// Scrub before shortening, since part of a secret may not be recognised.
func Scrub(s string) string {
	text := []byte(s)
	if Mask(text) {
		s = string(text)
	}
	if strings.Contains(s, "://") {
		s = urlUser.ReplaceAllString(s, "${1}"+label+"@")
		s = urlParameter.ReplaceAllString(s, "${1}"+label)
	}
	return s
}
