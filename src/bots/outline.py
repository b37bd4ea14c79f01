"""Prints, as JSON, what the Python source on standard input imports and defines, without running it."""

import ast
import json
import sys
from typing import List


def imports_of(node: ast.AST) -> List[str]:
    """The names that a statement imports. `from a import b` gives `a.b`, since b may be a module too."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names]
    return []


def last_name(node: ast.expr) -> str:
    return str(getattr(node, "attr", getattr(node, "id", "")))


nodes = list(ast.walk(ast.parse(sys.stdin.buffer.read())))
classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
outline = {
    "imports": [name for node in nodes for name in imports_of(node)],
    "classes": [node.name for node in classes],
    "bases": [last_name(base) for node in classes for base in node.bases],
    "methods": [own.name for node in classes for own in ast.walk(node) if isinstance(own, ast.FunctionDef)],
}
print(json.dumps(outline))
