"""Run an answer on one case, and judge its result against an answer key."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any

import jax
import numpy as np

from .blaming import blame_answer
from .comparing import compare
from .describing import listing
from .failures import Difference, Failure, WrongType
from .techniques import require_no_callback
from .values import Case, Values


@dataclass(frozen=True)
class Trial:
    """One case of an exercise, and whether it runs under `jit`."""

    name: str
    values: Values
    case: Case
    position: tuple[int, int]
    """Which of the exercise's `Values` this is, and which of its cases."""
    jit: bool = False

    @property
    def subject(self) -> str:
        """How feedback names the result."""
        return f"`{self.values.shown or self.name}`"

    def blaming(self) -> AbstractContextManager[None]:
        """A context in which an error is the answer's failure on this case."""
        return blame_answer(self.subject, listing(self.case.shown()), self.case.think, jit=self.jit)

    def run(self, answer: Any, args: dict[str, Any]) -> Any:
        """The answer's result on these arguments, which `case.for_answer()` makes."""
        values = self.values

        def call(traced: dict[str, Any]) -> Any:
            given = {**args, **traced}.values()
            return values.call(answer, *given) if values.call else answer(*given)

        if not self.jit:
            return jax.block_until_ready(call({}))
        fixed = {name for name, arg in args.items() if callable(arg) or isinstance(arg, str)}
        traced = {name: arg for name, arg in args.items() if name not in fixed.union(values.static)}
        compiled = jax.jit(call)
        require_no_callback(compiled, traced)
        return jax.block_until_ready(compiled(traced))


class AnswerKey:
    """Says what each trial should give. This one runs the references, and a subclass may look results up."""

    def expected(self, trial: Trial) -> Any:
        """The right result."""
        return trial.values.reference(*trial.case.for_reference())

    def mistaken(self, trial: Trial) -> Iterator[tuple[Any, str]]:
        """What each known mistake gives, with its message."""
        for mistake in trial.values.mistakes:
            try:
                with np.errstate(all="ignore"):
                    result = mistake.reference(*trial.case.for_reference())
            except (ValueError, IndexError):  # A wrong reading need not make sense for every shape.
                continue
            yield result, mistake.message

    def test(self, trial: Trial, answer: Any) -> Failure | None:
        """Run the answer, and return what is wrong with it."""
        expected = self.expected(trial)  # First, since the answer may change an argument that both share.
        try:
            with trial.blaming():
                actual = trial.run(answer, trial.case.for_answer())
                difference = compare(actual, expected, trial.values.rtol, trial.values.atol)
        except Failure as failure:
            return failure
        return difference and self._explain(trial, actual, difference)

    def judge(self, trial: Trial, actual: Any) -> Difference | None:
        """What is wrong with a result that the answer gave in another process."""
        difference = compare(actual, self.expected(trial), trial.values.rtol, trial.values.atol)
        return difference and self._explain(trial, actual, difference)

    def _explain(self, trial: Trial, actual: Any, difference: Difference) -> Difference:
        values = trial.values
        difference = replace(difference, subject=trial.subject, jit=trial.jit, inputs=trial.case.shown())
        if isinstance(difference, WrongType):
            return replace(difference, advice=difference.advice or values.think)
        # Too many mistakes give NaN for it to identify one.
        suspects = () if np.isnan(difference.actual).any() else self.mistaken(trial)
        matches = (text for result, text in suspects if not compare(actual, result, values.rtol, values.atol))
        mistake = next(matches, "")
        return replace(difference, mistake=mistake, advice=mistake or trial.case.think or values.think)
