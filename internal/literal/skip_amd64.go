package literal

import "golang.org/x/sys/cpu"

const vectorSize = 32

// skip is skipBytes, a vector at a time where the processor can.
func skip(p *[probes]probe, text []byte, n int) int {
	if n < vectorSize || !cpu.X86.HasAVX2 {
		return skipBytes(p, text, n)
	}
	return skipVectors(p, &text[0], n)
}

// skipVectors needs n >= vectorSize, and reads up to text[n-1+offset] for each
// probe's offset.
//
//go:noescape
func skipVectors(p *[probes]probe, text *byte, n int) int
