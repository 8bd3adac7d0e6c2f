"""Load and check the answers in one file."""

import __future__

import ast
import linecache
import textwrap
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...contents import exercise_chapters
from ...errors import summarise_error
from ...source import Dependencies, names_in
from .. import wording
from ..catalogue import book_exercise, name_of
from ..exercise import Exercise
from ..failures import NotDefined
from ..result import Result
from ..runner import check
from ..snippets import fresh_namespace
from ..starters import misnamed
from .sources import Statement, parse_cells, read_cells

_CHECKED = "_answer_given_to_check"


class LeftOut(Exception):
    """A statement was not run. The message continues a sentence that starts with its line."""


class AnswerFile:
    """The answers in a notebook or a .py file. Making one runs none of its code; `check` does."""

    def __init__(
        self,
        file: Path | dict[str, str],
        among: Sequence[Exercise] = (),
        *,
        before_statement: Callable[[int], None] = lambda index: None,
        checker: Callable[[Exercise, Any], Result] = check,
    ) -> None:
        """`file` is a path, or the cells in it. The exercises are by default the whole book's.

        `before_statement` is told the index of each statement before it runs, and may raise `LeftOut`.
        """
        self._before_statement, self._checker = before_statement, checker
        self._statements: list[Statement] = []
        self._checks: dict[str, list[int]] = defaultdict(list)
        cells, self.remark = read_cells(file) if isinstance(file, Path) else (file, "")
        statements = parse_cells(cells)
        futures = (each.node for each in statements if isinstance(each.node, ast.ImportFrom))
        lazy = any(node.module == "__future__" and node.names[0].name == "annotations" for node in futures)
        self._flags = __future__.annotations.compiler_flag * lazy
        for statement in _without_demonstrations(statements):
            # `check("name", x)` becomes `_CHECKED = x`, which can be run without running the check.
            if call := _check_call(statement.node):
                self._checks[call[0]].append(len(self._statements))
                node = ast.copy_location(
                    ast.Assign([ast.Name(_CHECKED, ast.Store())], call[1]), statement.node
                )
                self._statements.append(replace(statement, node=ast.fix_missing_locations(node)))
            self._statements.append(statement)
        self._graph = Dependencies([statement.node for statement in self._statements])
        self._defined = {
            name
            for statement, names in zip(self._statements, self._graph.names, strict=True)
            for name in names.binds
            if _may_define(statement, name)
        }
        mentioned = self._graph.binders.keys() | self._checks.keys()
        among = among or [book_exercise(name) for name in exercise_chapters() if name in mentioned]
        self._definitions = {exercise.name: self._find_definitions(exercise) for exercise in among}
        self.exercises = [each for each in among if self._definitions[each.name] or self._renamed(each.name)]

    def misnamed(self, name: str) -> str:
        """A sentence about a function or class in the file whose name is nearly this one. Or nothing."""
        return misnamed(name, self._defined)

    def _renamed(self, name: str) -> list[int]:
        """The calls of `check` that pass an answer under another name, from the last to the first."""
        return [call for call in self._checks[name][::-1] if self._graph.names[call].reads_now != {name}]

    def _find_definitions(self, exercise: Exercise) -> list[int]:
        """The attempts at an exercise, or its starters if there are none."""
        if not (binders := self._graph.binders.get(exercise.name)):
            return []
        starter = {ast.dump(node) for node in ast.parse(exercise.starter).body}
        starters = [index for index in binders if ast.dump(self._statements[index].node) in starter]
        definitions = [index for index in binders if _may_define(self._statements[index], exercise.name)]
        attempts = [index for index in definitions if index not in starters]
        if attempts:  # A starter never hides an attempt, not even from another answer that calls it.
            hiding = {index for index in starters if index > attempts[0]}
            self._graph.binders[exercise.name] = [index for index in binders if index not in hiding]
        return attempts or starters

    def check(self, exercise: Exercise) -> Result:
        """Check the last definition that is not the starter.

        An answer that the file passes to `check` under another name counts too, if it is right.
        """
        result = self._check_by_name(exercise, self._definitions[exercise.name])
        if result.passed:
            return result
        if result.status == "not started" and (remark := self.misnamed(exercise.name)):
            result = replace(result, message=remark)
        for call in self._renamed(exercise.name):
            other = self._check_with(exercise, _CHECKED, call, self._graph.needed_by(_CHECKED, call, call))
            if other is not None and (other.passed or not self._definitions[exercise.name]):
                return other
        return result

    def _check_by_name(self, exercise: Exercise, definitions: list[int]) -> Result:
        for definition in reversed(definitions):
            result = self._check_definition(exercise, definition)
            if result is None:
                continue
            if result.status != "failed" or len(definitions) == 1:
                return result
            statement = self._statements[definition]
            # A statement that raises binds nothing, so the definition before it stays in force.
            if isinstance(result.failure, NotDefined) and not statement.error:
                earlier = self._check_by_name(exercise, definitions[: definitions.index(definition)])
                if earlier.passed:
                    return earlier
            note = f"{_line(statement, statement.node.lineno)} has the last definition, which counts."
            return replace(result, message=f"{result.message}\n\n{note}")
        return Result(exercise.name, "not started", f"`{exercise.name}` is a value here, and not a function.")

    def _check_definition(self, exercise: Exercise, definition: int) -> Result | None:
        """A helper can be redefined further down, by a lesson or by the learner mending it.

        So the answer is tried as it stood at its `check` call, and then as it stands at the file's end.
        """
        name, end = exercise.name, len(self._statements)
        checked = max((index for index in self._checks[name] if index > definition), default=end)
        at_check, at_end = (self._graph.needed_by(name, definition, at) for at in (checked, end))
        first = self._check_with(exercise, name, definition, at_check)
        if first is None or first.passed or at_check == at_end:
            return first
        second = self._check_with(exercise, name, definition, at_end)
        return second if second is not None and (second.passed or first.status == "not started") else first

    def _check_with(
        self, exercise: Exercise, bound: str, definition: int, needed: list[int]
    ) -> Result | None:
        """Check what a statement binds. None if that is only a value, as after `hvp = hvp(f, x, v)`."""
        name, namespace = exercise.name, fresh_namespace()
        namespace.update(get_ipython=_Shell, display=_do_nothing)
        errors = self._run(needed, namespace)
        notes = [_explain(self._statements[index], error) for index, error in errors.items()]
        if definition in errors or bound not in namespace:
            failure = NotDefined(name=name, causes=notes)
            return Result(name, "failed", wording.word(failure), failure)
        if not callable(namespace[bound]):
            return None
        result = self._checker(exercise, namespace[bound])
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
                    self._execute(current, namespace)
                    queue = sorted(i for i, error in errors.items() if isinstance(error, NameError))
                except KeyboardInterrupt:
                    raise
                except BaseException as error:  # The learner's code may call exit().
                    errors[current] = error
        return errors

    def _execute(self, index: int, namespace: dict[str, Any]) -> None:
        self._before_statement(index)
        statement = self._statements[index]
        if statement.error:
            raise statement.error
        filename = f"answers, {statement.place or 'script'}"
        linecache.cache[filename] = (0, None, statement.cell.splitlines(keepends=True), filename)
        exec(compile(ast.Module([statement.node], []), filename, "exec", self._flags), namespace)


def _do_nothing(*_: Any, **__: Any) -> None:
    pass


class _Shell:
    """Stands for IPython, so that a magic or a shell line beside an import is skipped."""

    def __getattr__(self, name: str) -> Any:
        return _do_nothing


def _without_demonstrations(statements: list[Statement]) -> list[Statement]:
    """Leave out what a main block binds again: that is a try-out, and not the definition."""
    if not any(each.in_main for each in statements):
        return statements
    outside = {name for each in statements if not each.in_main for name in names_in(each.node).binds}
    return [each for each in statements if not each.in_main or not names_in(each.node).binds & outside]


def _check_call(statement: ast.stmt) -> tuple[str, ast.expr] | None:
    """The exercise's name and the answer, if the statement calls `check`."""
    for node in ast.walk(statement):
        match node:
            case ast.Call(ast.Name("check") | ast.Attribute(attr="check"), [ast.Constant(str(name)), answer]):
                with suppress(ValueError):  # No exercise has that number.
                    return name_of(name), answer
    return None


def _may_define(statement: Statement, name: str) -> bool:
    """False for a statement that plainly uses the name for data, so that it need not be run to find out."""
    match statement.node:
        case ast.Assign(value=value) | ast.AnnAssign(value=value) if not statement.error:
            data = ast.Constant | ast.List | ast.Dict | ast.ListComp | ast.DictComp | ast.BinOp | ast.Compare
            return value is not None and not isinstance(value, data)
        case ast.Delete():
            return False
        case ast.For(target=target) | ast.AugAssign(target=target):
            return name not in {node.id for node in ast.walk(target) if isinstance(node, ast.Name)}
    return True


def _explain(statement: Statement, error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        line = "".join(statement.cell.split("\n")[(error.lineno or 0) - 1 : error.lineno or 0]).strip()
        quoted = f"\n\n    {textwrap.shorten(line, 200)}" if line else ""
        return f"{_line(statement, error.lineno)} has a syntax error: {error.msg}.{quoted}"
    outcome = error if isinstance(error, LeftOut) else f"raised {summarise_error(error).rstrip('.')}"
    return f"{_line(statement, statement.node.lineno)} {outcome}."


def _line(statement: Statement, number: int | None) -> str:
    return f"Line {number} of {statement.place}" if statement.place else f"Line {number}"
