"""Prints as JSON the definitions in each of the files that its argument lists."""

import ast
import json
import sys


def targets(node):
    """Yields the names and attributes that an assignment's target binds."""
    if isinstance(node, (ast.Tuple, ast.List)):
        for element in node.elts:
            yield from targets(element)
    elif isinstance(node, ast.Starred):
        yield from targets(node.value)
    else:
        yield node


def definitions(tree):
    tags, bound = [], set()

    def define(scopes, name, kind, line):
        key = (scopes[-1] if scopes else None, name)
        if kind in ("variable", "field"):
            if key in bound:
                return
            if name.isupper():
                kind = "constant"
        bound.add(key)
        if name != "_":
            tags.append({"name": ".".join([s.name for s in scopes] + [name]), "kind": kind, "line": line})

    def visit(node, scopes):
        in_class = scopes and isinstance(scopes[-1], ast.ClassDef)
        in_method = len(scopes) > 1 and not in_class and isinstance(scopes[-2], ast.ClassDef)
        function = "method" if in_class else "function"
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            define(scopes, node.name, "class" if isinstance(node, ast.ClassDef) else function, node.lineno)
            scopes = scopes + [node]
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            for target in getattr(node, "targets", None) or [node.target]:
                for t in targets(target):
                    if isinstance(t, ast.Name) and isinstance(node.value, ast.Lambda):
                        define(scopes, t.id, function, t.lineno)
                    elif isinstance(t, ast.Name) and (in_class or not scopes):
                        define(scopes, t.id, "field" if in_class else "variable", t.lineno)
                    elif isinstance(t, ast.Attribute) and in_method and getattr(t.value, "id", None) == "self":
                        define(scopes[:-1], t.attr, "field", t.end_lineno)
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                visit(child, scopes)

    visit(tree, [])
    return tags


def main():
    result = {}
    with open(sys.argv[1]) as listing:
        paths = listing.read().splitlines()
    for path in paths:
        with open(path, "rb") as file:
            result[path] = definitions(ast.parse(file.read(), path))
    json.dump(result, sys.stdout)


main()
