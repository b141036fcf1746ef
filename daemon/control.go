package daemon

import (
	"os"
	"runtime"
	"time"

	"rts/protocol"
)

// The Daemon.* methods.

func (c *conn) ping(protocol.Empty) (protocol.PingResult, error) {
	return protocol.PingResult{Protocol: protocol.Version, Version: protocol.Release, PID: os.Getpid(), Capabilities: methodNames()}, nil
}

func (c *conn) cancelByID(params protocol.CancelParams) (protocol.CancelResult, error) {
	return protocol.CancelResult{Cancelled: c.server.cancels.Cancel(params.CancelID)}, nil
}

func (c *conn) shutdown(protocol.Empty) (protocol.Empty, error) {
	c.server.stop("a client asked")
	return protocol.Empty{}, nil
}

func (c *conn) stats(protocol.Empty) (protocol.StatsResult, error) {
	s, memory := c.server, readMemory()
	result := protocol.StatsResult{
		UptimeSeconds: int(time.Since(s.started).Seconds()),
		Goroutines:    runtime.NumGoroutine(),
		Workers:       s.workers.Workers(),
		Methods:       make(map[string]protocol.MethodStats),
		Memory:        protocol.Memory{HeapBytes: memory.heap, PrivateBytes: memory.private},
	}
	for name, route := range s.routes {
		if stats := route.latency.summary(); stats.Calls > 0 {
			result.Methods[name] = stats
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	result.Connections = len(s.conns)
	for other := range s.conns {
		result.InFlight += int(other.inFlight.Load())
	}
	return result, nil
}
