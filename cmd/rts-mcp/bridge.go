package main

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rts/client"
	"rts/protocol"
)

// progressEvery is how often a host that asked for progress hears of a slow call.
const progressEvery = time.Second

// A bridge serves one host.
type bridge struct {
	roots      *roots
	replyBytes int
	log        *slog.Logger
}

func (b *bridge) server() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "rts", Version: protocol.Release}, &mcp.ServerOptions{
		Instructions: instructions,
		Logger:       b.log,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		RootsListChangedHandler: func(context.Context, *mcp.RootsListChangedRequest) {
			b.roots.moved.Store(true)
		},
	})
	for _, t := range tools() {
		server.AddTool(&mcp.Tool{
			Name:        t.spec.Tool,
			Description: t.description,
			InputSchema: schemaOf(t.spec),
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
			Meta:        mcp.Meta{"anthropic/alwaysLoad": true},
		}, b.handler(t))
	}
	return server
}

// handler reports every failure as a tool result, which the model gets to read.
func (b *bridge) handler(t tool) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		start := time.Now()
		text, err := b.answer(ctx, t, request)
		b.log.Debug("call", "tool", t.spec.Tool, "took", time.Since(start), "bytes", len(text), "failed", err != nil)
		if err != nil {
			text = protocol.SafeLines(explain(err)) + "\n" + text
		}
		content := &mcp.TextContent{Text: strings.TrimSuffix(text, "\n")}
		return &mcp.CallToolResult{Content: []mcp.Content{content}, IsError: err != nil}, nil
	}
}

// answer runs a tool. The text names the root where a wrong one could mislead:
// in the first reply from it, and in each that finds nothing.
func (b *bridge) answer(ctx context.Context, t tool, request *mcp.CallToolRequest) (text string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			b.log.Error("panic", "cause", cause, "stack", string(debug.Stack()))
			text, err = "", protocol.Errorf(protocol.InternalError, "a fault in rts-mcp: %v", cause)
		}
	}()
	w, err := b.roots.workspace(ctx, request)
	if err != nil {
		return "", err
	}
	if token := request.Params.GetProgressToken(); token != nil {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		reporting := time.AfterFunc(progressEvery, func() { reportProgress(ctx, request.Session, token, w) })
		defer reporting.Stop()
	}
	r, err := t.run(ctx, &call{daemon: w.daemon, replyBytes: b.replyBytes}, request.Params.Arguments)
	root := string(protocol.AppendSafe(nil, w.root))
	switch {
	case err != nil:
		if code := protocol.CodeOf(err); code == protocol.SymbolNotFound || code == protocol.FileNotIndexed {
			text = "Workspace: " + root
		}
		return text, err
	case r.empty:
		w.announced.Store(true)
		return "Nothing found in " + root + ".\n" + r.text, nil
	case !w.announced.Swap(true):
		return "Workspace: " + root + "\n" + r.text, nil
	}
	return r.text, nil
}

// explain words an error so that the next call can succeed.
func explain(err error) string {
	switch code := protocol.CodeOf(err); code {
	case "":
		return err.Error()
	case protocol.DeadlineExceeded:
		return fmt.Sprintf("%s: %v. Narrow the search with paths, language or a longer literal.", code, err)
	default:
		return fmt.Sprintf("%s: %v", code, err)
	}
}

// reportProgress tells the host what a call is waiting for, until ctx ends.
func reportProgress(ctx context.Context, session *mcp.ServerSession, token any, w *workspace) {
	ticker := time.NewTicker(progressEvery)
	defer ticker.Stop()
	for tick := 1; ctx.Err() == nil; tick++ {
		message := "Searching"
		asking, cancel := context.WithTimeout(ctx, progressEvery/4)
		if status, err := client.Call(asking, w.daemon, protocol.Status, protocol.StatusParams{}); err == nil && status.State != protocol.StateReady {
			stage, done, total := status.Stage()
			message = fmt.Sprintf("Searching while the index is built (%s: %d of %d files)", stage, done, total)
		}
		cancel()
		if ctx.Err() == nil {
			_ = session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(tick), Message: message})
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}
