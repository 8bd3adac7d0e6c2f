"""Run an exercise's checks on an answer."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from . import wording
from .blaming import blame_answer
from .catalogue import find_exercise
from .exercise import Exercise
from .failures import Failure, NotCallable, Raised, TimedOut, WrongSignature, WrongValues
from .result import Result
from .settings import fresh_traces, standard_settings
from .starters import fingerprint, is_blank, misnamed, redecorated
from .techniques import Growth, Technique
from .time_limit import time_limit
from .trials import AnswerKey, Trial


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, or Jupyter's Stop button, ended a check."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return [str(self)]


def check(name: str | Exercise, answer: Any, *, seed: int = 0, timeout: float | None = 8) -> Result:
    """Test an answer's values and technique, and report the first thing wrong.

    `name` is the exercise's name, or the number in its heading, such as "3.1". A wrong answer never raises;
    an unknown name does. Another `seed` gives other inputs. An answer fails if it takes over `timeout`
    seconds on one input, and None is no limit.
    """
    exercise = find_exercise(name)
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise ValueError(f"The timeout must be a positive number of seconds, or None. Got {timeout!r}.")
    try:
        # An assignment is graded in float32, and its self-check must agree with the grade.
        settings = standard_settings(float32=exercise.is_assigned, small=exercise.chapter is not None)
        # A jitted answer would keep the old version of a redefined helper, if its trace were reused.
        with settings, fresh_traces(), time_limit(timeout):
            return _check(exercise, answer, seed)
    except KeyboardInterrupt:
        pass
    raise Interrupted(f"The check of `{exercise.name}` was interrupted.")  # Out here, it has no long cause.


def _check(exercise: Exercise, answer: Any, seed: int) -> Result:
    starter = exercise.define(exercise.starter)
    looks_untouched = fingerprint(answer) == fingerprint(starter) and not redecorated(
        answer, exercise.starter
    )
    if looks_untouched and is_blank(starter):
        return _not_started(exercise, answer, "Write your answer in place of the `...`, and run it again.")
    failure = _first_failure(exercise, answer, starter, seed)
    if failure is None:
        if exercise.is_assigned:
            return Result(exercise.name, "passed", "The grader applies the same rules to other inputs.")
        return Result(exercise.name, "passed", f'Compare yours with `solution("{exercise.name}")`.')
    # The answer's own code does not show an edited helper or constant, but the outcome does.
    if looks_untouched and failure.is_like(_first_failure(exercise, starter, starter, seed)):
        return _not_started(
            exercise, answer, "It still does what the starter does. Call it to see how it fails."
        )
    return Result(exercise.name, "failed", wording.word(failure), failure)


def _not_started(exercise: Exercise, answer: Any, remark: str) -> Result:
    beside = getattr(inspect.unwrap(answer), "__globals__", {})
    remark = misnamed(exercise.name, [name for name, value in beside.items() if callable(value)]) or remark
    return Result(exercise.name, "not started", f'{remark} For a nudge, run `hint("{exercise.name}")`.')


def _first_failure(exercise: Exercise, answer: Any, starter: Any, seed: int) -> Failure | None:
    rng = np.random.default_rng(seed)
    untested = list(exercise.techniques)

    def test_growth() -> None:
        for technique in [each for each in untested if isinstance(each, Growth)]:
            with suppress(Raised):  # An error is easier to understand on one of the cases.
                _test_technique(technique, exercise.name, answer, rng)
                untested.remove(technique)

    try:
        _test_signature(exercise.name, answer, starter)
        for trials in exercise.trials(rng):
            _test_values(trials, exercise.answer_key, answer, after_first=test_growth)
        for technique in untested:
            _test_technique(technique, exercise.name, answer, rng)
    except Failure as failure:
        return exercise.advise(failure)
    return None


def _test_values(trials: list[Trial], key: AnswerKey, answer: Any, after_first: Callable[[], None]) -> None:
    """Raise a Failure for the first case that the answer gets wrong."""
    under_jit, shapes_run_plainly = None, [trials[0].case.shapes()]

    def test_plainly(trial: Trial) -> None:
        shapes_run_plainly.append(trial.case.shapes())
        if failure := key.test(trial, answer):
            if under_jit and isinstance(failure, TimedOut):  # A Python loop is slow on a large case.
                raise under_jit
            raise key.confirm(failure, trial, trials, answer)

    for trial in trials:
        # Outside jit, JAX compiles each operation for each shape, which is slow. So an ordinary case with
        # new shapes runs only under jit. The others run both ways.
        is_cheap = trial.case.shapes() in shapes_run_plainly
        plainly = under_jit or not trial.values.jit or is_cheap or not trial.case.is_ordinary()
        if plainly:
            test_plainly(trial)
        if trial.values.jit and not under_jit:
            under_jit = key.test(replace(trial, jit=True), answer)
            if isinstance(under_jit, TimedOut):
                raise under_jit
            if under_jit and not plainly:  # It is held back, since a wrong value without jit matters more.
                test_plainly(trial)
        if trial is trials[0] and not under_jit:
            after_first()
    if under_jit:
        raise under_jit
    for trial in trials:
        if trial.values.jit and not trial.case.is_ordinary() and trial.may_hide_nan(answer):
            failure = key.test(replace(trial, op_by_op=True), answer)
            # A right answer may raise or break a rule there, since its own `jit` is disabled too.
            if isinstance(failure, WrongValues):
                raise failure


def _test_technique(technique: Technique, name: str, answer: Any, rng: np.random.Generator) -> None:
    with blame_answer(f"`{name}`", rule=technique.rule):
        technique.test(answer, rng)


def _test_signature(name: str, answer: Any, starter: Any) -> None:
    if not callable(answer):
        raise NotCallable(name=name, given=answer, starter=starter)
    try:
        given, wanted = inspect.signature(answer), inspect.signature(starter)
    except (TypeError, ValueError):  # Some built-in callables keep their signature to themselves.
        return
    required = [
        parameter.name
        for parameter in wanted.parameters.values()
        if parameter.kind == parameter.POSITIONAL_OR_KEYWORD and parameter.default is parameter.empty
    ]
    if len(required) < len(wanted.parameters) or not required:
        return  # The starter does not settle how the answer is called.
    try:
        given.bind(*required)
    except TypeError:
        raise WrongSignature(name=name, required=required, signature=given) from None
