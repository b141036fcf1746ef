package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"rts/internal/rtstest"
)

// Each console block of the guide and the README is run in testdata/shop; -update rewrites its output.
func TestGuideShowsRealOutput(t *testing.T) {
	w := rtstest.New(t, rtstest.Files{"dist/app.js": "total\n"})
	if err := os.CopyFS(w.Root, os.DirFS("testdata/shop")); err != nil {
		t.Fatal(err)
	}
	for _, page := range []string{"docs/guide.md", "README.md"} {
		t.Run(page, func(t *testing.T) { runExamples(t, w, rtstest.Module()+"/"+page) })
	}
}

func runExamples(t *testing.T, w *rtstest.Workspace, path string) {
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```console\n.*?```")
	if !blocks.Match(page) {
		t.Fatal("the page has no examples")
	}
	updated := blocks.ReplaceAllStringFunc(string(page), func(block string) string {
		got := "```console\n"
		for line := range strings.Lines(block) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				output, _, _ := w.Output(w.Command("sh", "-c", "exec 2>&1; "+command))
				got += line + output
			}
		}
		if got += "```"; got != block && !rtstest.Updating() {
			t.Errorf("the page shows:\n%s\nbut rts prints:\n%s", block, got)
		}
		return got
	})
	if rtstest.Updating() {
		if err := os.WriteFile(path, []byte(updated), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
