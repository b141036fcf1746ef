package protocol

import (
	"bytes"
	stdjson "encoding/json"
	"iter"

	"github.com/segmentio/encoding/json"
)

// A client's JSON is checked once by wellFormed and then taken apart in place,
// so that nothing is allocated for a value until its length has been judged.
// The other functions of this file require well-formed input.

// wellFormed uses the standard library, whose check does not recurse and so
// survives any nesting.
func wellFormed(text []byte) bool { return stdjson.Valid(text) }

func trimSpace(text []byte) []byte { return bytes.Trim(text, " \t\r\n") }

func isNull(value []byte) bool { return value[0] == 'n' }

func unquote(value []byte) string {
	if bytes.IndexByte(value, '\\') < 0 {
		return string(value[1 : len(value)-1])
	}
	var s string
	_ = json.Unmarshal(value, &s) // a well-formed string always decodes
	return s
}

// members yields the name and raw value of each member of an object.
func members(object []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		var name []byte
		for part := range elements(object) {
			if name == nil {
				name = part
				continue
			}
			if !yield(unquote(name), part) {
				return
			}
			name = nil
		}
	}
}

// elements yields the raw items of an array, or an object's names and values in turn.
func elements(container []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		start, depth, last := 1, 0, len(container)-1
		for i := 1; i < last; i++ {
			switch container[i] {
			case '"':
				for i++; container[i] != '"'; i++ {
					if container[i] == '\\' {
						i++
					}
				}
			case '[', '{':
				depth++
			case ']', '}':
				depth--
			case ',', ':':
				if depth == 0 {
					if !yield(trimSpace(container[start:i])) {
						return
					}
					start = i + 1
				}
			}
		}
		if part := trimSpace(container[start:last]); len(part) > 0 {
			yield(part)
		}
	}
}
