package daemon

import (
	"os"
	"time"
)

const (
	upkeepPeriod = time.Second
	// vanishedPeriod is how long a daemon whose root is gone stays to say so.
	vanishedPeriod = 5 * time.Second
	// pruneDelay keeps the removal of old caches out of the first queries' way.
	pruneDelay = 2 * time.Second
)

// keepUp stops a daemon that is of no more use, and removes old caches. It
// returns when the daemon is stopping.
func (s *Server) keepUp() {
	period := upkeepPeriod
	if s.options.Idle > 0 {
		period = max(min(period, s.options.Idle/4), time.Millisecond)
	}
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	prune := time.After(pruneDelay)
	rootSeen := time.Now()
	for {
		select {
		case <-s.stopped:
			return
		case <-prune:
			if err := s.options.Paths.Prune(); err != nil {
				s.log.Debug("removing old caches", "error", err)
			}
		case <-ticker.C:
		}
		if info, err := os.Lstat(s.options.Paths.Root); err == nil && os.SameFile(info, s.root) {
			rootSeen = time.Now()
		}
		switch {
		case time.Since(rootSeen) > vanishedPeriod:
			s.stop("the workspace was deleted or replaced")
		case !s.claim.Renew():
			s.stop("its socket or lock was taken away")
		case s.idle():
			s.stop("it was idle")
		}
	}
}

func (s *Server) idle() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.options.Idle > 0 && len(s.conns) == 0 && time.Since(s.lastSeen) > s.options.Idle
}
