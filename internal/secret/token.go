package secret

import (
	"bytes"
	"strings"
	"sync"
)

// A shape is a kind of token: a prefix, then at least so many bytes that are
// letters, digits or among its punctuation.
type shape struct {
	prefix      string
	anchor      int // prefix[anchor:] is what is searched for, as it starts with rarer bytes
	length      int
	punctuation string
	exact       bool // and no more than so many
	capitals    bool // with no small letter
	wrapped     bool // it is base64, which may go on in the next lines
	assigned    bool // the prefix is a name, and quotes, space, ":" or "=" follow it
}

// shapes with similar anchors are adjacent, which keeps the search selective.
// An index remembers which files had nothing to mask, so a new shape needs a new
// version of the text segments.
var shapes = [...]shape{
	{prefix: "AKIA", length: 16, exact: true, capitals: true},                               // AWS
	{prefix: "ASIA", length: 16, exact: true, capitals: true},                               // AWS, temporary
	{prefix: "AIza", length: 35, punctuation: "_-"},                                         // Google API
	{prefix: "GOCSPX-", anchor: 4, length: 24, punctuation: "_-"},                           // Google OAuth client
	{prefix: "AGE-SECRET-KEY-1", anchor: 12, length: 58},                                    // age
	{prefix: "SG.", length: 66, punctuation: "_-."},                                         // SendGrid
	{prefix: "LS0tLS1CRUdJTiBQUklWQVRFIEtF", length: 20, punctuation: "+/=", wrapped: true}, // a private key, encoded once more
	{prefix: "LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBL", length: 20, punctuation: "+/=", wrapped: true},
	{prefix: "LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtF", length: 20, punctuation: "+/=", wrapped: true},
	{prefix: "LS0tLS1CRUdJTiBPUEVOU1NIIFBSSVZBVEUgS0VZ", length: 20, punctuation: "+/=", wrapped: true},
	{prefix: "SECRET_ACCESS_KEY", anchor: 12, length: 40, punctuation: "+/", exact: true, assigned: true}, // AWS
	{prefix: "secret_access_key", anchor: 12, length: 40, punctuation: "+/", exact: true, assigned: true},
	{prefix: "SecretAccessKey", anchor: 11, length: 40, punctuation: "+/", exact: true, assigned: true},
	{prefix: "secretAccessKey", anchor: 11, length: 40, punctuation: "+/", exact: true, assigned: true},
	{prefix: "ghp_", length: 36}, // GitHub
	{prefix: "gho_", length: 36},
	{prefix: "ghu_", length: 36},
	{prefix: "ghs_", length: 36},
	{prefix: "ghr_", length: 36},
	{prefix: "github_pat_", anchor: 2, length: 59, punctuation: "_"},
	{prefix: "glpat-", length: 20, punctuation: "_-."}, // GitLab
	{prefix: "hf_", length: 34},                        // Hugging Face
	{prefix: "npm_", length: 36},
	{prefix: "pypi-AgE", anchor: 4, length: 50, punctuation: "_-"},
	{prefix: "sk-", length: 32}, // OpenAI
	{prefix: "sk-proj-", length: 32, punctuation: "_-"},
	{prefix: "sk-svcacct-", length: 32, punctuation: "_-"},
	{prefix: "sk-ant-", length: 32, punctuation: "_-"}, // Anthropic
	{prefix: "sk_live_", anchor: 1, length: 24},        // Stripe
	{prefix: "rk_live_", anchor: 1, length: 24},
	{prefix: "xoxa-", length: 24, punctuation: "-"}, // Slack
	{prefix: "xoxb-", length: 24, punctuation: "-"},
	{prefix: "xoxp-", length: 24, punctuation: "-"},
	{prefix: "xoxr-", length: 24, punctuation: "-"},
	{prefix: "xoxs-", length: 24, punctuation: "-"},
	{prefix: "hooks.slack.com/services/", anchor: 10, length: 40, punctuation: "/"},
	{prefix: "ya29.", length: 40, punctuation: "_-."},           // Google OAuth access
	{prefix: ".eyJ", anchor: 1, length: 40, punctuation: "_-."}, // a JSON web token's claims and signature
}

// shapesByAnchor lists the shapes by the first byte of their anchor.
var shapesByAnchor = sync.OnceValue(func() *[256][]*shape {
	var table [256][]*shape
	for i, shape := range shapes {
		c := shape.prefix[shape.anchor]
		table[c] = append(table[c], &shapes[i])
	}
	return &table
})

// maskToken masks the token whose anchor is text[at:], and returns its end, or 0.
func maskToken(text []byte, at int) int {
	for _, shape := range shapesByAnchor()[text[at]] {
		start := at - shape.anchor
		if start < 0 || !hasPrefix(text[start:], shape.prefix) {
			continue
		}
		if isAlphanumeric(text[start]) && !startsWord(text, start) {
			continue
		}
		body := text[start+len(shape.prefix):]
		if shape.assigned {
			body = bytes.TrimLeft(body, " \t\"'\\:=>]")
		}
		if n := shape.measure(body); n > 0 {
			if overwrite(body[:n]); shape.wrapped {
				n += maskWrapped(body[n:])
			}
			return len(text) - len(body) + n
		}
	}
	return 0
}

// maskWrapped masks the lines of nothing but base64 that follow the line end at
// the start of text, and returns where they end.
func maskWrapped(text []byte) (end int) {
	for hasPrefix(text[end:], "\n") {
		line := bytes.TrimLeft(text[end+1:], " \t")
		n := 0
		for n < len(line) && isBase64(line[n]) {
			n++
		}
		if n == 0 || end == 0 && n < minStretch || n < len(line) && strings.IndexByte("\n\"'`", line[n]) < 0 {
			break
		}
		overwrite(line[:n])
		if end = len(text) - len(line) + n; n < minStretch { // a short line is the last
			break
		}
	}
	return end
}

// measure returns the length of the token that body starts with, or 0. It reads
// few bytes unless it succeeds.
func (s *shape) measure(body []byte) int {
	n := 0
	for ; n < len(body) && (isAlphanumeric(body[n]) || strings.IndexByte(s.punctuation, body[n]) >= 0); n++ {
		if s.exact && n == s.length || s.capitals && body[n] >= 'a' {
			return 0
		}
	}
	if n < s.length {
		return 0
	}
	return n
}

// startsWord reports whether no letter or digit comes before text[at], other
// than in an escape such as \n or %20.
func startsWord(text []byte, at int) bool {
	return at == 0 || !isAlphanumeric(text[at-1]) || at >= 2 && text[at-2] == '\\' || at >= 3 && text[at-3] == '%'
}

func isAlphanumeric(c byte) bool { return (c|0x20)-'a' < 26 || c-'0' < 10 }

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}
