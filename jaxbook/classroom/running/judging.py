"""Decide, outside the sandbox, whether the results that an answer sends are right."""

import hashlib
import json
from dataclasses import asdict, replace
from typing import Any

import jax

from ...checking import Difference, compare, decode_result, gist, word
from ...errors import summarise_error
from ..refusal import Refusal
from ..setting.questions import OtherInputs, Question, trials_of
from .channel import Channel
from .guards import MOST_IMPORTS

Position = tuple[int, int]

_MOST_RESULTS = 1000
_LONGEST_FEEDBACK = 5000
_LONGEST_GIST = 300


class Judge:
    """One question, with its inputs and expected results. Threads may share it."""

    def __init__(self, question: Question, small: bool = False) -> None:
        """With `small` inputs, such as the book's, optimising a program takes more time than it saves."""
        self.question, self.name, self.small = question, question.name, small
        self.digest = hashlib.sha256(json.dumps(asdict(question)).encode()).hexdigest()
        self.cache: dict[str, str] = {}
        """What the solutions compiled, much of which other answers need too."""
        try:
            self.exercise = question.exercise()
            self.trials = {
                each.position: each for group in trials_of(self.exercise, question.seed) for each in group
            }
            for trial in self.trials.values():  # This notices inputs that differ from the recorded ones.
                self.exercise.answer_key.expected(trial)
        except OtherInputs:
            raise Refusal(
                f"The cases of {question.name!r} differ each time: their randomness is not from `rng`."
            ) from None
        except Exception as error:
            cause = summarise_error(error, 2)
            raise Refusal(f"Without its private parts, {question.name!r} raised {cause}") from None

    def failure(self, position: Position, actual: Any, **how: Any) -> Difference | None:
        """What is wrong with the result for one case. `how` has the fields of `Trial` that say how it ran."""
        return self.exercise.answer_key.judge(replace(self.trials[position], **how), actual)

    def advised(self, failure: Difference, position: Position, results: dict[Position, Any]) -> Difference:
        """The failure with its advice, which must fit the results for the other cases too."""
        others = [(self.trials[at], actual) for at, actual in results.items() if at[0] == position[0]]
        failure = self.exercise.answer_key.narrow(failure, self.trials[position], others)
        self.exercise.advise(failure)
        return failure

    def is_near(self, position: Position, actual: Any) -> bool:
        """Whether a result is right within a hundred times the tolerance, or ten times if that is loose."""
        trial = self.trials[position]
        factor = 100 if trial.values.rtol <= 1e-4 else 10
        expected = self.exercise.answer_key.expected(trial)
        atol = jax.tree.map(lambda each: factor * each, trial.atol)
        return not compare(actual, expected, factor * trial.values.rtol, atol)


class JobMessages:
    """What one job says. Its word is taken that an answer failed, but never that its values are right."""

    def __init__(self, judge: Judge | None = None) -> None:
        self.result: dict[str, Any] = {}
        self.statement: int | None = None
        """The statement of the student's file that is running."""
        self.began = False
        """Whether the job got as far as the student's code."""
        self.imports: list[str] = []
        """What the student's code failed to import."""
        self._judge = judge
        self._near: list[bool] = []
        self._right: set[Position] = set()
        self._failures: dict[str, tuple[Difference, Position]] = {}
        self._results: dict[Position, Any] = {}
        self._heard = 0

    def __call__(self, message: Any, channel: Channel) -> None:
        """Raises EOFError, to end the talk, on a message that no honest job sends."""
        match message:
            case {"result": dict(result)}:
                self.result = result
            case {"statement": int() | None as index}:
                self.statement, self.began = index, True
            case {"import": str(name)} if len(self.imports) < MOST_IMPORTS:
                self.imports.append(name[:60])
            case {"case": [int(group), int(number), bool(jit), bool(op_by_op)], "actual": actual} if (
                self._heard < _MOST_RESULTS
            ):
                self._heard += 1
                channel.send(self._token_for((group, number), actual, jit=jit, op_by_op=op_by_op))
            case _:
                raise EOFError

    @property
    def narrow(self) -> bool:
        """Whether some values were wrong, but all of them only just."""
        return bool(self._near) and all(self._near)

    def verdict(self) -> tuple[str, str, str]:
        """The status, the feedback, and the mistake in a line."""
        status, message = str(self.result.get("status")), str(self.result.get("message"))[:_LONGEST_FEEDBACK]
        honest = status in ("failed", "not started", "missing") or (
            status == "passed" and self._judge and self._right == self._judge.trials.keys()
        )
        if not honest:
            return "tampered", "", ""
        summary = message.partition("\n\n")[0][:_LONGEST_GIST]
        for token, (difference, position) in self._failures.items():
            if not self._judge or token not in message:
                continue
            failure = self._judge.advised(difference, position, self._results)
            if token == summary or failure.mistake:
                summary = gist(failure)
            message = message.replace(token, word(failure)[:_LONGEST_FEEDBACK], 1)
        return status, message, summary

    def _token_for(self, position: Position, encoded: Any, **how: Any) -> list[Any] | None:
        """A token for the failure, whose words would quote the expected result, and if it has suspects."""
        assert self._judge
        try:
            actual = decode_result(encoded)
            failure = self._judge.failure(position, actual, **how)
        except Exception:
            raise EOFError from None
        self._results[position] = actual
        if not failure:
            self._right.add(position)
            return None
        self._near.append(self._judge.is_near(position, actual))
        # Like failures get one token, since that is how an untouched starter is recognised.
        same = (token for token, (earlier, _) in self._failures.items() if failure.is_like(earlier))
        token = next(same, f"⟦{len(self._failures)}⟧")
        self._failures.setdefault(token, (failure, position))
        return [token, bool(failure.suspects)]
