// Package setup registers the MCP bridge in the configuration files of agent
// hosts. It changes as few bytes as it can: comments, layout and every other
// setting stay as they are. It knows nothing of the daemon.
package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// serverName is the key of the bridge among a host's servers.
const serverName = "rts"

// A Host is a program that starts MCP servers.
type Host struct {
	Name  string // on the command line
	Title string

	userFile    string // beneath the user directory
	userDirEnv  string // moves the user directory, when set
	userDir     string // beneath the home directory
	projectFile string // beneath the project's root
	format      format
}

// A format adds the bridge to the text of a configuration file, which may be
// empty, or points an existing entry at command. Lines that it adds end in eol.
type format interface {
	register(text []byte, command, eol string) ([]byte, error)
}

// Hosts returns the hosts that can be set up.
func Hosts() []Host {
	vscode := Host{
		Name: "vscode", Title: "VS Code",
		userDir: ".config", userDirEnv: "XDG_CONFIG_HOME", userFile: "Code/User/mcp.json",
		projectFile: ".vscode/mcp.json", format: jsonFormat{servers: "servers", typed: true},
	}
	if runtime.GOOS == "darwin" {
		vscode.userDir, vscode.userDirEnv = "Library/Application Support", ""
	}
	return []Host{
		{
			Name: "claude", Title: "Claude Code",
			userDirEnv: "CLAUDE_CONFIG_DIR", userFile: ".claude.json",
			projectFile: ".mcp.json", format: jsonFormat{servers: "mcpServers", typed: true},
		},
		{
			Name: "codex", Title: "Codex",
			userDir: ".codex", userDirEnv: "CODEX_HOME", userFile: "config.toml",
			projectFile: ".codex/config.toml", format: tomlFormat{},
		},
		{
			Name: "cursor", Title: "Cursor",
			userDir: ".cursor", userFile: "mcp.json",
			projectFile: ".cursor/mcp.json", format: jsonFormat{servers: "mcpServers", typed: true},
		},
		vscode,
		{
			Name: "gemini", Title: "Gemini CLI",
			userDir: ".gemini", userFile: "settings.json",
			projectFile: ".gemini/settings.json", format: jsonFormat{servers: "mcpServers"},
		},
	}
}

// Names returns the command-line name of each host.
func Names() []string {
	var names []string
	for _, h := range Hosts() {
		names = append(names, h.Name)
	}
	return names
}

// Lookup returns the host with the given name or title.
func Lookup(name string) (Host, error) {
	for _, h := range Hosts() {
		if strings.EqualFold(name, h.Name) || strings.EqualFold(strings.ReplaceAll(name, "-", " "), h.Title) {
			return h, nil
		}
	}
	return Host{}, fmt.Errorf("unknown host %q: choose one of %s", name, strings.Join(Names(), ", "))
}

// UserFile returns the file whose servers the host starts in every project.
func (h Host) UserFile() (string, error) {
	if dir := os.Getenv(h.userDirEnv); dir != "" {
		return filepath.Join(dir, h.userFile), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, h.userDir, h.userFile), err
}

// ProjectFile returns the file whose servers the host starts in the project at
// root. A project is not trusted to redirect the write with a symlink.
func (h Host) ProjectFile(root string) (string, error) {
	for rel := h.projectFile; rel != "."; rel = filepath.Dir(rel) {
		path := filepath.Join(root, rel)
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return "", fmt.Errorf("%s is a symlink: add the entry that --print shows by hand", path)
		}
	}
	return filepath.Join(root, h.projectFile), nil
}

// Snippet returns a configuration file that holds only the bridge.
func (h Host) Snippet(command string) ([]byte, error) {
	return h.format.register(nil, command, "\n")
}

// Register makes the file at path start command as the bridge, creating the
// file if need be, and reports whether that changed it.
func (h Host) Register(path, command string) (changed bool, err error) {
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	text := bytes.TrimPrefix(old, []byte("\uFEFF"))
	mark := old[:len(old)-len(text)]
	eol := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		eol = "\r\n"
	}
	edited, err := h.format.register(text, command, eol)
	if err != nil {
		return false, fmt.Errorf("%s is unchanged: %w; fix the file, or add the entry that --print shows by hand", path, err)
	}
	if bytes.Equal(edited, text) {
		return false, nil
	}
	return true, replaceFile(path, append(bytes.Clone(mark), edited...))
}

// replaceFile writes data atomically, keeping the file's mode, and a symlink to
// it such as dotfile managers make.
func replaceFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	tmp, err := os.CreateTemp(filepath.Dir(path), ".rts-setup-*")
	if err != nil {
		return err
	}
	defer os.Remove(tmp.Name())
	_, err = tmp.Write(data)
	if err := errors.Join(err, tmp.Chmod(mode), tmp.Sync(), tmp.Close()); err != nil {
		return err
	}
	return os.Rename(tmp.Name(), path)
}

// splice returns a copy of text with text[start:end] replaced.
func splice(text []byte, start, end int, with string) []byte {
	return append(append(bytes.Clone(text[:start]), with...), text[end:]...)
}
