package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/internal/testenv"
)

func project() rtstest.Files {
	return rtstest.Files{
		".gitignore": "out/\n",
		"README.md":  "# Shop\n\nAn error is an Error, or an ERROR.\nОшибка и ошибка\n-v a[i] errors\n",
		"out/gen.go": "package out // error\n",
		"src/main.go": `package main

func main() {
	if err := run(); err != nil {
		panic(err) // TODO: report the error
	}
}

// run returns an error.
func run() error {
	a[i] = 1

	return nil
}
`,
		"src/net/conn.go":      "package net\n\n// TODO(ann): no error\nfunc Dial() {}\n\n\n\n\nfunc Close() error { return nil }",
		"src/net/conn_test.go": "package net\n\nfunc TestDial() { Dial(); Dial() } // error\n",
		"tools/a b.py":         "def run():\n    raise Error('error')\n",
	}
}

func TestSameOutputAsRipgrep(t *testing.T) {
	rg := testenv.Tool(t, "rg")
	w := rtstest.New(t, project())
	w.Git("init", "-q")
	unsupported := regexp.MustCompile(`"absolute_offset":\d+,|,"binary_offset.*|.*"type":"summary".*`)
	// Each is a directory to run in, and arguments parted by two spaces.
	for _, line := range []string{
		".  error", ".  -n  func \\w+\\(", ".  -i  error", ".  -i  ОШИБКА", ".  -S  error", ".  -S  Error", ".  -S  \\Werror",
		".  -i  -s  Error", ".  -w  -n  err", ".  -x  package net", ".  -F  a[i]", ".  -F  -e  a[i]  -e  run()", ".  -e  -v  -e  TODO", ".  --  -v",
		".  -l  error", ".  -l0  run", ".  -c  error", ".  -c  Dial  src/net/conn_test.go", ".  -on  Dial|err\\w*", ".  -m1  -n  err", ".  -m0  err",
		".  -q  error", ".  -q  absent", ".  absent", ".  (", ".  error  missing", ".  error  missing  tools",
		".  -g  *.go  -g  !*_test.go  error  src", ".  -g  !src  error", ".  -t  go  error", ".  -tpy  -tgo  run",
		".  -n  -A2  func", ".  -n  -B1  error", ".  -nC1  nil|TODO", ".  -C2  -A0  -n  return", ".  --heading  -n  -C1  TODO|Close",
		".  --vimgrep  Dial", ".  --vimgrep  Dial  src/net/conn_test.go", ".  --column  nil", ".  -I  TODO", ".  -H  run  src/main.go",
		".  -Un  nil \\{\\n\\s*panic", ".  -U  -l  \\}\\n\\n//", ".  -n  ^$  src/main.go", ".  --json  -C1  Dial", ".  --color  never  TODO",
		".  error  .", ".  error  ./src/", ".  error  src/net  tools/a b.py", ".  -n  error  src/main.go", ".  TODO  " + w.Root + "/src",
		"src  error", "src  -g  net/*  error", "src/net  error  ..", "src/net  run  ../../tools  ../main.go",
	} {
		t.Run(strings.ReplaceAll(line, w.Root, "ROOT"), func(t *testing.T) {
			fields := strings.Split(line, "  ")
			run := func(name string, args ...string) (string, int) {
				cmd := w.Command(name, append(args, fields[1:]...)...)
				cmd.Dir = w.Path(fields[0])
				stdout, _, status := w.Output(cmd)
				return unsupported.ReplaceAllString(strings.ReplaceAll(stdout, `,"stats"`, `,"binary_offset"`), ""), status
			}
			got, gotStatus := run("rts", "grep")
			want, wantStatus := run(rg, "--sort=path")
			if len(fields) > 3 && strings.HasSuffix(line, "main.go") { // ripgrep keeps the order of its arguments
				got, want = sortLines(got), sortLines(want)
			}
			if got != want || gotStatus != wantStatus {
				t.Errorf("status %d:\n%s\nripgrep, status %d:\n%s", gotStatus, got, wantStatus, want)
			}
		})
	}
}

func sortLines(text string) string {
	return strings.Join(slices.Sorted(strings.Lines(text)), "")
}
