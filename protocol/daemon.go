package protocol

// PingResult is the result of Daemon.Ping.
type PingResult struct {
	Protocol     string   `json:"protocol" doc:"The protocol version, \"0\"."`
	Version      string   `json:"version" doc:"The daemon's release."`
	PID          int      `json:"pid" doc:"Its process id."`
	Capabilities []string `json:"capabilities" doc:"The names of the methods that it serves."`
}

// CancelParams are the params of Daemon.Cancel.
type CancelParams struct {
	CancelID string `json:"cancel_id" range:"1,256" doc:"The cancel_id in the envelope of the requests to stop."`
}

// CancelResult is the result of Daemon.Cancel.
type CancelResult struct {
	Cancelled bool `json:"cancelled" doc:"False if no running request had that id."`
}

// StatsResult is the result of Daemon.Stats.
type StatsResult struct {
	UptimeSeconds int                    `json:"uptime_seconds" doc:"Time since the daemon started."`
	Connections   int                    `json:"connections" doc:"Open connections."`
	InFlight      int                    `json:"in_flight" doc:"Requests running or waiting for their turn, this one included."`
	Goroutines    int                    `json:"goroutines" doc:"Live goroutines."`
	Workers       int                    `json:"workers" doc:"Live parser processes."`
	Methods       map[string]MethodStats `json:"methods" doc:"By name, each method that has been called."`
	Memory        Memory                 `json:"memory" doc:"The daemon's own memory, without mapped index files and workers."`
}

// MethodStats counts the finished calls of one method.
type MethodStats struct {
	Calls     int64 `json:"calls" doc:"Calls answered."`
	Errors    int64 `json:"errors" doc:"Those answered with an error."`
	P50Micros int64 `json:"p50_us" doc:"Median latency in microseconds, rounded up by at most a quarter."`
	P90Micros int64 `json:"p90_us" doc:"90th percentile."`
	P99Micros int64 `json:"p99_us" doc:"99th percentile."`
}

// Memory is the daemon's memory in bytes.
type Memory struct {
	HeapBytes    int64 `json:"heap_bytes" doc:"Heap objects, live or not yet collected."`
	PrivateBytes int64 `json:"private_bytes" doc:"All that the Go runtime holds and has not given back."`
}
