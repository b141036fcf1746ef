package watch

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"rts/internal/testenv"
)

// Each story is a list of steps: a script, and the files that must be in the set
// straight after it. The tree is opened on root after the first script. In a
// script, "f a b" creates files.
var stories = []struct {
	name, root string
	steps      []string
}{
	{"nested rules", "", []string{
		`f tmp.js web/out.js web/lib/out.js web/lib/tmp.js; printf '/out.js\n**/tmp.js\n' >web/.gitignore`,
		"tmp.js web/.gitignore web/lib/out.js"}},
	{"byte-order mark and CRLF", "", []string{
		`f dump.sql schema/a.sql; printf '\357\273\277*.sql\r\n!schema/*.sql\r\n' >.gitignore`, ".gitignore schema/a.sql",
		`printf '\377\376a\0.\0*\0\r\0\n\0' >.rtsignore`, ".gitignore .rtsignore"}},
	{"no built-in directory names", "", []string{
		`git init -q; f src/build/b.go external/c.go 模块/d.go node_modules/e.js .hidden/f; git add src external 模块`,
		".hidden/f external/c.go node_modules/e.js src/build/b.go 模块/d.go"}},
	{"names that are not UTF-8", "", []string{
		`f "$(printf 'caf\351/a')" "$(printf 'b\377.o')" "$(printf 'c\377\376.o')"; echo '??.o' >.gitignore`,
		".gitignore caf\xe9/a c\xff\xfe.o"}},
	{"tracked though ignored", "", []string{
		`git init -q; echo gen/ >.gitignore; f gen/api.go gen/junk.go gen/x/y.go`, ".gitignore",
		`git add -f gen/api.go`, ".gitignore gen/api.go",
		`git add -f gen/x/y.go; f gen/x/z.go`, ".gitignore gen/api.go gen/x/y.go",
		`git rm -q --cached gen/api.go`, ".gitignore gen/x/y.go",
		`rm .git/index`, ".gitignore"}},
	{"a rule comes and goes", "", []string{
		`f a d/b d/e/c`, "a d/b d/e/c",
		`echo e >.gitignore`, ".gitignore a d/b",
		`echo b >.gitignore`, ".gitignore a d/e/c",
		`echo '!b' >d/.gitignore`, ".gitignore a d/.gitignore d/b d/e/c",
		`rm .gitignore d/.gitignore`, "a d/b d/e/c"}},
	{"ignore and rtsignore only exclude more", "", []string{
		`git init -q; f a b c d; git add a; echo b >.gitignore; printf 'a\n!b\nc\n.*\n' >.ignore`, "d",
		`printf '!c\nd\n' >.rtsignore`, "c"}},
	{"a linked rule file is not followed", "", []string{
		`f a; echo a >rules; ln -s rules .gitignore`, "a rules"}},
	{"exclude files", "", []string{
		`git init -q; f a b c d`, "a b c d",
		`mkdir -p .git/info; echo a >.git/info/exclude`, "b c d",
		`mkdir -p ~/.config/git; echo b >~/.config/git/ignore`, "c d",
		`echo c >~/mine; git config --global core.excludesFile '~/mine'`, "b d",
		`mkdir ~/dots; echo d >~/dots/x; ln -sf dots/x ~/mine`, "b c",
		`echo b >~/dots/x`, "c d",
		`printf '[includeIf "gitdir:%s/"]\npath = more\n' "$(pwd -P)" >>~/.gitconfig`, "c d",
		`printf '[Core] ExcludesFile = "" ; none\n' >~/more`, "b c d",
		`echo B >.git/info/exclude; git config core.ignoreCase true`, "a c d",
		`git config core.ignoreCase false; rm -r .git`, "a b c d"}},
	{"a worktree, from outside", "", []string{
		`git init -q; f a.go; echo .wt/ >.gitignore; git add .; git commit -qm.; git worktree add -q .wt/one; f .wt/one/b.go`,
		".gitignore a.go"}},
	{"a worktree, from inside", ".wt/one", []string{
		`git init -q; f a.go; echo .wt/ >.gitignore; git add .; git commit -qm.; git worktree add -q .wt/one; f .wt/one/b.go`,
		".gitignore a.go b.go",
		`mkdir -p .git/info; echo '*.go' >.git/info/exclude`, ".gitignore a.go",
		`git -C .wt/one add -f b.go`, ".gitignore a.go b.go"}},
	{"a nested clone has its own rules", "", []string{
		`git init -q; echo '*.o' >.gitignore; f in/a.o in/b.c`, ".gitignore in/b.c",
		`mkdir in/.git`, ".gitignore in/b.c",
		`git init -q in`, ".gitignore in/a.o in/b.c",
		`mkdir -p in/.git/info; echo '*.c' >in/.git/info/exclude`, ".gitignore in/a.o",
		`mv in out; git -C out add -f b.c`, ".gitignore out/a.o out/b.c",
		`rm -rf out/.git`, ".gitignore out/b.c"}},
	{"a submodule counts though ignored", "", []string{
		`git init -q ~/lib; (cd ~/lib; f a.o; echo '*.o' >.gitignore; git add -f .; git commit -qm.)
		git init -q; git -c protocol.file.allow=always submodule -q add ~/lib deps/lib; echo deps >.gitignore; f deps/x deps/lib/b.o deps/lib/c`,
		".gitignore .gitmodules deps/lib/.gitignore deps/lib/a.o deps/lib/c",
		`git rm -qf --cached deps/lib`, ".gitignore .gitmodules"}},
	{"a root inside a repository", "p/q", []string{
		`f p/q/a.o p/q/b.c p/q/c.h; echo '*.o' >.gitignore`, "a.o b.c c.h",
		`git init -q`, "b.c c.h",
		`echo /q/b.c >p/.gitignore`, "c.h",
		`git add -f p/q/a.o`, "a.o c.h",
		`echo c.h >.rtsignore`, "a.o",
		`rm .rtsignore; echo p >.gitignore`, "a.o",
		// With nothing tracked, git would see no file in the root that was asked for.
		`git rm -q --cached p/q/a.o`, "a.o b.c c.h"}},
	{"a sparse index", "", []string{
		`git init -q; f in/a.o out/b.o z.o; git add .; git commit -qm.; echo '*.o' >.gitignore
		git sparse-checkout set --sparse-index in; f in/junk.o`, ".gitignore in/a.o z.o",
		`git sparse-checkout disable`, ".gitignore in/a.o out/b.o z.o"}},
	{"switching branches", "", []string{
		`git init -qb one; f a d/b; git add .; git commit -qm.; git checkout -qb two; git rm -qr d; f d; git add .; git commit -qm.`, "a d",
		`git checkout -q one`, "a d/b",
		`git checkout -q two`, "a d"}},
	{"a repository's commands are not run", "", []string{
		`git init -q; f a; git add a; echo a >.gitignore; git config core.fsmonitor 'touch ran'`, ".gitignore a",
		`:`, ".gitignore a"}},
	{"settings that are FIFOs", "", []string{
		`git init -q; f a b; echo b >.ignore; mkfifo .gitignore pipe; rm -f .git/config .git/info/exclude
		mkdir -p .git/info; mkfifo .git/config .git/index .git/info/exclude`, ".ignore a",
		`rm .gitignore; echo a >.gitignore`, ".gitignore .ignore"}},
	{"links and special files", "", []string{
		`f d/a ~/outside/b; ln -s d/a file; ln -s d dir; ln -s ~/outside out; mkfifo pipe`, "d/a",
		`mv d e; ln -s ~/outside d`, "e/a"}},
	{"atomic save", "", []string{
		`f a.go`, "a.go",
		`f a.go.tmp91; mv a.go.tmp91 a.go`, "a.go"}},
	{"directories move", "", []string{
		`f p/a p/q/b`, "p/a p/q/b",
		`mv p r; f r/q/c x/y/z/d`, "r/a r/q/b r/q/c x/y/z/d",
		`f r/q/e x/y/z/f`, "r/a r/q/b r/q/c r/q/e x/y/z/d x/y/z/f",
		`mv r ~/away; f ~/away/q/g`, "x/y/z/d x/y/z/f",
		`mv x ~/x; mv ~/away x`, "x/a x/q/b x/q/c x/q/e x/q/g",
		`rm x/q/?; f ~/x/y/h`, "x/a"}},
	{"the size limit", "", []string{
		`dd if=/dev/null of=big bs=1 seek=67108864 2>&1`, "big",
		`echo >>big`, "big:too_large"}},
	{"default deny rules", "", []string{
		`f .env .env.example .env.local .env.prod.sample a/.aws/config a/.aws/credentials id_rsa id_rsa.pub k.pem v.key/a; echo '!.env' >.rtsignore`,
		".env:denied .env.example .env.local:denied .env.prod.sample .rtsignore a/.aws/config a/.aws/credentials:denied id_rsa:denied id_rsa.pub k.pem:denied v.key/a"}},
	{"the user's deny file", "", []string{
		`f k.pem s/a t; ln s/a alias`, "alias k.pem:denied s/a t",
		`mkdir -p ~/.config/rts; printf '/s/\n!k.pem\n!s/a\n' >~/.config/rts/deny`, "alias:denied k.pem s/a:denied t",
		`ln t s/b`, "alias:denied k.pem s/a:denied s/b:denied t:denied",
		`rm -r s`, "alias k.pem t",
		`echo '# none' >~/.config/rts/deny`, "alias k.pem:denied t"}},
}

func TestStories(t *testing.T) {
	const prelude = `f() { for p; do mkdir -p "$(dirname "$p")"; echo beacon >"$p"; done; }; `
	for _, story := range stories {
		t.Run(story.name, func(t *testing.T) {
			bothModes(t, func(t *testing.T, poll bool) {
				f := newFolder(t)
				var m *mirror
				for i := 0; i < len(story.steps); i += 2 {
					script, want := story.steps[i], strings.Fields(story.steps[i+1])
					if strings.Contains(script, "git ") {
						testenv.Tool(t, "git")
					}
					t.Log(script)
					if f.sh(prelude + script); m == nil {
						m = f.in(story.root).open(poll)
					}
					m.expect(want...)
					f.in(story.root).open(true).expect(want...)
				}
			})
		})
	}
}

func TestIndexFormats(t *testing.T) {
	testenv.Tool(t, "git")
	for name, setup := range map[string]string{
		"version 2":       "git init -q",
		"version 3":       "git init -q; git add -N d0/0.o",
		"version 4":       "git init -q; git config index.version 4",
		"split":           "git init -q; git config core.splitIndex true",
		"split version 4": "git init -q; git config core.splitIndex true; git config index.version 4",
		"SHA-256":         "git init -q --object-format=sha256",
		"SHA-256 split":   "git init -q --object-format=sha256; git config core.splitIndex true",
	} {
		t.Run(name, func(t *testing.T) {
			isolate(t)
			f := newFolder(t)
			for i := range 400 {
				f.write(fmt.Sprintf("d%d/%d%s.o", i/150, i, strings.Repeat("n", i%200)), "")
			}
			f.sh(setup + "; git config splitIndex.maxPercentChange 100; echo '*.o' >.gitignore")
			m := f.open(false)
			for _, script := range []string{
				"git add -f d1 d2; if git config core.splitIndex; then git update-index --split-index; fi",
				"git rm -qr --cached d1; git rm -q --cached d2/3?7*",
				"for f in d2/3?1*; do echo new >$f; done; git add -f d2/3?1* d0/1*; git write-tree",
			} {
				f.sh(script)
				m.expect(f.gitFiles()...)
			}
		})
	}
}

func TestNoFileIsDroppedFromALargeTree(t *testing.T) {
	isolate(t)
	f := newFolder(t)
	m := f.open(false)
	f.touch("0/seed", "1/seed")
	m.sync()
	const files = 50_000 // more than the kernel queues
	for i := range files {
		f.must(os.Link(f.abs(fmt.Sprint(i%2, "/seed")), f.abs(fmt.Sprint(i%2, "/", i))))
	}
	for _, m := range []*mirror{m, f.open(true)} {
		if got := len(m.list()); got != files+2 {
			t.Errorf("polling %v: %d files, want %d", m.tree.Polling(), got, files+2)
		}
	}
}

func TestExplain(t *testing.T) {
	testenv.Tool(t, "git")
	home := isolate(t)
	f := newFolder(t)
	f.touch("a", "web/out/x", "web/b.o", ".env", "private/x", "word")
	f.write("web/.gitignore", "# built\nout/\n*.o\n")
	f.write(".env", "w*d\n")
	f.write("private/.gitignore", "hidden*\n")
	f.write("private/.ignore", "secret*\n")
	folder{t, home}.write(".config/rts/deny", "\nprivate\n")
	f.sh("git init -q; git config core.excludesFile .env; ln -s web link")
	m := f.open(false)
	m.sync()
	for _, c := range []struct {
		path     string
		admitted bool
		why      string
	}{
		{"a", true, ""},
		{"new/file", true, "there is no such file"},
		{"web", true, ""},
		{"private", false, "denied by " + home + "/.config/rts/deny:2"},
		{"web/out", true, `ignored by "out/" (web/.gitignore:2)`},
		{"web/out/x", false, `ignored by "out/" (web/.gitignore:2)`},
		{"web/b.o", false, `ignored by "*.o" (web/.gitignore:3)`},
		{"link/x", true, "link is a symbolic link or special file, and those are not followed"},
		{".git/config", false, ".git is never searched"},
		{"../a", false, "it is not a clean path relative to the root"},
		{".env", false, `denied by the default rule ".env"; a line with ! in ` + home + "/.config/rts/deny lifts it"},
		{"private/x", false, "denied by " + home + "/.config/rts/deny:2"},
		{"private/absent", false, "denied by " + home + "/.config/rts/deny:2"},
		{"private/hidden", false, "denied by " + home + "/.config/rts/deny:2"},
		{"private/secret", false, "denied by " + home + "/.config/rts/deny:2"},
		{"word", false, "ignored by git's exclude file " + m.tree.root.Path() + "/.env:1"},
	} {
		if searched, why := m.tree.Explain(c.path); searched != (c.why == "") || why != c.why {
			t.Errorf("Explain(%q) = %v, %q; want %q", c.path, searched, why, c.why)
		}
		if admitted, _ := m.tree.Admits(c.path); admitted != c.admitted {
			t.Errorf("Admits(%q) = %v", c.path, admitted)
		}
	}
}
