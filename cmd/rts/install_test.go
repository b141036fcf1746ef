package main

import (
	"os"
	"strings"
	"testing"

	"rts/internal/rtstest"
)

func TestAMissingProgramIsNamedWithItsRemedy(t *testing.T) {
	w := rtstest.New(t, nil)
	program, err := os.ReadFile(rtstest.Bin(t, "rts"))
	if err == nil {
		err = os.WriteFile(w.Home+"/rts", program, 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	for args, missing := range map[string]string{"grep x": "rtsd", "setup claude": "rts-mcp"} {
		cmd := w.Command(w.Home+"/rts", strings.Fields(args)...)
		cmd.Env = append(cmd.Env, "PATH="+w.Root)
		if _, stderr, status := w.Output(cmd); status != 2 || !strings.Contains(stderr, missing) || !strings.Contains(stderr, "go install") {
			t.Errorf("rts %s: status %d, %s", args, status, stderr)
		}
	}
}
