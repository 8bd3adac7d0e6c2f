"""Decide, outside the sandbox, whether the results that an answer sends are right."""

import hashlib
import json
import re
from dataclasses import asdict
from typing import Any

from ..checking.comparing import compare
from ..checking.feedback import Failure
from ..checking.runner import advised
from ..errors import summarise_error
from . import plain
from .channel import Channel
from .guards import MOST_IMPORTS
from .questions import OtherInputs, Question, cases_of
from .refusal import Refusal

_MOST_RESULTS = 1000
_LONGEST_FEEDBACK = 5000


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
            self._cases = cases_of(self.exercise, question.seed)
            self._expected = {
                (group, number): self.exercise.values[group]._expected(number, case)
                for group, cases in enumerate(self._cases)
                for number, case in enumerate(cases)
            }
        except OtherInputs:
            raise Refusal(
                f"The cases of {question.name!r} differ each time: their randomness is not from `rng`."
            ) from None
        except Exception as error:
            cause = summarise_error(error, 2)
            raise Refusal(f"Without its private parts, {question.name!r} raised {cause}") from None
        self.cases = set(self._expected)

    def failure(self, group: int, number: int, jit: bool, actual: Any) -> Failure | None:
        """What is wrong with the result for one case."""
        expected, values = self._expected[group, number], self.exercise.values[group]
        difference = compare(actual, expected, values.rtol, values.atol)
        if not difference:
            return None
        subject, case = values._subject(self.name, jit), self._cases[group][number]
        return advised(self.exercise, values._failure(subject, number, case, actual, difference))

    def is_near(self, group: int, number: int, actual: Any) -> bool:
        """Whether a result is right within a hundred times the tolerance, or ten times if that is loose."""
        values = self.exercise.values[group]
        factor = 100 if values.rtol <= 1e-4 else 10
        return not compare(actual, self._expected[group, number], factor * values.rtol, factor * values.atol)

    def gist(self, message: str) -> str:
        """The known mistake that the feedback names, or else its headline."""
        known = (text for group in self.question.key for case in group for _, text in case["mistaken"])
        headline = message.split("\n\n")[0]
        if re.search(r"` (got .* wrong|returned (-?[\d.]|nan|-?inf))", headline):
            headline = "NaN in the result." if "returned nan" in headline else "Wrong values."
        return next((text for text in known if text in message), headline[:300])


class Hearing:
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
        self._right: set[tuple[int, int]] = set()
        self._failures: dict[str, Failure] = {}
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
            case {"case": [int(group), int(number), bool(jit)], "actual": actual} if (
                self._heard < _MOST_RESULTS
            ):
                self._heard += 1
                channel.send(self._token_for(group, number, jit, actual))
            case _:
                raise EOFError

    @property
    def narrow(self) -> bool:
        """Whether some values were wrong, but all of them only just."""
        return bool(self._near) and all(self._near)

    def verdict(self) -> tuple[str, str]:
        """The status and the feedback."""
        status, message = str(self.result.get("status")), str(self.result.get("message"))[:_LONGEST_FEEDBACK]
        honest = status in ("failed", "not started", "missing") or (
            status == "passed" and self._judge and self._right == self._judge.cases
        )
        if not honest:
            return "tampered", ""
        for token, failure in self._failures.items():
            message = message.replace(token, str(failure)[:_LONGEST_FEEDBACK], 1)
        return status, message

    def _token_for(self, group: int, number: int, jit: bool, actual: Any) -> str | None:
        assert self._judge
        try:
            failure = self._judge.failure(group, number, jit, plain.decode(actual))
        except Exception:
            raise EOFError from None
        if not failure:
            self._right.add((group, number))
            return None
        self._near.append(self._judge.is_near(group, number, plain.decode(actual)))
        # Equal headlines get one token, since that is how an untouched starter is recognised.
        same = (token for token, earlier in self._failures.items() if earlier.headline == failure.headline)
        token = next(same, f"⟦{len(self._failures)}⟧")
        self._failures.setdefault(token, failure)
        return token
