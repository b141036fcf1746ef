package main

import (
	"encoding/gob"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/tools/go/packages"

	"rts/bench/internal/lab"
)

// A site is where the name of a called function starts.
type site struct {
	File         string
	Line, Column int
}

// An oracle is what go/types knows of a tree's calls.
type oracle struct {
	Files map[string]bool // that were type-checked
	Calls map[site]string // the callee's name: its directory, its receiver's type if it has one, and its own
}

// loadOracle type-checks Go's tree, or reads the outcome that the lab has kept.
func loadOracle(l *lab.Lab, root string) (o oracle, err error) {
	dir, err := l.Once("calls-"+runtime.Version(), func(dir string) error {
		checked, err := check(root)
		if err != nil {
			return err
		}
		f, err := os.Create(filepath.Join(dir, "calls"))
		if err != nil {
			return err
		}
		return errors.Join(gob.NewEncoder(f).Encode(checked), f.Close())
	})
	if err != nil {
		return o, err
	}
	f, err := os.Open(filepath.Join(dir, "calls"))
	if err != nil {
		return o, err
	}
	defer f.Close()
	return o, gob.NewDecoder(f).Decode(&o)
}

// check covers the standard library and the tools as they are built here without cgo, and the library's tests.
func check(root string) (oracle, error) {
	o := oracle{Files: make(map[string]bool), Calls: make(map[site]string)}
	for _, pattern := range []string{"std", "cmd"} {
		config := &packages.Config{Mode: packages.LoadAllSyntax, Dir: root, Tests: pattern == "std", Env: append(os.Environ(), "CGO_ENABLED=0")}
		loaded, err := packages.Load(config, pattern)
		if err != nil {
			return o, err
		}
		for _, p := range loaded {
			for _, file := range p.Syntax {
				o.addFile(root, p, file)
			}
		}
	}
	return o, nil
}

func (o *oracle) addFile(root string, p *packages.Package, file *ast.File) {
	locate := func(pos token.Pos) (site, bool) {
		at := p.Fset.PositionFor(pos, false)
		name, ok := strings.CutPrefix(at.Filename, root+"/")
		return site{name, at.Line, at.Column}, ok
	}
	start, ok := locate(file.Package)
	if !ok || p.IllTyped {
		return
	}
	o.Files[start.File] = true
	for node := range ast.Preorder(file) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			continue
		}
		name := calledName(call.Fun)
		callee, ok := p.TypesInfo.Uses[name].(*types.Func)
		if !ok {
			continue
		}
		declared, inTree := locate(callee.Pos())
		if receiver, named := receiverOf(callee.Origin()); inTree && named {
			at, _ := locate(name.Pos())
			dir := path.Dir(declared.File)
			if pkg := callee.Pkg().Name(); strings.HasSuffix(pkg, "_test") {
				dir = path.Join(path.Dir(dir), pkg)
			}
			o.Calls[at] = dir + "." + receiver + callee.Name()
		}
	}
}

func calledName(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return calledName(e.X)
	case *ast.IndexListExpr:
		return calledName(e.X)
	}
	return nil
}

// receiverOf returns "T." for a method of T, and "" for a function. A method of an anonymous or local interface has no name to ask for.
func receiverOf(f *types.Func) (prefix string, ok bool) {
	receiver := f.Signature().Recv()
	if receiver == nil {
		return "", true
	}
	t := types.Unalias(receiver.Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	named, ok := t.(*types.Named)
	if !ok || f.Pkg() == nil || named.Obj().Parent() != f.Pkg().Scope() {
		return "", false
	}
	return named.Obj().Name() + ".", true
}
