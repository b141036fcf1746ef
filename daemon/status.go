package daemon

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"rts/protocol"
)

// The Workspace.* methods.

func (s *Server) mount(ctx context.Context, params protocol.MountParams) (protocol.StatusResult, error) {
	if err := checkRoot(params.Root, s.options.Paths.Root); err != nil {
		return protocol.StatusResult{}, err
	}
	return s.status(ctx, protocol.StatusParams{})
}

// checkRoot makes the checks of Workspace.Mount, in the protocol's order.
func checkRoot(root, pinned string) error {
	if err := protocol.CheckTraversal(root); err != nil {
		return err
	}
	quoted := protocol.Quote(root)
	if !filepath.IsAbs(root) {
		return protocol.Errorf(protocol.InvalidWorkspacePath, "root %s is not absolute; give the whole path", quoted)
	}
	// A trailing slash or dot would make Lstat follow the last component.
	root = filepath.Clean(root)
	resolved, resolveErr := filepath.EvalSymlinks(root)
	info, err := os.Lstat(root)
	switch {
	case resolveErr != nil || err != nil:
		return protocol.Errorf(protocol.InvalidWorkspacePath, "root %s cannot be resolved; give a directory that exists", quoted)
	case info.Mode()&fs.ModeSymlink != 0:
		return protocol.Errorf(protocol.MountHasSymlink, "root %s is a symlink; give the directory that it points to", quoted)
	case !info.IsDir():
		return protocol.Errorf(protocol.InvalidWorkspacePath, "root %s is not a directory", quoted)
	case resolved != pinned:
		return protocol.Errorf(protocol.WorkspaceMismatch, "this daemon serves %s, not %s; `rts --workspace DIR socket` finds the daemon of another directory", protocol.Quote(pinned), quoted)
	}
	return nil
}

func (s *Server) status(ctx context.Context, params protocol.StatusParams) (result protocol.StatusResult, err error) {
	if params.Path != "" {
		if result.File, err = s.explainFile(ctx, params.Path); err != nil {
			return result, err
		}
	}
	snapshot, err := s.workspace.Snapshot(ctx)
	if err != nil {
		return result, err
	}
	defer snapshot.Release()
	status := snapshot.Status()

	result.Root, result.Files, result.IndexBytes = snapshot.Root(), status.Files, status.IndexBytes
	result.Skipped = status.Skipped.ByName()
	result.Progress = protocol.Progress{TextDone: status.TextDone, TextTotal: status.TextTotal, SymbolsDone: status.SymbolsDone, SymbolsTotal: status.TextTotal}
	result.State, result.TextReady, result.Watcher = protocol.StateIndexing, status.TextReady, protocol.WatcherEvents
	if status.Ready {
		result.State = protocol.StateReady
	}
	if status.Polling {
		result.Watcher = protocol.WatcherPolling
	}
	return result, nil
}

func (s *Server) explainFile(ctx context.Context, name string) (*protocol.FileStatus, error) {
	path, err := protocol.RelativePath(s.options.Paths.Root, name)
	if err != nil {
		return nil, err
	}
	searched, why, err := s.workspace.Explain(ctx, path)
	return &protocol.FileStatus{Path: path, Searched: searched, Why: why}, err
}
