package ngram

import (
	"bytes"
	"testing"
)

func TestToLowerChangesOnlyCapitals(t *testing.T) {
	for pair := range 1 << 16 { // a carry would reach the next byte
		got := bytes.Repeat([]byte{byte(pair), byte(pair >> 8)}, 4)
		want := bytes.Clone(got)
		for i, c := range want {
			if 'A' <= c && c <= 'Z' {
				want[i] += 'a' - 'A'
			}
		}
		if toLower(got); !bytes.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}
