package daemon

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"rts/methods/grep"
	"rts/methods/symbol"
	"rts/protocol"
	"rts/workspace"
)

// routes is the dispatch table: a handler for each row of protocol.Methods.
func routes() map[string]*route {
	table := make(map[string]*route)
	for _, r := range []*route{
		inline(protocol.Ping, (*conn).ping),
		inline(protocol.Cancel, (*conn).cancelByID),
		inline(protocol.Stats, (*conn).stats),
		inline(protocol.Shutdown, (*conn).shutdown),
		inline(protocol.BufferSet, (*conn).setBuffer),
		inline(protocol.BufferClear, (*conn).clearBuffer),
		report(protocol.Mount, (*Server).mount),
		report(protocol.Status, (*Server).status),
		query(protocol.Grep, grep.Grep),
		query(protocol.FindSymbol, symbol.Find),
		query(protocol.FindReferences, symbol.References),
		query(protocol.Read, symbol.Read),
		query(protocol.Outline, symbol.Outline),
		query(protocol.FindFiles, symbol.FindFiles),
	} {
		table[r.spec.Name] = r
	}
	return table
}

// A route joins a method to its handler.
type route struct {
	spec    *protocol.Spec
	ticket  []byte      // what jsonrpc2 is shown in place of the request
	serve   func(*call) // runs on the reader; sees to it that the call is finished
	latency histogram
}

func newRoute(spec *protocol.Spec, serve func(*call)) *route {
	return &route{spec: spec, ticket: fmt.Appendf(nil, `{"id":1,"method":%q}`, spec.Name), serve: serve}
}

// inline routes a method that never waits. It runs on the reader, so the lines
// that follow see its effect.
func inline[P, R any](method protocol.Method[P, R], handle func(*conn, P) (R, error)) *route {
	return newRoute(method.Spec, func(c *call) {
		c.finish(c.guard(func() ([]byte, error) {
			params, err := decode(c, method)
			if err != nil {
				return nil, err
			}
			result, err := handle(c.conn, params)
			if err != nil {
				return nil, err
			}
			return encode(c, method, &params, result)
		}))
	})
}

// report routes a method that describes the workspace.
func report[P, R any](method protocol.Method[P, R], handle func(*Server, context.Context, P) (R, error)) *route {
	return newRoute(method.Spec, func(c *call) {
		params, err := decode(c, method)
		if err != nil {
			c.finish(nil, err)
			return
		}
		c.spawn(func(ctx context.Context) ([]byte, error) {
			return inTurn(ctx, c, method, &params, func(ctx context.Context) (R, error) { return handle(c.conn.server, ctx, params) })
		})
	})
}

// query routes a method that searches a fresh snapshot, with the buffers that its
// connection had when the request was read. Its result may point into the snapshot.
func query[P, R any](method protocol.Method[P, R], handle func(context.Context, *workspace.Snapshot, P) (R, error)) *route {
	return newRoute(method.Spec, func(c *call) {
		params, err := decode(c, method)
		if err == nil {
			err = c.charge(c.conn.size)
		}
		if err != nil {
			c.finish(nil, err)
			return
		}
		texts, release := c.conn.buffers.borrow()
		c.spawn(func(ctx context.Context) ([]byte, error) {
			defer release()
			// The snapshot comes before the turn, so that all who wait share one sweep.
			w := c.conn.server.workspace
			disk, err := w.Snapshot(ctx)
			if err != nil {
				return nil, err
			}
			defer disk.Release()
			maps.DeleteFunc(texts, func(path, _ string) bool { return !w.Admits(path) })
			snapshot := disk.WithBuffers(texts)
			defer snapshot.Release()
			return inTurn(ctx, c, method, &params, func(ctx context.Context) (R, error) { return handle(ctx, snapshot, params) })
		})
	})
}

// inTurn makes a call's reply within a turn. It may stop handle and call it again.
func inTurn[P, R any](ctx context.Context, c *call, method protocol.Method[P, R], params *P, handle func(context.Context) (R, error)) (line []byte, err error) {
	err = c.conn.server.turns.run(ctx, c.conn, func(ctx context.Context) error {
		result, err := handle(ctx)
		if err == nil {
			line, err = encode(c, method, params, result)
		}
		return err
	})
	return line, err
}

func methodNames() []string {
	var names []string
	for _, spec := range protocol.Methods() {
		names = append(names, spec.Name)
	}
	return names
}

func unknownMethod(name string) error {
	return protocol.Errorf(protocol.MethodNotFound, "unknown method %s; the methods are: %s", protocol.Quote(name), strings.Join(methodNames(), ", "))
}
