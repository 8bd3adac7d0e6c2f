"""Find the expression behind an instruction, to quote it and to see what surrounds it.

The `executing` package does this for a live frame, but gives no node for the test of an `if`, and JAX's
tracebacks hold no frames.
"""

import ast
import functools
import linecache
from collections.abc import Iterator
from types import CodeType
from typing import Any

from .sites import Place, Site

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def tree_of(filename: str) -> ast.Module | None:
    """The syntax tree of a file or notebook cell, or None if its source is lost."""
    return _parse("".join(linecache.getlines(filename)))


@functools.lru_cache(maxsize=32)
def _parse(source: str) -> ast.Module | None:
    try:
        tree = ast.parse(source) if source else None
    except SyntaxError:
        return None
    for node in find(tree):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr_context | ast.operator | ast.cmpop | ast.boolop | ast.unaryop):
                vars(child)["parent"] = node  # The others are singletons, shared with every other tree.
    return tree


def find(node: Any, kind: Any = ast.AST) -> list[Any]:
    """The nodes of a type in a tree, from the outside in. If the tree is None, there are none."""
    return [each for each in ast.walk(node) if isinstance(each, kind)] if node else []


def constants(node: Any) -> list[Any]:
    """The values of the literals in a node."""
    return [each.value for each in find(node, ast.Constant)]


def parent(node: ast.AST | None) -> Any:
    """The node that holds this one, or None."""
    return getattr(node, "parent", None)


def ancestors(node: ast.AST | None) -> Iterator[Any]:
    """The nodes around this one, from the inside out, as far as its function."""
    while node is not None and (node := parent(node)):
        yield node
        if isinstance(node, FUNCTIONS):
            return


@functools.lru_cache(maxsize=32)
def _by_end(tree: ast.Module) -> dict[tuple[Any, Any], list[Any]]:
    found: dict[tuple[Any, Any], list[Any]] = {}
    for node in find(tree, ast.expr | ast.stmt):
        found.setdefault((node.end_lineno, node.end_col_offset), []).append(node)
    return found


def node_at(site: Site) -> Any:
    """The expression or statement that an instruction belongs to, or None."""
    return node_spanning(site.code.co_filename, site.span)


def node_spanning(filename: str, span: tuple[int | None, ...]) -> Any:
    """The node with these positions. A method call on several lines is said to start at its name."""
    tree = tree_of(filename)
    line, last_line, column, last_column = span
    candidates = _by_end(tree).get((last_line, last_column), []) if tree else []
    around = [node for node in candidates if (node.lineno, node.col_offset) <= (line, column)]
    return around[-1] if around else None


def definition(code: CodeType) -> Function | None:
    """The `def` or `lambda` that this code was compiled from."""
    found = defined_on(code.co_filename, code.co_firstlineno)
    return next((node for node in found if getattr(node, "name", "<lambda>") == code.co_name), None)


def defined_on(file: str, line: int) -> Iterator[Function]:
    """The functions that start on a line, where a decorated one starts at its first decorator."""
    return (node for node in find(tree_of(file), FUNCTIONS) if first_line(node) == line)


def first_line(function: Function) -> int:
    """Where a function starts: at its first decorator, if it has one."""
    return [*getattr(function, "decorator_list", ()), function][0].lineno


def name_around(place: Place) -> str:
    """The name of the innermost `def` around a line, or nothing."""
    functions = find(tree_of(place.file), ast.FunctionDef)
    return next((f.name for f in reversed(functions) if f.lineno <= place.line <= (f.end_lineno or 0)), "")


def own_nodes(function: ast.AST) -> list[Any]:
    """What is written in a function, leaving out the functions inside it, in the order of the text."""
    found, waiting = [], list(ast.iter_child_nodes(function))
    while waiting:
        node = waiting.pop()
        if hasattr(node, "lineno"):
            found.append(node)
        if not isinstance(node, FUNCTIONS):
            waiting += ast.iter_child_nodes(node)
    return sorted(found, key=lambda node: (node.lineno, node.col_offset))


def stored_name(node: Any) -> str:
    """The name that a node assigns to, or nothing."""
    return node.id if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) else ""


def results(function: Function) -> list[ast.expr]:
    """The expressions that a function returns."""
    if isinstance(function, ast.Lambda):
        return [function.body]
    return [node.value for node in own_nodes(function) if isinstance(node, ast.Return) and node.value]


def scopes(node: ast.AST) -> Iterator[Any]:
    """The functions around a node, from the inside out, and then its module."""
    while node := parent(node):
        if isinstance(node, (*FUNCTIONS, ast.Module)):
            yield node


def origin(node: Any) -> Any:
    """What a name was last bound to in the text above it: an expression, or a `def`. Otherwise the node."""
    if not isinstance(node, ast.Name):
        return node
    for scope in scopes(node):
        for each in reversed(own_nodes(scope)):
            if each.end_lineno >= node.lineno and scope is next(scopes(node)):
                continue
            if isinstance(each, ast.FunctionDef) and each.name == node.id:
                return each
            if isinstance(each, ast.Assign) and [getattr(t, "id", None) for t in each.targets] == [node.id]:
                return each.value
            if stored_name(each) == node.id and not isinstance(parent(each), ast.Assign):
                return node
        if isinstance(scope, FUNCTIONS) and node.id in [arg.arg for arg in scope.args.args]:
            break
    return node


def last_name(node: Any) -> str:
    """`c` for `a.b.c`, and for a call of it."""
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "attr", None) or getattr(node, "id", "")


def argument(call: Any, position: int, *names: str) -> Any:
    """What a call passes at a position or under one of these names, or None."""
    if not isinstance(call, ast.Call):
        return None
    by_name = (keyword.value for keyword in call.keywords if keyword.arg in names)
    return next(by_name, call.args[position] if 0 <= position < len(call.args) else None)


def is_at_update(node: Any) -> bool:
    """Whether a node is `x.at[i].set(v)` or one of its relatives."""
    return (
        isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and isinstance(node.func.value, ast.Subscript)
        and last_name(node.func.value.value) == "at"
        and node.func.attr != "get"
    )


def text(node: Any, otherwise: str = "…") -> str:
    """A node as code, unless that is too long to read in a sentence."""
    code = ast.unparse(node) if isinstance(node, ast.AST) else ""
    if len(code) > 60 and isinstance(node, ast.Call):
        code = f"{text(node.func)}(…)"
    return code if 0 < len(code) <= 60 and "\n" not in code else otherwise


def quote(node: Any, otherwise: str) -> str:
    """A node as code in backticks, or else the words given."""
    code = text(node, "")
    return f"`{code}`" if code else otherwise


def quote_at(site: Site | None) -> str:
    """The expression at a site in backticks, or else "this line"."""
    return quote(site and node_at(site), "this line")


def place_of(node: Any, filename: str) -> Place:
    """The line that a node starts on."""
    return Place(filename, node.lineno)


def where_transformed(code: CodeType, *names: str) -> Place | None:
    """The decorator or call, such as `jax.grad(f)`, that hands this function to such a transformation."""
    function, file = definition(code), code.co_filename
    if function is None:
        return None

    def mentions(node: ast.AST) -> bool:
        return any(last_name(part) in names for part in ast.walk(node))

    decorators = getattr(function, "decorator_list", ())
    for decorator in decorators:
        if mentions(decorator):
            return place_of(decorator, file)
    uses: list[ast.AST] = [function] if isinstance(function, ast.Lambda) else []
    for node in ast.walk(list(scopes(function))[-1]):
        by_name = isinstance(node, ast.Name) and node.id == code.co_name and origin(node) is function
        if by_name or (isinstance(node, ast.Attribute) and node.attr == code.co_name):
            uses.append(node)
    for use in uses:
        for node in ancestors(use):
            if isinstance(node, ast.Call) and node.func is not use and mentions(node.func):
                return place_of(node, file)
    return place_of(decorators[0], file) if decorators and "jit" in names else None
