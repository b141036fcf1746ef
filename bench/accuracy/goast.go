package main

import (
	"go/ast"
	"go/parser"
	"go/token"

	"rts/bench/internal/lab"
)

var goOracle = exact("`go/ast`", goTags)

// goTags leaves out the files that go/parser rejects, which are test data that is broken on purpose.
func goTags(_ *lab.Lab, files []string) (map[string][]tag, error) {
	tags := make(map[string][]tag)
	for _, path := range files {
		g := goFile{positions: token.NewFileSet()}
		file, err := parser.ParseFile(g.positions, path, nil, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		for _, declaration := range file.Decls {
			g.declaration(declaration)
		}
		tags[path] = g.tags
	}
	return tags, nil
}

type goFile struct {
	positions *token.FileSet
	tags      []tag
}

// define records a name, and returns the prefix of the names inside it.
func (g *goFile) define(prefix string, name *ast.Ident, kind string) string {
	if name == nil || name.Name == "_" {
		return prefix
	}
	const followLineDirectives = false
	g.tags = append(g.tags, tag{prefix + name.Name, kind, g.positions.PositionFor(name.Pos(), followLineDirectives).Line, true})
	return prefix + name.Name + "."
}

func (g *goFile) declaration(declaration ast.Decl) {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		prefix, kind := "", "function"
		if d.Recv != nil && len(d.Recv.List) > 0 && typeName(d.Recv.List[0].Type) != nil {
			prefix, kind = typeName(d.Recv.List[0].Type).Name+".", "method"
		}
		g.types(g.define(prefix, d.Name, kind), d)
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			prefix := ""
			if value, ok := spec.(*ast.ValueSpec); ok {
				for _, name := range value.Names {
					prefix = g.define("", name, map[token.Token]string{token.CONST: "constant", token.VAR: "variable"}[d.Tok])
				}
				if prefix != "" {
					g.members(prefix, value.Type)
				}
			}
			g.types(prefix, spec)
		}
	}
}

// types records the named types at any depth in node.
func (g *goFile) types(prefix string, node ast.Node) {
	ast.Inspect(node, func(n ast.Node) bool {
		if spec, ok := n.(*ast.TypeSpec); ok {
			kind := "type"
			switch spec.Type.(type) {
			case *ast.StructType:
				kind = "struct"
			case *ast.InterfaceType:
				kind = "interface"
			}
			g.members(g.define(prefix, spec.Name, kind), spec.Type)
		}
		return true
	})
}

// members records the fields and interface methods that a type spells out.
func (g *goFile) members(prefix string, typ ast.Expr) {
	if typ == nil {
		return
	}
	ast.Inspect(typ, func(n ast.Node) bool {
		switch t := n.(type) {
		case *ast.StructType:
			for _, field := range t.Fields.List {
				inner, names := prefix, field.Names
				if names == nil {
					names = []*ast.Ident{typeName(field.Type)}
				}
				for _, name := range names {
					inner = g.define(prefix, name, "field")
				}
				g.members(inner, field.Type)
			}
		case *ast.InterfaceType:
			for _, method := range t.Methods.List {
				for _, name := range method.Names {
					g.define(prefix, name, "method")
				}
			}
		case *ast.FuncType:
		default:
			return true
		}
		return false
	})
}

// typeName returns the T of *p.T[A], or nil.
func typeName(typ ast.Expr) *ast.Ident {
	switch t := ast.Unparen(typ).(type) {
	case *ast.Ident:
		return t
	case *ast.SelectorExpr:
		return t.Sel
	case *ast.StarExpr:
		return typeName(t.X)
	case *ast.IndexExpr:
		return typeName(t.X)
	case *ast.IndexListExpr:
		return typeName(t.X)
	}
	return nil
}
