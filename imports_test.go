package rts_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers runs from the top down. A package may import those of its own layer and
// of lower ones.
var layers = []string{"rts/cmd/", "rts/daemon", "rts/client", "rts/cancel", "rts/methods", "rts/protocol", "rts/workspace", "rts/internal/"}

func layer(path string) int {
	return slices.IndexFunc(layers, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
}

func TestImportsRunOneWay(t *testing.T) {
	output, err := exec.Command("go", "list", "-deps", "-f", `{{if not .Standard}}{{.ImportPath}} {{len .CgoFiles}} {{join .Deps " "}}{{end}}`, "./cmd/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	deps, cgo := make(map[string][]string), make(map[string]bool)
	for line := range strings.Lines(string(output)) {
		if fields := strings.Fields(line); len(fields) > 1 {
			deps[fields[0]], cgo[fields[0]] = fields[2:], fields[1] != "0"
		}
	}
	if len(deps["rts/cmd/rtsd"]) == 0 {
		t.Fatalf("go list gave %s", output)
	}

	clientSide := []string{"rts/cmd/rts", "rts/cmd/rts-mcp", "rts/client", "rts/protocol", "rts/internal/rundir", "rts/internal/lang"}
	for path, all := range deps {
		if !strings.HasPrefix(path, "rts/") {
			continue
		}
		if layer(path) < 0 {
			t.Errorf("%s is in no layer", path)
		}
		for _, dep := range all {
			own := strings.HasPrefix(dep, "rts/")
			switch {
			case cgo[dep] && path != "rts/cmd/rtsd" && !strings.HasPrefix(path, "rts/internal/parse"):
				t.Errorf("%s links C code through %s", path, dep)
			case own && layer(dep) < layer(path):
				t.Errorf("%s depends on %s, which is above it", path, dep)
			case own && slices.Contains(clientSide, path) && !slices.Contains(clientSide, dep) && !strings.HasPrefix(dep, path+"/"):
				t.Errorf("%s depends on %s, which is the daemon's", path, dep)
			case dep == "rts/client" && !slices.Contains(clientSide, path):
				t.Errorf("%s depends on the client", path)
			}
		}
	}
}
