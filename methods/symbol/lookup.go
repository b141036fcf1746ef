package symbol

import (
	"slices"
	"strings"

	"rts/internal/source"
	"rts/protocol"
	"rts/workspace"
)

// lookup returns the file that a client named, or says why there is none.
func lookup(snapshot *workspace.Snapshot, name string) (workspace.File, error) {
	path, err := protocol.RelativePath(snapshot.Root(), name)
	if err != nil {
		return workspace.File{}, err
	}
	f, ok := snapshot.Lookup(path)
	if !ok {
		return f, notIndexed(snapshot, path)
	}
	return f, nil
}

// notIndexed says why the snapshot has no file at a path.
func notIndexed(snapshot *workspace.Snapshot, path string) error {
	if reason := snapshot.SkipReason(path); reason != source.None {
		return skipped(path, reason)
	}
	if meant := pathsEndingIn(snapshot, path); meant != "" {
		return protocol.Errorf(protocol.FileNotIndexed, "there is no file %s among those searched; did you mean %s?", protocol.Quote(path), meant)
	}
	return protocol.Errorf(protocol.FileNotIndexed,
		"there is no file %s among those searched: it is missing, ignored, a directory or a symlink; find its path with find_files", protocol.Quote(path))
}

func skipped(path string, reason source.Reason) error {
	return protocol.Errorf(protocol.FileNotIndexed, "file %s is skipped as %s", protocol.Quote(path), reason)
}

// pathsEndingIn names the first few files or directories whose path is tail with more in front.
func pathsEndingIn(snapshot *workspace.Snapshot, tail string) string {
	const most = 3
	var paths []string
	asFile, asDir := "/"+tail, "/"+tail+"/"
	for f := range snapshot.Files(workspace.Scope{}) {
		path := f.Path
		if i := strings.Index(path, asDir); i >= 0 {
			path = path[:i+len(asFile)]
		}
		if strings.HasSuffix(path, asFile) && !slices.Contains(paths, protocol.Quote(path)) {
			if paths = append(paths, protocol.Quote(path)); len(paths) == most {
				break
			}
		}
	}
	return strings.Join(paths, " or ")
}

// textOfFile returns the whole text of the file that a client named.
func textOfFile(snapshot *workspace.Snapshot, reader *workspace.Reader, name string) (workspace.File, []byte, error) {
	f, err := lookup(snapshot, name)
	if err != nil {
		return f, nil, err
	}
	text, skip := reader.Text(f)
	if skip != source.None {
		return f, nil, skipped(f.Path, skip)
	}
	return f, text, nil
}
