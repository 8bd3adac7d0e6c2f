"""Which global names a statement binds, reads and changes in place."""

import ast
import symtable
from collections.abc import Iterator
from dataclasses import dataclass, field

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_CHANGES_ITS_FIRST_ARGUMENT = {"fill_diagonal", "shuffle", "put", "copyto", "at", "update_wrapper"}


@dataclass
class Names:
    """What one top-level statement does with global names."""

    binds: set[str] = field(default_factory=set)
    reads_now: set[str] = field(default_factory=set)
    reads_later: set[str] = field(default_factory=set)
    """Read inside a function, and so whenever that is called."""
    changes: set[str] = field(default_factory=set)
    calls: list[tuple[str, set[str]]] = field(default_factory=list)
    """Each function that it calls by a bare name, with the names that it passes."""
    changes_when_called: set[str] = field(default_factory=set)
    changes_its_arguments: bool = False


def names_in(node: ast.stmt) -> Names:
    """Analyse one top-level statement."""
    names = Names()
    try:
        table = symtable.symtable(ast.unparse(node), "<statement>", "exec")
    except (SyntaxError, RecursionError):  # It parses but cannot compile. Running it will say why.
        names.binds = {node.name} if isinstance(node, (*_FUNCTIONS, ast.ClassDef)) else set()
        return names
    running = list(_running_now(node))
    used_now = {n.id for n in running if isinstance(n, ast.Name)}
    for symbol in table.get_symbols():
        if symbol.is_assigned() or symbol.is_imported():
            names.binds.add(symbol.get_name())
        if symbol.is_referenced():
            names.reads_now.add(symbol.get_name())
    # From Python 3.12, a comprehension's variables are listed with the scope around it.
    loop_variables = {n for c in running if isinstance(c, ast.comprehension) for n in _all_names(c.target)}
    names.binds -= loop_variables
    inner = set(_inner_globals(table))
    names.reads_later = inner
    names.reads_now |= inner & used_now
    names.reads_now |= {r for n in running if isinstance(n, ast.AugAssign) and (r := _root(n.target))}
    names.changes = _changed_by(running)
    if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        for decorator in node.decorator_list:  # Such as @f.defjvp, or a registry of the learner's own.
            names.changes |= {_root(decorator)} if isinstance(_callee(decorator), ast.Attribute) else set()
            names.calls.append((_root(decorator), set()))
    for call in running:
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
            names.calls.append((call.func.id, {_root(arg) for arg in call.args}))
    if isinstance(node, _FUNCTIONS):
        body = list(ast.walk(node))
        changed = _changed_by(body) | {name for n in body if isinstance(n, ast.Global) for name in n.names}
        names.changes_when_called = changed & inner
        names.changes_its_arguments = any(argument.arg in changed for argument in node.args.args)
    return names


def _running_now(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that run with the statement, which leaves out the bodies of functions."""
    yield node
    later = node.body if isinstance(node, _FUNCTIONS) else [node.body] if isinstance(node, ast.Lambda) else []
    for child in ast.iter_child_nodes(node):
        if child not in later:
            yield from _running_now(child)


def _inner_globals(table: symtable.SymbolTable) -> Iterator[str]:
    for child in table.get_children():
        yield from (symbol.get_name() for symbol in child.get_symbols() if symbol.is_global())
        yield from _inner_globals(child)


def _changed_by(nodes: list[ast.AST]) -> set[str]:
    changed = set()
    loops = [node for node in nodes if isinstance(node, ast.For)]
    for node in nodes:
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            changed.add(_root(node))
        match node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name())))):
                pass  # `f(x).block_until_ready()` tries f out, and does not change it.
            # A method whose result is thrown away was called for its effect.
            case ast.Expr(ast.Call(ast.Attribute(owner, method), args)):
                changed.add(_root(owner))
                if method in _CHANGES_ITS_FIRST_ARGUMENT:
                    changed.update(map(_root, args[:1]))
        if isinstance(node, ast.Call) and _registers(node):
            changed.update(map(_root, [*node.args[:1], *(keyword.value for keyword in node.keywords)]))
    for loop in loops:  # As in `for cls in (A, B): register(cls)`.
        if _all_names(loop.target) & changed:
            changed |= _all_names(loop.iter)
    return changed - {""}


def _registers(call: ast.Call) -> bool:
    callee = _callee(call)
    name = callee.attr if isinstance(callee, ast.Attribute) else getattr(callee, "id", "")
    return name.startswith("register") or name == "setattr"


def _callee(node: ast.expr) -> ast.expr:
    return node.func if isinstance(node, ast.Call) else node


def _root(node: ast.AST) -> str:
    """The `a` of `a.b[0].c()`, or nothing if the expression does not start with a name."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _all_names(node: ast.AST) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name)}
