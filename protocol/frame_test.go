package protocol

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// pieces gives its text in reads of the given sizes, over and over.
type pieces struct {
	text  string
	sizes []int
	reads int
}

func (p *pieces) Read(into []byte) (int, error) {
	if p.text == "" {
		return 0, io.EOF
	}
	p.reads++
	n := copy(into[:min(len(into), p.sizes[p.reads%len(p.sizes)])], p.text)
	p.text = p.text[n:]
	return n, nil
}

// readAll gives a dropped line as its error code.
func readAll(r *LineReader) (lines []string) {
	var kept [][]byte
	for line, err := r.Next(); !errors.Is(err, io.EOF); line, err = r.Next() {
		if err != nil {
			kept = append(kept, []byte(CodeOf(err)))
		} else {
			kept = append(kept, r.Keep(line))
		}
	}
	for _, line := range kept {
		lines = append(lines, string(line))
	}
	return lines
}

func TestLinesDoNotDependOnHowTheyArrive(t *testing.T) {
	lengths := rapid.SampledFrom([]int{0, 1, 80, LineBuffer - 1, LineBuffer, LineBuffer + 1, 4 * LineBuffer, 5 * LineBuffer})
	rapid.Check(t, func(t *rapid.T) {
		var want []string
		for i, length := range rapid.SliceOfN(lengths, 0, 8).Draw(t, "lengths") {
			want = append(want, strings.Repeat(string(rune('a'+i)), length))
		}
		want = append(want, "last")
		text := strings.Join(want, "\n") + rapid.SampledFrom([]string{"", "\n"}).Draw(t, "end")
		r := NewLineReader(&pieces{text: text, sizes: rapid.SliceOfN(rapid.IntRange(1, 1<<17), 1, 4).Draw(t, "reads")})
		if got := readAll(r); !slices.Equal(got, want) {
			t.Fatalf("got %d lines that differ from the %d sent", len(got), len(want))
		}
		if r.Unterminated() == strings.HasSuffix(text, "\n") {
			t.Fatalf("Unterminated() = %v", r.Unterminated())
		}
	})
}

func TestOverlongLineIsDroppedWithoutBeingHeld(t *testing.T) {
	longest := strings.Repeat("x", MaxMessage)
	r := NewLineReader(strings.NewReader(longest + "\n" + longest + "x\nnext\n" + longest + longest + longest))
	r.Grow = func(size int) error {
		if size > MaxMessage+1 {
			t.Errorf("the buffer grows to %d", size)
		}
		return nil
	}
	if !slices.Equal(readAll(r), []string{longest, "MESSAGE_TOO_LARGE", "next", "MESSAGE_TOO_LARGE"}) {
		t.Error("wrong lines")
	}
	if r.Size() != LineBuffer {
		t.Errorf("the buffer stays at %d bytes", r.Size())
	}
}

func TestRefusedGrowthDropsOneLine(t *testing.T) {
	r := NewLineReader(strings.NewReader("a\n" + strings.Repeat("x", 3*LineBuffer) + "\nb\n"))
	r.Grow = func(int) error { return Errorf(Busy, "no room") }
	if got, want := readAll(r), []string{"a", "BUSY", "b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
