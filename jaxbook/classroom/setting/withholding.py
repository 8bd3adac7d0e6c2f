"""Cut a module down to the public parts of one exercise.

The private arguments are struck out of the source, and then every statement that only they needed.
What is left goes to the students' processes and, for an instructor's own exercise, into the hand-out.
"""

import ast
import inspect
from pathlib import Path
from typing import Any

from ...checking import Exercise, Mistake, Solution, Values
from ...source import Dependencies
from ..refusal import Refusal
from .declarations import Declaration, run_module
from .giveaways import Struck, find_leak

_RESULT = "EXERCISE"
_OWN_STATEMENT = "Declare it in a statement of its own, as in `my_exercise = Exercise(...)`."


def public_source(declaration: Declaration) -> str:
    """Source that builds the exercise, with no reference, mistakes, solution, comments or docstrings."""
    name, striker = declaration.exercise.name, _Striker(declaration.namespace)
    body = striker.visit(ast.parse(declaration.source)).body
    body.append(ast.Assign([ast.Name(_RESULT, ast.Store())], _expression_for(declaration, striker), lineno=0))
    graph = Dependencies(body)
    futures = [node for node in body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
    needed = [body[index] for index in graph.needed_by(_RESULT, len(body) - 1, len(body))]
    module = ast.Module([*futures, *(node for node in needed if node not in futures)], [])
    if declaration.own and (leak := find_leak(declaration.exercise, graph, needed, striker.struck)):
        raise Refusal(f"The hand-out would give away {name!r}: it would hold {leak}")
    if declaration.own and ast.unparse(module).count("solution=None") > 1:
        raise Refusal(f"The hand-out would hold other exercises with {name!r}. {_OWN_STATEMENT}")
    return ast.unparse(_WithoutNestedQuotes().visit(module))


def build(source: str) -> Exercise:
    """The exercise that `public_source` wrote."""
    # Under this folder, feedback takes its lines for the library's and not for the student's.
    return run_module(source, str(Path(__file__).with_name("<checks>")))[_RESULT].as_assigned()


def definitions_in(source: str) -> list[str]:
    """The functions and classes that a public source carries."""
    return [node.name for node in ast.parse(source).body if isinstance(node, ast.FunctionDef | ast.ClassDef)]


class _WithoutNestedQuotes(ast.NodeTransformer):
    """Python 3.12 may write `f'{row['a']}'`, which a student's 3.11 cannot read. This uses `str.format`."""

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        fields = [part for part in ast.walk(node) if isinstance(part, ast.FormattedValue)]
        if not any(quote in ast.unparse(each.value) for each in fields for quote in "'\""):
            return node
        template, args = "", list[ast.expr]()
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                conversion = f"!{chr(part.conversion)}" if part.conversion >= 0 else ""
                template += f"{{{conversion}:{{}}}}"
                args += [self.visit(part.value), self.visit(part.format_spec or ast.Constant(""))]
            elif isinstance(part, ast.Constant):
                template += str(part.value).replace("{", "{{").replace("}", "}}")
        return ast.Call(ast.Attribute(ast.Constant(template), "format"), args, [])


class _Striker(ast.NodeTransformer):
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.struck: list[Struck] = []
        self.declared: dict[str, ast.Call] = {}
        """By name, the exercises that are declared outside any function or loop."""
        self._local: set[str] = set()

    def visit(self, node: ast.AST) -> Any:
        outer = self._local
        if isinstance(node, ast.FunctionDef | ast.Lambda | ast.For | ast.ListComp | ast.GeneratorExp):
            self._local = outer | _bound_in(node)
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]
        visited = self._strike(node) if isinstance(node, ast.Call) else self.generic_visit(node)
        self._local = outer
        return visited

    def _strike(self, node: ast.Call) -> ast.AST:
        callee = self._resolve(node.func)
        if callee is Solution or callee is Mistake:
            return self._blank(node) if callee is Solution else ast.Constant(None)
        if callee is Values or callee is Exercise:
            if callee is Values and len(node.args) == 2:
                node.keywords.append(ast.keyword("reference", node.args.pop()))
            node.keywords = [keyword for keyword in node.keywords if keyword.arg != "mistakes"]
            for keyword in node.keywords:
                if keyword.arg in ("reference", "solution"):
                    keyword.value = self._blank(keyword.value)
        if callee is Exercise and not self._local:
            for name in node.args[:1] + [keyword.value for keyword in node.keywords if keyword.arg == "name"]:
                if isinstance(name, ast.Constant):
                    self.declared[str(name.value)] = node
        return self.generic_visit(node)

    def _blank(self, private: ast.expr) -> ast.expr:
        blank = ast.Constant(None)
        self.struck.append(Struck(blank, private, self._local - _bound_in(private)))
        return blank

    def _resolve(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute) and inspect.ismodule(owner := self._resolve(node.value)):
            return vars(owner).get(node.attr)
        return self.namespace.get(node.id) if isinstance(node, ast.Name) else None


def _bound_in(node: ast.AST) -> set[str]:
    names = set()
    for inner in ast.walk(node):
        match inner:
            case ast.arg(name) | ast.Name(name, ast.Store()):
                names.add(name)
            case ast.FunctionDef(name) if inner is not node:
                names.add(name)
    return names


def _expression_for(declaration: Declaration, striker: _Striker) -> ast.expr:
    """Never the list that it stands in: the rest of that may be next week's exam."""
    exercise = declaration.exercise
    for name, value in declaration.namespace.items():
        if value is exercise:
            return ast.Name(name, ast.Load())
    if exercise.name not in striker.declared:
        raise Refusal(
            f"{exercise.name!r} cannot be told from the other exercises in its file. {_OWN_STATEMENT}"
        )
    return striker.declared[exercise.name]
