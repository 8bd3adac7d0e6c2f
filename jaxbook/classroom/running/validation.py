"""Prove, before anyone depends on it, that an exercise can be passed and is not passed already."""

import contextlib
import tempfile
import time
from collections.abc import Iterator

import jax
import numpy as np

from ...checking import Exercise, check, headline
from ...errors import summarise_error
from ..refusal import Refusal
from ..setting.declarations import Declaration
from ..setting.questions import Question, trials_of
from .judging import Judge
from .marking import mark_question
from .sandbox import Sandbox

_SEEDS, _FEWEST_SEEDS, _SECONDS = 500, 30, 10


def prove_self_check(declaration: Declaration, question: Question) -> None:
    """With the exercise as a student has it: both solutions pass, and the starter does not."""
    exercise = declaration.exercise
    # In an empty folder, since a student has none of the instructor's files.
    with tempfile.TemporaryDirectory() as empty, contextlib.chdir(empty):
        public = Judge(question).exercise
        if any(values.reference is not None for values in public.values):
            raise Refusal(
                f"The hand-out would give away {exercise.name!r}. Write it as `Values(cases, reference)`."
            )
        for what, code in [*_solutions(exercise), ("starter", exercise.starter)]:
            try:
                result = check(public, exercise.define(code))
            except Exception as error:
                raise Refusal(f"The {what} of {exercise.name!r} raised {summarise_error(error, 2)}") from None
            if what == "starter" and result.passed:
                raise Refusal(
                    f"The starter of {exercise.name!r} passes, so it would earn its points untouched."
                )
            if what != "starter" and not result.passed:
                raise Refusal(f"The {what} of {exercise.name!r} does not pass:\n\n{result.message}")


def prove_grading(declaration: Declaration, judge: Judge, sandbox: Sandbox) -> None:
    """In the sandbox, on the grading inputs and within the limits, both solutions pass."""
    for what, code in _solutions(declaration.exercise):
        # Students get a copy of what is compiled here, so a secret solution must leave none.
        mark = mark_question(sandbox, judge, {"solution.py": {"": code}}, learn=not declaration.own)
        if not mark.passed:
            advice = "\n\nRaise `timeout` or `memory`." * (mark.status == "stopped" and bool(mark.gist))
            raise Refusal(f"The {what} of {judge.name!r} does not pass the grader:\n\n{mark.message}{advice}")


def prove_on_many_seeds(exercise: Exercise) -> int:
    """Both solutions give the right values on many inputs. Returns how many seeds there was time for.

    A tolerance that fails a right answer on one seed in fifty passes a single trial, and then costs a class.
    """
    answers = {what: exercise.define(code) for what, code in _solutions(exercise)}
    began = time.process_time()
    for seed in range(1, _SEEDS + 1):
        if seed > _FEWEST_SEEDS and time.process_time() > began + _SECONDS:
            return seed - 1
        for what, answer in answers.items():
            try:
                with jax.enable_x64(False):  # And without `jit`, which would compile for every seed.
                    trials = (trial for group in trials_of(exercise, seed) for trial in group)
                    failure = next(
                        filter(None, (exercise.answer_key.test(each, answer) for each in trials)), None
                    )
            except Exception as error:
                cause = summarise_error(error, 2)
                raise Refusal(
                    f"On some seeds, the cases or the reference of {exercise.name!r} raised {cause}"
                ) from None
            if failure:
                raise Refusal(
                    f"The {what} of {exercise.name!r} fails on some seeds, first on trial {seed}, so a "
                    f"student's right answer could too:\n\n{headline(failure)}\n\nIf that is rounding, raise "
                    "the tolerance (`rtol` or `atol`) in its `Values`, or draw better-conditioned inputs."
                )
    return _SEEDS


def uses_the_seed(exercise: Exercise) -> bool:
    """False if its values are tested only on inputs that the self-check has too."""
    rng = np.random.default_rng(0)
    before = rng.bit_generator.state
    return not trials_of(exercise, rng) or rng.bit_generator.state != before


def _solutions(exercise: Exercise) -> Iterator[tuple[str, str]]:
    yield "solution", exercise.solution.code
    if exercise.solution.other_way.strip():
        yield "other way", exercise.solution.other_way
