package main

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rts/client"
)

// rootsPatience is how long a host may take to list its roots.
const rootsPatience = 2 * time.Second

// roots follows the workspace that the host works in. Tool arguments have no say.
type roots struct {
	named    string // by --workspace
	deadline time.Duration
	moved    atomic.Bool // the host's roots have changed since current was chosen

	mu      sync.Mutex // guards current, and is held while it is chosen
	current *workspace
}

// A workspace is a root and the way to its daemon.
type workspace struct {
	root      string
	daemon    *client.Client
	announced atomic.Bool // a reply has named the root
}

// workspace returns the workspace for a call.
func (r *roots) workspace(ctx context.Context, request *mcp.CallToolRequest) (*workspace, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.moved.Swap(false) && r.current != nil {
		return r.current, nil
	}
	root, err := r.choose(ctx, request)
	if r.current != nil && (err != nil || r.current.root != root) {
		r.current.daemon.Close()
		r.current = nil
	}
	if err == nil && r.current == nil {
		r.current = &workspace{root: root, daemon: client.New(client.Options{Root: root, Deadline: r.deadline})}
	}
	return r.current, err
}

// choose takes the first that is offered of --workspace, the host's roots, its
// project variable and the working directory. Among several roots it prefers the
// one that the other two point to.
func (r *roots) choose(ctx context.Context, request *mcp.CallToolRequest) (string, error) {
	if r.named != "" {
		return client.Root(r.named)
	}
	cursorFolder, _, _ := strings.Cut(os.Getenv("WORKSPACE_FOLDER_PATHS"), ",")
	local, err := client.RootAbove(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), cursorFolder, "."))
	offered := hostRoots(ctx, request)
	if len(offered) > 0 && !slices.Contains(offered, local) {
		return offered[0], nil
	}
	if errors.Is(err, client.ErrNoWorkspace) {
		return "", errors.New("no workspace: the host started rts-mcp in / or the home directory and named no project, so nothing is searched. " +
			`Start the host inside a project, or add ["--workspace", "/path/to/project"] to this server's args`)
	}
	return local, err
}

// hostRoots returns the workspaces around the roots that the host offers.
func hostRoots(ctx context.Context, request *mcp.CallToolRequest) (offered []string) {
	if can := request.ClientCapabilities(); can == nil || can.RootsV2 == nil { //nolint:staticcheck // hosts still offer roots
		return nil
	}
	// The answer serves later calls too, so it must outlive this one's cancellation.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rootsPatience)
	defer cancel()
	listed, err := request.Session.ListRoots(ctx, nil) //nolint:staticcheck // as above
	if err != nil {
		return nil
	}
	for _, root := range listed.Roots {
		if root == nil {
			continue
		}
		if uri, err := url.Parse(root.URI); err == nil && uri.Scheme == "file" && uri.Path != "" {
			if dir, err := client.RootAbove(uri.Path); err == nil {
				offered = append(offered, dir)
			}
		}
	}
	return offered
}
