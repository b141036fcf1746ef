package fuzz

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/protocol"
)

// THREAT_MODEL.md writes a test as `dir.TestName`, and each row of a table of
// promises must name one.
func TestThreatModelNamesWhatExists(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(rtstest.Module(), "THREAT_MODEL.md"))
	if err != nil {
		t.Fatal(err)
	}
	testName := regexp.MustCompile("`([\\w/.-]*?)\\.?((?:Test|Fuzz)\\w+)(?:/([\\w-]+))?`")
	for _, name := range testName.FindAllStringSubmatch(string(page), -1) {
		dir, function, subtest := filepath.Join(rtstest.Module(), name[1]), name[2], name[3]
		files, _ := filepath.Glob(dir + "/*_test.go")
		if !slices.ContainsFunc(files, func(path string) bool {
			text, _ := os.ReadFile(path)
			return strings.Contains(string(text), "\nfunc "+function+"(")
		}) {
			t.Errorf("%s does not exist", name[0])
		}
		if _, err := os.Stat(dir + "/testdata/" + subtest + ".txtar"); subtest != "" && err != nil {
			t.Errorf("%s: %v", name[0], err)
		}
	}

	quoted := regexp.MustCompile("`([^`]+)`")
	for line := range strings.Lines(string(page)) {
		cells := strings.Split(line, " | ")
		if len(cells) != 4 || strings.HasPrefix(line, "| Promise") {
			continue
		}
		for _, code := range quoted.FindAllStringSubmatch(cells[1], -1) {
			if !slices.ContainsFunc(protocol.Codes(), func(info protocol.CodeInfo) bool { return string(info.Code) == code[1] }) {
				t.Errorf("%s is not a wire code", code[0])
			}
		}
		for _, dir := range quoted.FindAllStringSubmatch(cells[2], -1) {
			if _, err := os.Stat(filepath.Join(rtstest.Module(), dir[1])); err != nil {
				t.Errorf("%s is not a package", dir[0])
			}
		}
		if !testName.MatchString(cells[3]) {
			t.Errorf("no test shows %s", cells[0])
		}
	}
}
