from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Raised, Technique, Values, require


def _time_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(duration=2.0, count=5)
    yield Case(duration=rng.uniform(1, 5), count=2)
    yield Case(duration=rng.uniform(1, 5), count=12)


def _is_jitted(answer: Any, _: np.random.Generator) -> None:
    require(
        isinstance(answer, jax.stages.Wrapped),
        "The values are right, but `sample_times` is no longer jitted. Keep `jax.jit`, and tell it which "
        "argument decides the shape.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        This should return `count` evenly spaced times from 0 to `duration`, where `count` is at least 2.
        It raises an error whenever it is called. Repair it.
    """,
    hints=[
        "Which argument decides the shape of the result?",
        "JAX needs that argument's value while it traces, so it must be static. The other need not be.",
        'Change the decorator to `@jax.jit(static_argnames="count")`.',
    ],
    values=[
        Values(
            _time_cases,
            lambda duration, count: np.linspace(0, duration, count),
            static=["count"],
            rule="`duration` is traced.",
            think="The first time is 0 and the last is `duration`.",
        )
    ],
    advice={
        Raised.matching(
            "ConcretizationTypeError"
        ): "`count` is still traced. It must be static in every `jit` that it passes "
        "through, so a plain `@jax.jit` left above the function undoes your repair.",
        Raised.matching(
            "Non-hashable static"
        ): "`duration` is only a value, so leave it traced. Which argument is a shape?",
    },
    techniques=[Technique("`sample_times` itself is still a jitted function.", _is_jitted)],
)
