package daemon

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"time"
)

const (
	// softLimit is where the collector starts to trade time for memory.
	softLimit = 208 << 20
	// headroom is the room for garbage above a live heap that nears it, up to burstLimit.
	headroom   = 80 << 20
	burstLimit = 288 << 20
	// overshoot is how far the heap may pass the limit before heavy work waits.
	overshoot = 16 << 20
	// gcPercent makes collections rare while the heap is far below that.
	gcPercent = 300

	quietBytes = 256 << 10 // allocated in a period that counts as idle
	worthBytes = 4 << 20   // allocated since the last trim, for another to be worth it
)

// Govern tunes the whole process's runtime to the server's load, until it stops.
func (s *Server) Govern() {
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(softLimit)
	var heap heapPolicy
	threads := threadPolicy{calm: runtime.GOMAXPROCS(0)}
	ticker := time.NewTicker(upkeepPeriod)
	defer ticker.Stop()
	for {
		select {
		case <-s.stopped:
			return
		case <-ticker.C:
			heap.adjust(readMemory())
			threads.adjust(s.turns.crowded.Swap(false))
		}
	}
}

// heapPolicy uses memory freely up to a soft limit while there is work, and
// gives it back when there is none.
type heapPolicy struct {
	live                   [5]int64 // at the latest ticks
	atLastTick, atLastTrim int64    // bytes allocated by then
}

func (p *heapPolicy) adjust(now memory) {
	// A limit near the live heap would keep the collector running. It follows a
	// burst of requests only so far, but a large workspace all the way.
	copy(p.live[1:], p.live[:])
	p.live[0] = now.live
	lasting := slices.Min(p.live[:])
	if needed := max(softLimit, min(now.live+headroom, burstLimit), lasting+lasting/2); needed != now.limit {
		debug.SetMemoryLimit(needed)
	}
	if now.allocated-p.atLastTick < quietBytes && now.allocated-p.atLastTrim > worthBytes {
		runtime.GC() // a sync.Pool holds on through one collection
		debug.FreeOSMemory()
		p.atLastTrim = now.allocated
	}
	p.atLastTick = now.allocated
}

// awaitCollector holds heavy work back while garbage piles up past the limit. A
// collection cannot end without the indexer's low-priority threads, so the very
// load that fills the heap can drag one out for most of a second.
func awaitCollector() {
	if now := readMemory(); now.heap-overshoot > max(now.limit, now.live) {
		runtime.GC()
	}
}

// threadPolicy gives every running scan threads of its own while slow queries
// compete. Go would queue a new request behind those scans, for 10 ms each;
// the kernel runs it first. At other times the extra threads only cost.
type threadPolicy struct {
	calm      int // GOMAXPROCS without a crowd
	ticksLeft int // until it returns to that
}

func (p *threadPolicy) adjust(crowded bool) {
	const factor, ticks = 3, 10
	switch {
	case p.calm < runtime.NumCPU(): // under a CPU quota, more threads only spend it sooner
	case crowded:
		runtime.GOMAXPROCS(factor * p.calm)
		p.ticksLeft = ticks
	case p.ticksLeft > 0:
		if p.ticksLeft--; p.ticksLeft == 0 {
			runtime.GOMAXPROCS(p.calm)
		}
	}
}

// memory is the runtime's account, in bytes.
type memory struct {
	allocated int64 // ever
	live      int64 // at the last collection
	heap      int64
	private   int64
	limit     int64
}

func readMemory() memory {
	samples := []metrics.Sample{
		{Name: "/gc/heap/allocs:bytes"},
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/gc/gomemlimit:bytes"},
	}
	metrics.Read(samples)
	value := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	return memory{allocated: value(0), live: value(1), heap: value(2), private: value(3) - value(4), limit: value(5)}
}
