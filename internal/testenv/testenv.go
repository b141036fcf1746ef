// Package testenv finds outside tools for tests and seeds their properties. It knows
// nothing about rts itself, so a test of any package may import it.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Tool returns the path of the named program. Without it the test is skipped,
// except under CI=true, where a comparison that did not run is a failure.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err == nil {
		return path
	}
	if os.Getenv("CI") == "true" {
		t.Fatalf("CI needs %s on PATH: %v", name, err)
	}
	t.Skipf("%s is not on PATH", name)
	return ""
}
