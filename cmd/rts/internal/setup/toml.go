package setup

import (
	"bytes"
	"errors"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"
)

// tomlFormat is Codex's config.toml: a table [mcp_servers.<name>] for each server.
type tomlFormat struct{}

func (tomlFormat) register(text []byte, command, eol string) ([]byte, error) {
	old, err := tomlCommand(text)
	if err != nil || old == command {
		return text, err
	}
	quoted := string(hujson.String(command)) // a JSON string is a TOML basic string
	if span, ok := findTOML(text, []string{"mcp_servers", serverName, "command"}); ok {
		text = splice(text, int(span.Offset), int(span.Offset+span.Length), quoted)
	} else {
		table := "[mcp_servers." + serverName + "]" + eol + "command = " + quoted + eol
		for len(text) > 0 && !bytes.HasSuffix(text, []byte(eol+eol)) {
			text = splice(text, len(text), len(text), eol)
		}
		text = splice(text, len(text), len(text), table)
	}
	if now, err := tomlCommand(text); err != nil || now != command {
		return nil, errors.New("mcp_servers is written in a form that a table cannot be added to")
	}
	return text, nil
}

// tomlCommand returns the command of the bridge's entry, or "" if there is none.
func tomlCommand(text []byte) (string, error) {
	var config struct {
		Servers map[string]struct {
			Command string `toml:"command"`
		} `toml:"mcp_servers"`
	}
	err := toml.Unmarshal(text, &config)
	return config.Servers[serverName].Command, err
}

// findTOML returns where the value at path is written, unless in an inline table.
func findTOML(text []byte, path []string) (unstable.Range, bool) {
	var parser unstable.Parser
	parser.Reset(text)
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		var key []string
		for part := node.Key(); part.Next(); {
			key = append(key, string(part.Node().Data))
		}
		if node.Kind != unstable.KeyValue {
			table = key
		} else if slices.Equal(slices.Concat(table, key), path) {
			return node.Value().Raw, true
		}
	}
	return unstable.Range{}, false
}
