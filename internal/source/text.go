package source

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rts/internal/lang"
	"rts/internal/secret"
)

// Text is a file's normalised text.
type Text struct {
	Bytes    []byte // nil for a binary file
	Verbatim bool   // Bytes equals the file on disk, so a range of it can be read from there
	Masked   bool   // a secret was overwritten
	Binary   bool   // it holds a NUL, and its name does not say that it is source code
}

// Decode turns a file's raw bytes into its text: a UTF-8 or UTF-16 byte-order
// mark is honoured and dropped, "\r\n" becomes "\n", and secrets are masked.
// Other bytes stay as they are, valid UTF-8 or not. Decode may overwrite raw,
// and the result may share its storage.
func Decode(path string, raw []byte) Text {
	text := DecodeMark(raw)
	verbatim := bytes.Equal(text, raw)
	if bytes.IndexByte(text, 0) >= 0 && !lang.IsSourceName(path) {
		return Text{Binary: true}
	}
	text = dropCarriageReturns(text)
	masked := secret.Mask(text)
	return Text{Bytes: text, Verbatim: verbatim && len(text) == len(raw) && !masked, Masked: masked}
}

// DecodeMark is the first step of Decode alone: it honours and drops a
// byte-order mark. Without one it returns raw.
func DecodeMark(raw []byte) []byte {
	if len(raw) == 0 || raw[0] < 0xEF { // no mark starts so, and the text is spared a copy
		return raw
	}
	// The UTF-16 decoders replace what is malformed, so this cannot fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return text
}

// dropCarriageReturns turns "\r\n" into "\n" in place.
func dropCarriageReturns(text []byte) []byte {
	kept, from := 0, 0 // text[:kept] is done, and text[from:] is yet to be moved
	for at := 0; ; {
		i := bytes.IndexByte(text[at:], '\r')
		if i < 0 {
			break
		}
		at += i + 1
		if at < len(text) && text[at] == '\n' {
			kept += copy(text[kept:], text[from:at-1])
			from = at
		}
	}
	if from == 0 {
		return text
	}
	return text[:kept+copy(text[kept:], text[from:])]
}
