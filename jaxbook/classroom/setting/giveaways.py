"""Find what would still give an answer away, once its reference and solution are struck out."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from ...checking import Exercise
from ...source import Dependencies


@dataclass(frozen=True)
class Struck:
    """A reference or a solution that was taken out of the source."""

    blank: ast.expr
    """What stands in its place."""
    private: ast.expr
    local: set[str]
    """The variables of the functions and loops around it. What fills them stays in the source."""


def find_leak(exercise: Exercise, graph: Dependencies, kept: list[ast.stmt], struck: list[Struck]) -> str:
    """What leaks and how to stop it, or nothing. `kept` are the graph's public statements."""
    nodes = [node for statement in kept for node in ast.walk(statement)]
    struck = [each for each in struck if each.blank in nodes]
    leaks = (*_passed_in(struck), *_shared_code(graph, kept, struck), *_quoted(exercise, nodes))
    return leaks[0] if leaks else ""


def _passed_in(struck: list[Struck]) -> Iterator[str]:
    for each in struck:
        for name in sorted(_names(each.private) & each.local):
            yield (
                f"`{name}`, which line {each.private.lineno} makes its reference or solution from. Write "
                "those outside any function or loop that builds exercises."
            )


def _shared_code(graph: Dependencies, kept: list[ast.stmt], struck: list[Struck]) -> Iterator[str]:
    """Functions that both sides use. They may share data, and a class of which no method is called."""
    end = len(graph.nodes)
    used: dict[int, ast.stmt] = {}
    for name in sorted({name for each in struck for name in _names(each.private)}):
        for definition in graph.binders.get(name, []):
            used |= {index: graph.nodes[index] for index in graph.needed_by(name, definition, end)}
    private = [each.private for each in struck] + [node for node in used.values() if node not in kept]
    called = {node.attr for part in private for node in ast.walk(part) if isinstance(node, ast.Attribute)}
    for index, statement in sorted(used.items(), reverse=True):
        functions = [node for node in ast.walk(statement) if isinstance(node, ast.FunctionDef | ast.Lambda)]
        if isinstance(statement, ast.ClassDef):
            functions = [each for each in functions if getattr(each, "name", "") in {*called, "__call__"}]
        if functions and statement in kept and graph.names[index].binds:
            yield (
                f"`{min(graph.names[index].binds)}`, from line {statement.lineno}, which its reference uses "
                "as well as its public parts. If students may read that, give those a copy under another "
                "name."
            )


def _quoted(exercise: Exercise, nodes: list[ast.AST]) -> Iterator[str]:
    texts = [
        _squeezed(node.value)
        for node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    for code in (exercise.solution.code, exercise.solution.other_way):
        statements = (
            node for node in ast.parse(code).body if not isinstance(node, ast.Import | ast.ImportFrom)
        )
        written = (_squeezed(ast.get_source_segment(code, node) or "") for node in statements)
        answer = max(written, key=len, default="")
        if answer not in _squeezed(exercise.starter) and any(answer in text for text in texts):
            yield "the text of its solution. Is that in a hint, or in a string that the checks use?"


def _names(node: ast.AST) -> set[str]:
    """Those that it reads, other than its own parameters."""
    inside = list(ast.walk(node))
    parameters = {each.arg for each in inside if isinstance(each, ast.arg)}
    return {each.id for each in inside if isinstance(each, ast.Name)} - parameters


def _squeezed(text: str) -> str:
    return "".join(text.split())
