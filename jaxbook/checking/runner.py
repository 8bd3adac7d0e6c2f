"""Run an exercise's checks on an answer."""

import inspect
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Any

import jax
import numpy as np
from jax import clear_caches

from . import wording
from .blaming import blame_answer
from .catalogue import find_exercise
from .exercise import Exercise
from .failures import Failure, NotCallable, Raised, WrongSignature
from .result import Result
from .starters import fingerprint, is_blank, redecorated
from .techniques import Growth, Technique
from .trials import AnswerKey, Trial


def check(name: str | Exercise, answer: Any, *, seed: int = 0) -> Result:
    """Test an answer's values and technique, and report the first thing wrong.

    A wrong answer never raises; an unknown name does. Another `seed` gives other inputs. Checking clears
    JAX's compilation caches.
    """
    exercise = find_exercise(name)
    # An assignment is graded in float32, and its self-check must agree with the grade.
    with jax.enable_x64(False) if exercise.is_assigned else nullcontext():
        return _check(exercise, answer, seed)


def _check(exercise: Exercise, answer: Any, seed: int) -> Result:
    starter = exercise.define(exercise.starter)
    looks_untouched = fingerprint(answer) == fingerprint(starter) and not redecorated(
        answer, exercise.starter
    )
    if looks_untouched and is_blank(starter):
        return _not_started(exercise, "Write your answer in place of the `...`, and run it again.")
    failure = _first_failure(exercise, answer, starter, seed)
    if failure is None:
        if exercise.is_assigned:
            return Result(exercise.name, "passed", "The grader applies the same rules to other inputs.")
        return Result(exercise.name, "passed", f'Compare yours with `solution("{exercise.name}")`.')
    # The answer's own code does not show an edited helper or constant, but the outcome does.
    if looks_untouched and failure.is_like(_first_failure(exercise, starter, starter, seed)):
        return _not_started(exercise, "It still does what the starter does. Call it to see how it fails.")
    return Result(exercise.name, "failed", wording.word(failure), failure)


def _not_started(exercise: Exercise, remark: str) -> Result:
    return Result(exercise.name, "not started", f'{remark} For a nudge, run `hint("{exercise.name}")`.')


def _first_failure(exercise: Exercise, answer: Any, starter: Any, seed: int) -> Failure | None:
    rng = np.random.default_rng(seed)
    untested = list(exercise.techniques)

    def test_growth() -> None:
        for technique in [each for each in untested if isinstance(each, Growth)]:
            with suppress(Raised):  # An error is easier to understand on one of the cases.
                _test_technique(technique, exercise.name, answer, rng)
                untested.remove(technique)

    clear_caches()  # A jitted answer would otherwise keep the old version of a redefined helper.
    try:
        _test_signature(exercise.name, answer, starter)
        with jax.default_matmul_precision("highest"):  # A GPU's default would exceed the tolerances.
            for trials in exercise.trials(rng):
                _test_values(trials, exercise.answer_key, answer, after_first=test_growth)
            for technique in untested:
                _test_technique(technique, exercise.name, answer, rng)
    except Failure as failure:
        return exercise.advise(failure)
    return None


def _test_values(trials: list[Trial], key: AnswerKey, answer: Any, after_first: Callable[[], None]) -> None:
    """Raise a Failure for the first case that the answer gets wrong."""
    under_jit = None
    for trial in trials:
        is_first = trial is trials[0]
        # Outside jit, JAX compiles each operation for each shape, which is slow. So only the first case
        # runs that way too, and any that holds a NaN: the compiler can simplify 0 × NaN to 0.
        plainly = under_jit or not trial.values.jit or is_first or not trial.case.is_finite()
        if plainly and (failure := key.test(trial, answer)):
            raise failure
        if trial.values.jit and not under_jit:
            # This failure is held back, since a value that is wrong without jit matters more.
            under_jit = key.test(replace(trial, jit=True), answer)
            if under_jit and not plainly and (failure := key.test(trial, answer)):
                raise failure
        if is_first and not under_jit:
            after_first()
    if under_jit:
        raise under_jit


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
