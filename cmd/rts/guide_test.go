package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"rts/internal/rtstest"
)

// Each console block of the guide is run in testdata/shop; -update rewrites its output.
func TestGuideShowsRealOutput(t *testing.T) {
	w := rtstest.New(t, rtstest.Files{"dist/app.js": "total\n"})
	if err := os.CopyFS(w.Root, os.DirFS("testdata/shop")); err != nil {
		t.Fatal(err)
	}
	path := rtstest.Module() + "/docs/guide.md"
	guide, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```console\n.*?```")
	if !blocks.Match(guide) {
		t.Fatal("the guide has no examples")
	}
	updated := blocks.ReplaceAllStringFunc(string(guide), func(block string) string {
		got := "```console\n"
		for line := range strings.Lines(block) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				output, _, _ := w.Output(w.Command("sh", "-c", "exec 2>&1; "+command))
				got += line + output
			}
		}
		if got += "```"; got != block && !rtstest.Updating() {
			t.Errorf("the guide shows:\n%s\nbut rts prints:\n%s", block, got)
		}
		return got
	})
	if rtstest.Updating() {
		if err := os.WriteFile(path, []byte(updated), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
