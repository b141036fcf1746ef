//go:build !amd64

package literal

func skip(p *[probes]probe, text []byte, n int) int { return skipBytes(p, text, n) }
