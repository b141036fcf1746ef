// Package nvim tests the plugin in a real headless Neovim, against a real daemon.
package nvim

import (
	"path/filepath"
	"testing"

	"rts/internal/rtstest"
	"rts/internal/testenv"
)

func TestPlugin(t *testing.T) {
	nvim := testenv.Tool(t, "nvim")
	plugin, _ := filepath.Abs(".")
	w := rtstest.New(t, rtstest.Files{
		"cart.go":        "package shop\n\nfunc Checkout() int {\n\treturn Total()\n}\n\nfunc Empty() {}\n",
		"sum|of %all.go": "package shop\n\nfunc Total() int { return 0 }\n",
	})
	if stdout, stderr, status := w.Output(w.Command(nvim, "--clean", "-l", plugin+"/testdata/drive.lua", plugin)); status != 0 {
		t.Errorf("status %d\n%s%s", status, stdout, stderr)
	}
}
