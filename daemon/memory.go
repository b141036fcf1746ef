package daemon

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// softLimit is where the collector starts to trade time for memory.
	softLimit = 208 << 20
	// gcPercent makes collections rare while the heap is far below that.
	gcPercent = 300

	quietBytes = 256 << 10 // allocated in a period that counts as idle
	worthBytes = 4 << 20   // allocated since the last trim, for another to be worth it
)

// GovernMemory sets the whole process's policy until ctx ends: use memory freely
// up to a soft limit while there is work, and give it back when there is none.
func GovernMemory(ctx context.Context) {
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(softLimit)
	ticker := time.NewTicker(upkeepPeriod)
	defer ticker.Stop()

	var limit, atLastTick, atLastTrim int64 = softLimit, 0, 0
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		now := readMemory()
		// A workspace too large for the limit must not keep the collector running.
		if needed := max(softLimit, now.live+now.live/2); needed != limit {
			limit = needed
			debug.SetMemoryLimit(limit)
		}
		if now.allocated-atLastTick < quietBytes && now.allocated-atLastTrim > worthBytes {
			runtime.GC() // a sync.Pool holds on through one collection
			debug.FreeOSMemory()
			atLastTrim = now.allocated
		}
		atLastTick = now.allocated
	}
}

// memory is the runtime's account, in bytes.
type memory struct {
	allocated int64 // ever
	live      int64 // at the last collection
	heap      int64
	private   int64
}

func readMemory() memory {
	samples := []metrics.Sample{
		{Name: "/gc/heap/allocs:bytes"},
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	value := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	return memory{allocated: value(0), live: value(1), heap: value(2), private: value(3) - value(4)}
}
