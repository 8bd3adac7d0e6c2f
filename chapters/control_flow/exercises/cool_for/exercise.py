from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, ints, logarithmic_size

from ..shared import LOOP_ADVICE, USE_SCAN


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
    yield _cooling([4, 8, -2], 2, 0.25)
    yield _cooling([4, 8, -2], 0, 0.25)
    yield _cooling(rng.uniform(0, 9, 12), 12, 0.1)


def _slope_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield _cooling(
        [*rng.uniform(0, 9, 2).round(1), np.nan],
        2,
        0.25,
        "The result is the value and its derivative, and neither may depend on `outsides[2]`. A NaN that you "
        "compute with and then discard still reaches the gradient, as in chapter 4. Skip its step with "
        "`cond`, or replace it before you use it.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        With the heating off, step i closes the fraction `rate` of the gap to `outsides[i]`, where
        0 < `rate` < 1. Return the temperature after `count` steps from `start`. `count` is traced, and is
        from 0 to `len(outsides)`. The entries after the first `count` have not been measured yet, and may be
        NaN. The starter's values are right, but under `jit` its gradient raises an error: repair it.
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
                    "You took more steps than `count`. The last one to take has i = count − 1.",
                )
            ],
        ),
        Values(
            _slope_cases,
            _cool,
            call=lambda answer, *args: jax.value_and_grad(lambda rate: answer(*args[:3], rate))(args[3]),
            shown="jax.value_and_grad(cool_for, argnums=3)",
            rule="`jax.grad` gives its derivative with respect to `rate`.",
        ),
    ],
    advice={
        Raised.matching(
            "Reverse-mode"
        ): "A loop whose count is traced is a `while_loop`, and reverse mode cannot go through "
        "it. Take a fixed number of steps, and make the extra ones do nothing.",
        Raised.matching(
            "IndexError|ConcretizationTypeError"
        ): "`count` is traced, so it cannot decide the length of a slice "
        "or of a `scan`. Go through all of `outsides`, and compare each position with `count`.",
        **LOOP_ADVICE,
    },
    techniques=[logarithmic_size("steps", lambda n: [floats(), floats(n), ints(), floats()], think=USE_SCAN)],
)
