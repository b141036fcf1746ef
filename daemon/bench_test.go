package daemon_test

import (
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/protocol"
)

// BenchmarkRoundTrip times what the client, the socket and the daemon add to a
// request that has next to no work of its own.
func BenchmarkRoundTrip(b *testing.B) {
	d := rtstest.Start(b, beacons())
	d.WaitReady()
	b.Run("Ping", func(b *testing.B) {
		for b.Loop() {
			rtstest.Call(d, protocol.Ping, protocol.Empty{})
		}
	})
	b.Run("Grep", func(b *testing.B) {
		for b.Loop() {
			rtstest.Call(d, protocol.Grep, protocol.GrepParams{Text: "beacon"})
		}
	})
}

// BenchmarkLargeReply times a full page of matches that are cheap to find.
func BenchmarkLargeReply(b *testing.B) {
	const line = "\t\tif err := beacon(\"some argument\", other); err != nil {\n"
	d := rtstest.Start(b, rtstest.Files{"drivers/net/ethernet/vendor/a.txt": strings.Repeat(line, protocol.MaxLimit)})
	d.WaitReady()
	for b.Loop() {
		rtstest.Call(d, protocol.Grep, protocol.GrepParams{Text: "beacon", Page: protocol.Page{Limit: protocol.MaxLimit}})
	}
}
