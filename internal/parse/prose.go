package parse

import (
	"slices"

	"rts/internal/facts"
)

// A region is a comment or a string, or else code that is interpolated into a string.
type region struct {
	facts.Span
	code bool
}

// prose returns the text whose innermost region is not code.
func prose(regions []region) []facts.Span {
	slices.SortFunc(regions, func(a, b region) int { return byStart(a.Span, b.Span) })
	spans := make([]facts.Span, 0, len(regions))
	var open []region
	var done uint32
	advance := func(to uint32) {
		for len(open) > 0 {
			top := open[len(open)-1]
			if end := min(top.End, to); end > done {
				if !top.code {
					spans = append(spans, facts.Span{Start: done, End: end})
				}
				done = end
			}
			if top.End > to {
				break
			}
			open = open[:len(open)-1]
		}
		done = to
	}
	for _, r := range regions {
		advance(r.Start)
		open = append(open, r)
	}
	advance(^uint32(0))
	return spans
}
