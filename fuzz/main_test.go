package fuzz

import (
	"context"
	"flag"
	"testing"
	"time"

	"rts/internal/rtstest"
	"rts/internal/testenv"
	"rts/internal/worker"
	"rts/protocol"
	"rts/workspace"
)

func TestMain(m *testing.M) {
	// By default the fuzzer may stand still for a minute to shorten one input.
	if err := flag.Set("test.fuzzminimizetime", "200x"); err != nil {
		panic(err)
	}
	testenv.Seeded(m, 32)
}

// indexed opens w in this process, where the fuzzer can see coverage, and returns
// a snapshot in which the text is indexed.
func indexed(t testing.TB, w *rtstest.Workspace) *workspace.Snapshot {
	pool := worker.NewPool(worker.Options{Command: []string{rtstest.Bin(t, "rtsd"), "--worker"}, JobTime: time.Second})
	t.Cleanup(pool.Close)
	ws, err := workspace.Open(workspace.Options{Root: w.Root, CacheDir: w.Home, Workers: pool})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ws.Close() })
	var snapshot *workspace.Snapshot
	rtstest.Await(t, "the text index", func() bool {
		if snapshot != nil {
			snapshot.Release()
		}
		if snapshot, err = ws.Snapshot(context.Background()); err != nil {
			t.Fatal(err)
		}
		return snapshot.Status().TextReady
	})
	t.Cleanup(snapshot.Release)
	return snapshot
}

// A handler is a method as the daemon calls it.
type handler[P, R any] func(context.Context, *workspace.Snapshot, P) (R, error)

// ask calls a handler with params that went through the wire's validation. It
// fails the test on an error that has no code, and returns any other.
func ask[P, R any](t *testing.T, snapshot *workspace.Snapshot, method protocol.Method[P, R], handle handler[P, R], params P) (result R, err error) {
	t.Helper()
	params, err = method.Decode([]byte(toJSON(params)))
	if err == nil {
		result, err = handle(t.Context(), snapshot, params)
	}
	if code := protocol.CodeOf(err); err != nil && (code == "" || code == protocol.InternalError) {
		t.Fatalf("%s %s: %v", method.Name, toJSON(params), err)
	}
	return result, err
}
