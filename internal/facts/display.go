package facts

import (
	"bytes"
	"strings"
)

// The most bytes of a file that display text is made from. Text that is cut ends in an ellipsis.
const (
	maxSignature = 400
	maxDoc       = 2000
)

var signatureTidier = strings.NewReplacer("( ", "(", ", )", ")", " )", ")", ` \ `, " ")

// SignatureText returns the signature that span covers in text, on one line.
func SignatureText(text []byte, span Span) string {
	raw, ellipsis := clip(span.In(text), 4*maxSignature)
	line := signatureTidier.Replace(strings.Join(strings.Fields(raw), " "))
	if len(line) > maxSignature {
		line, ellipsis = clip([]byte(line), maxSignature)
	}
	line = strings.TrimSuffix(line, "=>")
	return strings.TrimRight(line, ` {:;,=\`) + ellipsis
}

// DocText returns the doc comment or docstring that span covers in text, without its markers and indentation.
func DocText(text []byte, span Span) string {
	raw, ellipsis := clip(span.In(text), maxDoc)
	marker := "" // the bytes that may open each line
	switch unprefixed := strings.TrimLeft(raw, "rRuU"); {
	case strings.HasPrefix(raw, "/*"):
		raw, marker = strings.TrimLeft(strings.TrimSuffix(raw[1:], "*/"), "*!<"), "*"
	case strings.HasPrefix(raw, "//"):
		marker = "/!"
	case strings.HasPrefix(raw, "--[["):
		raw = strings.TrimSuffix(raw[len("--[["):], "]]")
	case strings.HasPrefix(raw, "--"), strings.HasPrefix(raw, "#"):
		marker = raw[:1]
	case strings.HasPrefix(unprefixed, `"`), strings.HasPrefix(unprefixed, "'"):
		raw = strings.Trim(unprefixed, unprefixed[:1])
	}
	lines := strings.Split(raw, "\n")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		// Sphinx's and Doxygen's markers for members end in a byte that may also begin the text.
		if first, rest, _ := strings.Cut(line, " "); marker != "" && (first == "#:" || first == "///<" || first == "//!<") {
			line = rest
		} else {
			line = strings.TrimLeft(line, marker)
		}
		lines[i] = strings.TrimSpace(line)
	}
	return strings.TrimSpace(strings.Join(lines, "\n")) + ellipsis
}

// clip returns at most limit bytes of raw as valid UTF-8, and the mark to put after them.
func clip(raw []byte, limit int) (text, ellipsis string) {
	if len(raw) > limit {
		return string(bytes.ToValidUTF8(raw[:limit], nil)), "…"
	}
	return string(bytes.ToValidUTF8(raw, []byte("\uFFFD"))), ""
}
