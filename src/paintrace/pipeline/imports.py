"""Find the modules that a Python file imports, without running it."""

import ast
from collections.abc import Iterator


def imported_names(source: bytes) -> list[str]:
    """Every dotted name that may be a module, from imports at any depth. Relative ones keep their leading dots.

    >>> imported_names(b"import a.b\\ndef f():\\n    from .c import d")
    ['a.b', '.c', '.c.d']
    """
    try:
        return list(dict.fromkeys(_names_in(ast.parse(source))))
    except (SyntaxError, ValueError):  # importing it will say what is wrong
        return []


def _names_in(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        dots = "." * node.level
        if node.module:
            yield dots + node.module
            yield from (f"{dots}{node.module}.{alias.name}" for alias in node.names)
        else:
            yield from (dots + alias.name for alias in node.names)
    else:
        for child in _statements_run_by(node):
            yield from _names_in(child)


def _statements_run_by(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
        return list(node.orelse)
    return [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]
