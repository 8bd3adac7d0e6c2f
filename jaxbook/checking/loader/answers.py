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
        self.exercises = [exercise for exercise in exercises() if self._graph.binders.get(exercise.name)]
        for exercise in self.exercises:
            # A starter never hides an attempt, not even from another answer that calls it.
            starter = {ast.dump(node) for node in ast.parse(exercise.starter).body}
            binders = self._graph.binders[exercise.name]
            attempts = [index for index in binders if ast.dump(self._statements[index].node) not in starter]
            self._graph.binders[exercise.name] = attempts or binders

    def check(self, exercise: Exercise) -> Result:
        """Check the last definition that is not the starter.

        A helper can be redefined further down, by a lesson or by the learner mending it. So the answer
        is tried as it stood at its `check` call, and if that fails, as it stands at the end of the file.
        """
        name = exercise.name
        definition = self._graph.binders[name][-1]
        end = len(self._statements)
        call = re.compile(rf"\bcheck\('{name}'")
        checks = [i for i in range(definition + 1, end) if call.search(ast.unparse(self._statements[i].node))]
        at_check, at_end = (self._graph.needed_by(name, definition, at) for at in ([end, *checks][-1], end))
        result = self._check_with(exercise, at_check)
        if result.passed or at_check == at_end:
            return result
        second = self._check_with(exercise, at_end)
        return second if second.passed or result.status == "not started" else result

    def _check_with(self, exercise: Exercise, needed: list[int]) -> Result:
        namespace = fresh_namespace()
        errors = self._run(needed, namespace)
        definition = self._graph.binders[exercise.name][-1]
        notes = {index: _explain(self._statements[index], error) for index, error in errors.items()}
        if definition in errors or exercise.name not in namespace:
            causes = list(notes.values()) or ["The statement that defines it never ran."]
            return Result(
                exercise.name, "failed", f"`{exercise.name}` could not be defined. {' '.join(causes)}"
            )
        result = check(exercise, namespace[exercise.name])
        if result.passed or not notes:
            return result
        message = f"Code that `{exercise.name}` depends on did not run. {next(iter(notes.values()))}"
        return replace(result, status="failed", message=f"{message}\n\n{result.message}")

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
