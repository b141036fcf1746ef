package main

import (
	"cmp"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"rts/bench/internal/lab"
	"rts/internal/lang"
	"rts/internal/source"
)

// A corpus is a real source tree and the oracle that judges it.
type corpus struct {
	language lang.ID
	title    string
	oracle   oracle
	trees    []tree
}

var corpora = []corpus{
	{lang.Go, "Go's `src`", goOracle, []tree{(*lab.Lab).Go}},
	{lang.Python, "Python 3.11's standard library", pythonOracle, debian("libpython3.11-minimal", "libpython3.11-stdlib")},
	{lang.C, "Linux 6.1", ctags("C", "function struct union enum typedef"), []tree{(*lab.Lab).Linux}},
	{lang.CPP, "Boost 1.81", ctags("C++", "function class struct union enum typedef"), debian("libboost1.81-dev")},
	{lang.CPP, "Abseil", ctags("C++", "function class struct union enum typedef"), debian("libabsl-dev")},
	{lang.Rust, "Rust 1.63's library and compiler", ctags("Rust", "function method struct enum interface typedef"),
		[]tree{inDebian("rust-src", "usr/src/rustc-1.63.0/library"), inDebian("rust-src", "usr/src/rustc-1.63.0/compiler")}},
	{lang.Java, "OpenJDK 17", ctags("Java", "method class interface enum annotation"), []tree{openJDK}},
	{lang.CSharp, "KeePass 2", ctags("C#", "method class struct interface enum"), []tree{debianSource("keepass2")}},
	{lang.Kotlin, "kotlinx.coroutines", ctags("Kotlin", "method class interface object typealias"), []tree{debianSource("kotlinx-coroutines")}},
	{lang.JavaScript, "ESLint", ctags("JavaScript", "function method generator getter setter class"), debian("eslint")},
	{lang.TypeScript, "Lumino, ZRender", ctags("TypeScript", "function method generator class interface enum alias"), debian("node-lumino", "node-zrender")},
	{lang.Ruby, "Rails 6.1", ctags("Ruby", "method singletonMethod class module"), debian("ruby-activerecord", "ruby-activesupport", "ruby-actionpack")},
	{lang.PHP, "Symfony 5.4", ctags("PHP", "function class interface trait"),
		debian("php-symfony-http-kernel", "php-symfony-console", "php-symfony-dependency-injection")},
	{lang.Lua, "LuaRocks, Penlight", ctags("Lua", "function"), debian("luarocks", "lua-penlight")},
	{lang.Bash, "bash-completion", ctags("Sh", "function"), debian("bash-completion")},
	{lang.Protobuf, "gRPC, protobuf", ctags("Protobuf", "message enum service rpc"), debian("grpc-proto", "libprotobuf-dev")},
	{lang.Markdown, "Rust 1.63's books", ctags("Markdown", "chapter section subsection subsubsection l4subsection l5subsection"),
		[]tree{inDebian("rust-src", "usr/src/rustc-1.63.0/src/doc")}},
}

// files returns a sample of the corpus's files, and the number of all of them. Files too large for rts to parse are left out.
func (c corpus) files(o options) (sample []string, total int, err error) {
	var all []string
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !c.claims(path) {
			return err
		}
		info, err := entry.Info()
		if err == nil && info.Size() <= source.MaxParseSize {
			all = append(all, path)
		}
		return err
	}
	for _, fetch := range c.trees {
		root, err := fetch(o.lab)
		if err == nil {
			err = filepath.WalkDir(root+"/", visit) // with the slash, the root may be a symlink
		}
		if err != nil {
			return nil, 0, err
		}
	}
	rand.New(rand.NewPCG(o.seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	sample = all[:min(cmp.Or(o.sample, len(all)), len(all))]
	slices.Sort(sample)
	return sample, len(all), nil
}

func (c corpus) claims(path string) bool {
	// The completions are Bash, but have neither an extension nor a #! line.
	return c.language.Claims(path) || c.language == lang.Bash && filepath.Base(filepath.Dir(path)) == "completions" && filepath.Ext(path) == ""
}
