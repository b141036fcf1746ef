package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRegisterKeepsTheRestAndIsIdempotent(t *testing.T) {
	tests := []struct{ name, host, before, after string }{
		{"new claude", "claude-code", "",
			"{\n  \"mcpServers\": {\n    \"rts\": {\n      \"type\": \"stdio\",\n      \"command\": \"/b/rts-mcp\"\n    }\n  }\n}\n"},
		{"one line", "gemini", `{"theme":"dark"}`,
			"{\"theme\":\"dark\",\n  \"mcpServers\": {\n    \"rts\": {\n      \"command\": \"/b/rts-mcp\"\n    }\n  }\n}"},
		{"comments and tabs", "vscode", "// mine\n{\n\t\"servers\": {\n\t\t\"a\": {} // kept\n\t},\n}\n",
			"// mine\n{\n\t\"servers\": {\n\t\t\"a\": {}, // kept\n\t\t\"rts\": {\n\t\t\t\"type\": \"stdio\",\n\t\t\t\"command\": \"/b/rts-mcp\"\n\t\t}\n\t},\n}\n"},
		{"trailing comma, mark and CRLF", "gemini", "\uFEFF{\r\n  \"a\": 1,\r\n}\r\n",
			"\uFEFF{\r\n  \"a\": 1,\r\n  \"mcpServers\": {\r\n    \"rts\": {\r\n      \"command\": \"/b/rts-mcp\"\r\n    }\r\n  }\r\n}\r\n"},
		{"moved binary", "cursor", `{"mcpServers":{"rts":{"type":"stdio","command":"old","env":{"A":"1"}}}}`,
			`{"mcpServers":{"rts":{"type":"stdio","command":"/b/rts-mcp","env":{"A":"1"}}}}`},
		{"new codex", "codex", "", "[mcp_servers.rts]\ncommand = \"/b/rts-mcp\"\n"},
		{"header inside a string", "codex", "# mine\nnote = '''\n[mcp_servers.rts]\n'''",
			"# mine\nnote = '''\n[mcp_servers.rts]\n'''\n\n[mcp_servers.rts]\ncommand = \"/b/rts-mcp\"\n"},
		{"moved codex binary", "codex", "[mcp_servers.\"rts\"]\ncommand = 'old' # kept\nargs = []\n",
			"[mcp_servers.\"rts\"]\ncommand = \"/b/rts-mcp\" # kept\nargs = []\n"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			host, path := configFile(t, test.host, test.before)
			for _, wantChange := range []bool{true, false} {
				changed, err := host.Register(path, "/b/rts-mcp")
				if got, _ := os.ReadFile(path); err != nil || changed != wantChange || string(got) != test.after {
					t.Fatalf("changed = %v, want %v; error %v; file:\n%q\nwant:\n%q", changed, wantChange, err, got, test.after)
				}
			}
		})
	}
}

func TestRegisterLeavesAFileThatItCannotEdit(t *testing.T) {
	for _, test := range []struct{ host, text string }{
		{"claude", `{"a": `},
		{"claude", `{"mcpServers": []}`},
		{"codex", "a = "},
		{"codex", "mcp_servers = { a = { command = 'x' } }\n"},
	} {
		host, path := configFile(t, test.host, test.text)
		_, err := host.Register(path, "rts-mcp")
		if got, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "--print") || string(got) != test.text {
			t.Errorf("%q: error %v, file %q", test.text, err, got)
		}
	}
}

func TestSymlinksAreKeptForUsersAndRefusedInProjects(t *testing.T) {
	host, target := configFile(t, "claude", "{}")
	project := t.TempDir()
	link := filepath.Join(project, ".mcp.json")
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	if _, err := host.ProjectFile(project); err == nil {
		t.Error("a project's symlink was accepted")
	}
	if _, err := host.Register(link, "rts-mcp"); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(target); err != nil || info.Size() <= 2 || info.Mode().Perm() != 0o640 {
		t.Errorf("the link's target is %v, %v; want it edited, with its mode", info, err)
	}
}

func configFile(t *testing.T, name, text string) (Host, string) {
	t.Helper()
	host, err := Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(path, []byte(text), 0o640); err != nil {
		t.Fatal(err)
	}
	return host, path
}
