package workspace

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"rts/internal/source"
)

// roundPause lets edits gather between rounds of indexing.
const roundPause = 50 * time.Millisecond

// clockGrain is how long after a file was seen with some stat a write could
// still leave that stat the same. A file is indexed only if its stat is
// unchanged after so long; any later write then shows in the stat.
func clockGrain(stat source.Stat, now time.Time) time.Duration {
	const fine, coarse = 25 * time.Millisecond, 2 * time.Second
	if stat.Ctime%int64(time.Second) == 0 && now.Sub(time.Unix(0, stat.Ctime)) < time.Minute {
		return coarse
	}
	return fine
}

// editDelay is how long an edited file must be still before it is indexed. It
// grows with the file, so that a log is not indexed over and over.
func editDelay(stat source.Stat, now time.Time) time.Duration {
	const least, perByte = 200 * time.Millisecond, 250 * time.Nanosecond
	return clockGrain(stat, now) + least + time.Duration(stat.Size)*perByte
}

// Weights of segments, in bytes of text.
const (
	tinySegment  = 256 << 10 // is merged into any new one
	largeSegment = 32 << 20  // is not merged just to have fewer
)

// backlog returns the files to index now, in path order, and when the next loose
// file is due.
//
// There is no other way to merge segments than to index their files again along
// with the loose ones. That is done for a segment of which a quarter is dead,
// and for the smaller ones up to twice the size of what is being built, so that
// their number stays logarithmic.
func (s *Snapshot) backlog(now time.Time) (files []File, next time.Time) {
	var weight int64
	for _, l := range s.loose {
		if !l.due.After(now) {
			files, weight = append(files, l.file()), weight+l.file().weight()
		} else if next.IsZero() || l.due.Before(next) {
			next = l.due
		}
	}
	loose := len(files)
	for _, p := range slices.SortedFunc(slices.Values(s.parts), func(a, b part) int { return cmp.Compare(a.weight, b.weight) }) {
		small := loose > 0 && p.weight <= max(2*weight, tinySegment) && weight+p.weight <= largeSegment
		if small || p.weight < p.text.weight*3/4 {
			for number := range p.live.All() {
				files = append(files, p.text.file(number))
			}
			weight += p.weight
		}
	}
	if len(files) > loose {
		slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	}
	return files, next
}

// divide cuts files into about n runs of equal weight, or fewer if they would be
// too light for a segment.
func divide(files []File, n int) (shares [][]File) {
	var total, weight int64
	for _, f := range files {
		total += f.weight()
	}
	start, each := 0, max(total/int64(n), largeSegment)
	for i, f := range files {
		if weight += f.weight(); weight > each || i == len(files)-1 {
			shares, start, weight = append(shares, files[start:i+1]), i+1, 0
		}
	}
	return shares
}
