package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// timed returns the median of the seconds that n calls of f take.
func timed(n int, f func() error) (float64, error) {
	times := make([]float64, n)
	for i := range times {
		start := time.Now()
		if err := f(); err != nil {
			return 0, err
		}
		times[i] = time.Since(start).Seconds()
	}
	return median(times), nil
}

// inTurns times rivals in three alternating series of calls, so that a machine
// whose speed drifts treats them alike, and returns the median of each. A first
// call warms each up. It counts only if it is so slow that warmth cannot matter.
func inTurns(rivals ...func() error) ([]float64, error) {
	const series, slow, perSeries = 3, 5.0, 0.3
	times := make([][]float64, len(rivals))
	for i, rival := range rivals {
		if took, err := timed(1, rival); err != nil {
			return nil, err
		} else if took > slow {
			times[i], rivals[i] = []float64{took}, nil
		}
	}
	for range series {
		for i, rival := range rivals {
			for n, spent := 0, 0.0; rival != nil && n < repeats && spent < perSeries; n++ {
				took, err := timed(1, rival)
				if err != nil {
					return nil, err
				}
				times[i], spent = append(times[i], took), spent+took
			}
		}
	}
	return column(times, median), nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func column[T any](rows []T, cell func(T) float64) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = cell(row)
	}
	return values
}

func megabytes(bytes int64) float64 { return float64(bytes) / 1e6 }

// number prints two or three significant digits.
func number(v float64) string {
	switch {
	case v == 0:
		return "–"
	case v >= 20:
		return fmt.Sprintf("%.0f", v)
	case v >= 2:
		return fmt.Sprintf("%.1f", v)
	}
	return fmt.Sprintf("%.2f", v)
}

func duration(seconds float64) string {
	switch {
	case seconds == 0:
		return "–"
	case seconds >= 1:
		return number(seconds) + " s"
	}
	return number(seconds*1e3) + " ms"
}

func header(cells ...string) {
	fmt.Println()
	row(cells...)
	row(slices.Repeat([]string{"---"}, len(cells))...)
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// targets gathers the figures that have a target, to print them last.
type targets struct {
	rows  [][]string
	wrong int // answers that were stale, or differed from ripgrep's
}

// atMost records a figure on the corpus that its target is set for.
func (b *bench) atMost(corpus, measure string, value, limit float64, unit string) {
	b.target(corpus, measure, number(value)+unit, fmt.Sprintf("≤ %g%s", limit, unit), value <= limit)
}

func (b *bench) faster(corpus, measure string, times, least float64) {
	b.target(corpus, measure, number(times)+"× faster", fmt.Sprintf("≥ %g×", least), times >= least)
}

func (b *bench) target(corpus, measure, value, target string, met bool) {
	if corpus == b.corpus {
		b.targets.rows = append(b.targets.rows, []string{measure, value, target, map[bool]string{true: "met", false: "**missed**"}[met]})
	}
}

func (t *targets) print() {
	fmt.Println("\n## Targets")
	header("Measure", "Measured", "Target", "")
	for _, cells := range t.rows {
		row(cells...)
	}
	fmt.Printf("\nWrong answers: %d\n", t.wrong)
}
