from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import (
    Case,
    Exercise,
    Mistake,
    NotFinite,
    Raised,
    Values,
    floats,
    hard,
    ints,
    logarithmic_size,
)

from ..shared import LOOP_ADVICE, USE_SCAN

_UNMEASURED = (
    "Here the entries of `outsides` that must play no part are NaN and infinity. Multiplying by a mask does "
    "not remove them, because 0 times either is NaN."
)


def _cool(start: float, outsides: np.ndarray, count: int, rate: float) -> tuple[float, float]:
    """The final temperature, and its derivative with respect to the rate."""
    inside, slope = start, 0.0
    for outside in outsides[:count]:
        inside, slope = inside + rate * (outside - inside), (1 - rate) * slope + outside - inside
    return inside, slope


def _cooling(outsides: Any, count: int, rate: float, think: str = "") -> Case:
    return Case(
        start=np.float64(20),
        outsides=np.array(outsides, float),
        count=np.int64(count),
        rate=np.float64(rate),
        think=think,
    )


def _cooling_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := _cooling([4, 8, -2, 6], 2, 0.25))
    yield _cooling([4, 8, -2, 6], 0, 0.25)
    yield _cooling([4], 1, 0.75)
    yield (drawn := _cooling(rng.uniform(1, 9, 4), 4, 0.1))
    yield next(hard.zeros(drawn, "start", "outsides"))
    yield from hard.scales(drawn, "start", "outsides", power=1, factors=[2.0**-34, 2.0**20])
    yield hard.vary(
        drawn,
        {"start": np.float64(-7.5), "outsides": np.array([-2.0, -9.0, -1.0, -4.0])},
        "Here every temperature is negative, and the house starts colder than the air outside.",
    )
    yield hard.vary(first, {"outsides": np.array([4, 8, np.nan, np.inf])}, _UNMEASURED)


def _gradient_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := _cooling(rng.uniform(1, 9, 4).round(1), 2, 0.25))
    yield hard.vary(first, {"outsides": np.array([4, 8, np.inf, np.nan])}, _UNMEASURED)
    yield _cooling([4, np.inf, -np.inf, np.inf], 1, 0.75, "The unused entries are infinities of both signs.")
    yield _cooling([np.nan] * 4, 0, 0.25, "With no steps, the result is `start`, and its derivative is 0.")
    yield _cooling(
        [20, 0, 4, 8],
        4,
        0.5,
        "The first gap is 0, and so is the second temperature outside. Both are steps like any other.",
    )
    yield hard.vary(first, {"rate": np.float64(2.0**-24)}, "Here `rate` is tiny, but the derivative is not.")
    outsides = np.append([4, 8], rng.uniform(1, 9, 255))
    yield _cooling(outsides, 257, 0.01, "There are many steps here, and even the first ones still count.")
    yield _cooling(outsides, 2, 0.75, "Only 2 of these 257 entries are used. The others must play no part.")
    yield _cooling(
        outsides, 256, 0.75, "Over so many steps, high powers of 1 − `rate` round to 0 in float32."
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        With the heating off, step i closes the fraction `rate` of the gap to `outsides[i]`, where
        0 < `rate` < 1. Return the temperature after `count` steps from `start`. `outsides` has shape (n,),
        with n ≥ 1. `count` is traced, and is from 0 to n. The entries after the first `count` have not been
        measured yet, and may be NaN or infinite. All the other numbers are finite. The starter's values are
        right, but under `jit` its gradient raises an error: repair it.
    """,
    hints=[
        "Reverse mode needs a number of steps that is known while tracing. Which such number do you have?",
        "Always take `len(outsides)` steps, and make those from `count` onwards change nothing.",
        "In the body, return `jax.lax.cond(i < count, take_the_step, lambda: inside)`. Do the arithmetic "
        "inside the branch, so that no NaN gets into the gradient.",
    ],
    values=[
        Values(
            _cooling_cases,
            lambda *args: _cool(*args)[0],
            think="Steps 0 to `count - 1` each add `rate * (outsides[i] - inside)`. No other step counts.",
            mistakes=[
                Mistake(
                    lambda start, outsides, count, rate: _cool(start, outsides, count + 1, rate)[0],
                    "That is the temperature after one step too many. Is your last step the one with "
                    "i = count − 1?",
                ),
                Mistake(
                    lambda start, outsides, count, rate: _cool(start, outsides, len(outsides), rate)[0],
                    "That is the temperature after all of `outsides`. What makes the steps from `count` "
                    "onwards change nothing?",
                ),
            ],
        ),
        Values(
            _gradient_cases,
            lambda *args: tuple(2 * part for part in _cool(*args)),
            call=lambda answer, *args: jax.value_and_grad(lambda rate: 2 * answer(*args[:3], rate))(args[3]),
            shown="jax.value_and_grad(lambda rate: 2 * cool_for(start, outsides, count, rate))(rate)",
            rule="`jax.grad` gives its derivative with respect to `rate`.",
            think="The result is twice the temperature, and twice its derivative with respect to `rate`. "
            "Each of the first `count` steps contributes to both, and no other step does.",
        ),
    ],
    advice={
        Raised.matching("Reverse-mode"): "Reverse mode cannot go through a `while_loop`, and a `fori_loop` "
        "whose count is traced is one. Take a fixed number of steps, and make the extra ones do nothing.",
        Raised.matching("IndexError.*static|ConcretizationTypeError"): "This needs a value that is known "
        "while tracing, but all four arguments are traced. So `count` cannot decide the length of a slice "
        "or of a `scan`. Go through all of `outsides`, and compare each position with `count`.",
        NotFinite.where(lambda failure: failure.path == (1,)): "The temperature is right, but its derivative "
        "is not finite. A NaN or an infinity that is computed and then discarded still reaches the gradient, "
        "as in chapter 4. Can one arise in the steps from `count` onwards? If so, skip those steps with "
        "`cond`, or replace their numbers before you compute with them.",
        **LOOP_ADVICE,
    },
    techniques=[logarithmic_size("steps", lambda n: [floats(), floats(n), ints(), floats()], think=USE_SCAN)],
)
