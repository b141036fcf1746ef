// Package e2e holds the tests that no one package can answer for: that a real
// daemon's answers equal a scan of the disk while files change, the daemon is
// killed, and its cache is damaged.
//
// They are short and seeded. For a long run:
//
//	RTS_FAULTS=200 RAPID_CHECKS=100 RAPID_SEED=0 GOFLAGS=-race go test -count=1 -timeout=1h ./e2e
package e2e
