package main

import (
	"fmt"
	"math"
	"os"
	"strings"
)

// writeChart draws each class's times as dots on a logarithmic axis.
func writeChart(path string, classes []timing) error {
	const left, top, perDecade, perRow, width = 150, 56, 112, 26, 740
	x := func(seconds float64) float64 { return left + perDecade*math.Log10(seconds/1e-4) }
	bottom := top + perRow*len(classes)
	var svg strings.Builder
	draw := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	draw(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="13" fill="#333">`, width, bottom+30)
	draw(`<rect width="100%%" height="100%%" fill="#fff"/><text x="10" y="24" font-weight="bold">Time to all matches on Linux 6.1; left is faster</text>`)
	for i, label := range []string{"0.1 ms", "1 ms", "10 ms", "100 ms", "1 s", "10 s"} {
		draw(`<path d="M%d %dV%d" stroke="#ddd"/><text x="%[1]d" y="%[4]d" text-anchor="middle">%[5]s</text>`, left+perDecade*i, top-14, bottom-6, bottom+12, label)
	}
	for i, c := range classes {
		draw(`<text x="%d" y="%d" text-anchor="end">%s</text>`, left-24, top+perRow*i+4, c.class)
	}
	for i, tool := range []struct {
		name, colour string
		seconds      func(timing) float64
	}{
		{"rts", "#0072b2", func(t timing) float64 { return t.rts }},
		{"zoekt", "#e69f00", func(t timing) float64 { return t.zoekt }},
		{"ripgrep", "#666", func(t timing) float64 { return t.ripgrep }},
	} {
		draw(`<g fill="%s"><circle cx="%d" cy="20" r="5"/><text x="%d" y="24">%s</text>`, tool.colour, 500+75*i, 510+75*i, tool.name)
		for row, seconds := range column(classes, tool.seconds) {
			if seconds > 0 {
				draw(`<circle cx="%.0f" cy="%d" r="5"/>`, x(seconds), top+perRow*row)
			}
		}
		draw(`</g>`)
	}
	draw(`</svg>`)
	return os.WriteFile(path, []byte(svg.String()), 0o644)
}
