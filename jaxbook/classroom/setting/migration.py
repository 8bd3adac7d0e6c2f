"""Open exercise source that was written for the first release, in a hand-out or an instructor's file.

Such source could import the modules that lay beside the book's exercises, and the checker's private ones.
"""

import ast
from importlib.util import resolve_name

_PACKAGE = "jaxbook.chapters.exercises"  # Where its relative imports started.
_MOVED = {
    f"{_PACKAGE}._imagined_mesh": "jaxbook.chapters.sharding._abstract_mesh",
    f"{_PACKAGE}._methods": "jaxbook.chapters.jit_static_classes._methods",
    f"{_PACKAGE}._statistics": "jaxbook.chapters.random_keys._statistics",
    f"{_PACKAGE}._stopwatch": "jaxbook.chapters.performance._stopwatch",
    "jaxbook.checking.feedback": "jaxbook.checking",
    "jaxbook.checking.feedback.Failure": "jaxbook.checking.BrokenRule",
    "jaxbook.checking.feedback.format_number": "jaxbook.checking.describing.format_number",
    "jaxbook.checking.feedback.kind_of": "jaxbook.checking.describing.kind_of",
}


class _Imports(ast.NodeTransformer):
    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.ImportFrom]:
        origin = resolve_name("." * node.level + (node.module or ""), _PACKAGE)
        imports = []
        for alias in node.names:
            moved = _MOVED.get(f"{origin}.{alias.name}", f"{_MOVED.get(origin, origin)}.{alias.name}")
            module, _, name = moved.rpartition(".")
            bound = alias.asname or (None if name == alias.name else alias.name)
            imports.append(ast.copy_location(ast.ImportFrom(module, [ast.alias(name, bound)], 0), node))
        return imports


def migrate(module: ast.Module) -> ast.Module:
    """The module, with each import leading to where that name is today. Its line numbers stay."""
    return ast.fix_missing_locations(_Imports().visit(module))
