package lang

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestTheManualListsEveryLanguage(t *testing.T) {
	page, err := os.ReadFile("../../docs/languages.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range All() {
		l := id.row()
		var files []string
		for _, extension := range id.Extensions() {
			files = append(files, "."+extension)
		}
		files = append(files, strings.Fields(l.fileNames)...)
		want := fmt.Sprintf("| `%s` | %s | %s | %s |\n", id, l.aliases, strings.Join(files, " "), l.interpreters)
		if want = strings.ReplaceAll(want, "  ", " "); !strings.Contains(string(page), want) {
			t.Errorf("docs/languages.md lacks the row\n%s", want)
		}
	}
}
