package symbol

import (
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
		return f, notIndexed(name, snapshot.SkipReason(path))
	}
	return f, nil
}

func notIndexed(name string, reason source.Reason) error {
	if reason != source.None {
		return protocol.Errorf(protocol.FileNotIndexed, "file %s is skipped as %s", protocol.Quote(name), reason)
	}
	return protocol.Errorf(protocol.FileNotIndexed,
		"there is no file %s among those searched: it is missing, ignored, a directory or a symlink; find its path with find_files", protocol.Quote(name))
}

// textOfFile returns the whole text of the file that a client named.
func textOfFile(snapshot *workspace.Snapshot, reader *workspace.Reader, name string) (workspace.File, []byte, error) {
	f, err := lookup(snapshot, name)
	if err != nil {
		return f, nil, err
	}
	text, skip := reader.Text(f)
	if skip != source.None {
		return f, nil, notIndexed(name, skip)
	}
	return f, text, nil
}
