package daemon

import (
	"math/bits"
	"sync/atomic"
	"time"

	"rts/protocol"
)

// A histogram counts calls by their latency in microseconds, with four buckets
// to each power of two. It is safe for concurrent use.
type histogram struct {
	errors  atomic.Int64
	buckets [4 * 64]atomic.Int64
}

// bucket is a small float: an exponent, and the top three bits of micros.
func bucket(micros uint64) int {
	shift := max(0, bits.Len64(micros)-3)
	return 4*shift + int(micros>>shift)
}

// ceiling returns the largest latency that falls in a bucket.
func ceiling(bucket int) int64 {
	shift := max(0, bucket/4-1)
	return int64(bucket-4*shift+1)<<shift - 1
}

func (h *histogram) record(latency time.Duration, failed bool) {
	h.buckets[bucket(uint64(latency.Microseconds()))].Add(1)
	if failed {
		h.errors.Add(1)
	}
}

func (h *histogram) summary() protocol.MethodStats {
	stats := protocol.MethodStats{Errors: h.errors.Load()}
	var atOrBelow [len(h.buckets)]int64
	for i := range h.buckets {
		stats.Calls += h.buckets[i].Load()
		atOrBelow[i] = stats.Calls
	}
	percentile := func(percent int64) int64 {
		i := 0
		for 100*atOrBelow[i] < percent*stats.Calls {
			i++
		}
		return ceiling(i)
	}
	stats.P50Micros, stats.P90Micros, stats.P99Micros = percentile(50), percentile(90), percentile(99)
	return stats
}
