"""Load and check the answers in one file."""

import ast
import linecache
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import summarise_error
from ..catalogue import exercises
from ..exercise import Exercise
from ..result import Result
from ..runner import check
from ..snippets import fresh_namespace
from .dependencies import Dependencies
from .sources import Statement, read_statements


class AnswerFile:
    """The answers in a notebook or a .py file. Making one runs none of its code; `check` does."""

    def __init__(self, path: Path) -> None:
        self._statements = read_statements(path)
        self._graph = Dependencies([statement.node for statement in self._statements])
        self._definitions: dict[str, list[int]] = {}
        for exercise in exercises():
            binders = self._graph.binders.get(exercise.name, [])
            starter = {ast.dump(node) for node in ast.parse(exercise.starter).body}
            starters = [index for index in binders if ast.dump(self._statements[index].node) in starter]
            definitions = [index for index in binders if _may_define(self._statements[index], exercise.name)]
            attempts = [index for index in definitions if index not in starters]
            if attempts:  # A starter never hides an attempt, not even from another answer that calls it.
                self._graph.binders[exercise.name] = [index for index in binders if index not in starters]
            self._definitions[exercise.name] = attempts or starters
        self.exercises = [exercise for exercise in exercises() if self._definitions[exercise.name]]

    def check(self, exercise: Exercise) -> Result:
        """Check the last definition that is not the starter."""
        for definition in reversed(self._definitions[exercise.name]):
            if (result := self._check_definition(exercise, definition)) is not None:
                return result
        return Result(exercise.name, "not started", f"`{exercise.name}` is a value here, and not a function.")

    def _check_definition(self, exercise: Exercise, definition: int) -> Result | None:
        """A helper can be redefined further down, by a lesson or by the learner mending it.

        So the answer is tried as it stood at its `check` call, and then as it stands at the file's end.
        """
        name, end = exercise.name, len(self._statements)
        call = re.compile(rf"\bcheck\('{name}'")
        checks = [i for i in range(definition + 1, end) if call.search(ast.unparse(self._statements[i].node))]
        at_check, at_end = (self._graph.needed_by(name, definition, at) for at in ([end, *checks][-1], end))
        first = self._check_with(exercise, definition, at_check)
        if first is None or first.passed or at_check == at_end:
            return first
        second = self._check_with(exercise, definition, at_end)
        return second if second is not None and (second.passed or first.status == "not started") else first

    def _check_with(self, exercise: Exercise, definition: int, needed: list[int]) -> Result | None:
        """None if the statement turns out to store a value, as `hvp = hvp(f, x, v)` does."""
        name, namespace = exercise.name, fresh_namespace()
        errors = self._run(needed, namespace)
        notes = [_explain(self._statements[index], error) for index, error in errors.items()]
        if definition in errors or name not in namespace:
            cause = " ".join(notes) or "The statement that defines it never ran."
            return Result(name, "failed", f"`{name}` could not be defined. {cause}")
        if not callable(namespace[name]):
            return None
        result = check(exercise, namespace[name])
        if result.passed or not notes:
            return result
        message = f"Code that `{name}` depends on did not run. {notes[0]}\n\n{result.message}"
        return replace(result, status="failed", message=message)

    def _run(self, needed: list[int], namespace: dict[str, Any]) -> dict[int, BaseException]:
        """Run the statements in order. One that lacks a name is tried again after each that succeeds."""
        errors: dict[int, BaseException] = {}
        for index in needed:
            queue = [index]
            while queue:
                current = queue.pop(0)
                errors.pop(current, None)
                try:
                    _execute(self._statements[current], namespace)
                    queue = sorted(i for i, error in errors.items() if isinstance(error, NameError))
                except KeyboardInterrupt:
                    raise
                except BaseException as error:  # The learner's code may call exit().
                    errors[current] = error
        return errors


def _may_define(statement: Statement, name: str) -> bool:
    """False for a statement that plainly uses the name for data, so that it need not be run to find out."""
    match statement.node:
        case ast.Assign(value=value) | ast.AnnAssign(value=value) if not statement.error:
            data = ast.Constant | ast.List | ast.Dict | ast.ListComp | ast.DictComp | ast.BinOp | ast.Compare
            return value is not None and not isinstance(value, data)
        case ast.For(target=target) | ast.AugAssign(target=target):
            return name not in {node.id for node in ast.walk(target) if isinstance(node, ast.Name)}
    return True


def _execute(statement: Statement, namespace: dict[str, Any]) -> None:
    if statement.error:
        raise statement.error
    filename = f"answers, {statement.place or 'script'}"
    linecache.cache[filename] = (0, None, statement.cell.splitlines(keepends=True), filename)
    exec(compile(ast.Module([statement.node], []), filename, "exec"), namespace)


def _explain(statement: Statement, error: BaseException) -> str:
    cell = f" of {statement.place}" if statement.place else ""
    if isinstance(error, SyntaxError):
        return f"Line {error.lineno}{cell} has a syntax error: {error.msg}."
    return f"Line {statement.node.lineno}{cell} raised {summarise_error(error).rstrip('.')}."
