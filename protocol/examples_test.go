package protocol_test

import (
	"regexp"
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/internal/testenv"
	"rts/protocol"
)

// fenced matches a code block: its language, its file name if any, and its text.
var fenced = regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$")

// exampleWorkspace holds the page's code blocks that have a file name.
func exampleWorkspace(t *testing.T) *rtstest.Workspace {
	files := rtstest.Files{}
	for _, block := range fenced.FindAllStringSubmatch(readReference(t), -1) {
		if block[2] != "" {
			files[block[2]] = block[3]
		}
	}
	return rtstest.New(t, files)
}

func TestReferenceExamplesAreCurrent(t *testing.T) {
	const shownRoot = "/src/shop"
	d := exampleWorkspace(t).Start()
	d.WaitReady()
	conn := d.Dial()
	checkReference(t, func(page string) string {
		return fenced.ReplaceAllStringFunc(page, func(block string) string {
			if !strings.HasPrefix(block, "```jsonrpc\n") {
				return block
			}
			fresh := "```jsonrpc\n"
			for line := range strings.SplitSeq(block, "\n") {
				if request, ok := strings.CutPrefix(line, "> "); ok {
					conn.Send(strings.ReplaceAll(request, shownRoot, d.Root))
					reply, err := conn.Line()
					if err != nil {
						t.Fatal(err)
					}
					fresh += line + "\n< " + strings.ReplaceAll(string(reply), d.Root, shownRoot) + "\n"
				}
			}
			return fresh + "```"
		})
	})
}

// runClient runs the page's first code block in a language, with no daemon up.
func runClient(t *testing.T, language, interpreter string) string {
	w := exampleWorkspace(t)
	for _, block := range fenced.FindAllStringSubmatch(readReference(t), -1) {
		if block[1] == language {
			stdout, stderr, status := w.Output(w.Command(interpreter, "-c", block[3]))
			if status != 0 || stderr != "" {
				t.Fatalf("status %d: %s", status, stderr)
			}
			return stdout
		}
	}
	t.Fatalf("the page has no %s client", language)
	return ""
}

func TestSocatClient(t *testing.T) {
	testenv.Tool(t, "socat")
	output := runClient(t, "sh", "sh")
	reply, err := protocol.ParseReply([]byte(strings.TrimSpace(output)))
	if err != nil || strings.Count(string(reply.Result), `"line"`) != 3 {
		t.Errorf("want three matches, got %s (%v)", output, err)
	}
}

func TestPythonClient(t *testing.T) {
	want := "cart.go:6:// Total adds up the prices.\ncart.go:7:func (c *Cart) Total() (sum int) {\ncheckout.go:4:\treturn c.Total() > 0\n"
	if got := runClient(t, "python", testenv.Tool(t, "python3")); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
