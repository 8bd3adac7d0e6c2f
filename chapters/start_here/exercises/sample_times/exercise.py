from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Technique, Values, hard, require


def _time_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(duration=2.0, count=5))
    yield Case(duration=rng.uniform(1, 5), count=2)
    yield Case(duration=rng.uniform(1, 5), count=257)
    yield hard.vary(first, {"duration": 0.0}, "Here `duration` is 0, so every time is 0.")
    yield from hard.scales(first, "duration", power=1)


def _is_jitted(answer: Any, _: np.random.Generator) -> None:
    require(
        isinstance(answer, jax.stages.Wrapped),
        "The values are right, but `sample_times` itself is no longer jitted. Keep `jax.jit` on it, and say "
        "which argument decides the shape.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        This should return `count` evenly spaced times from 0 to `duration`, where `count` is at least 2
        and `duration` is 0 or more. It raises an error whenever it is called. Repair it.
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
            think="There are `count` times, evenly spaced. The first is 0 and the last is `duration`.",
            mistakes=[
                Mistake(
                    lambda duration, count: np.linspace(0, duration, count, endpoint=False),
                    "These times stop one step short of `duration`. How many steps lie between `count` "
                    "times?",
                )
            ],
        )
    ],
    advice={
        Raised.matching("(?s)^ConcretizationTypeError.*'num' argument"): (
            "The number of points that `jnp.linspace` was given is still traced. It must be static in every "
            "`jit` that it passes through. Is there still a `jax.jit` that does not make `count` static?"
        ),
        Raised.matching("(?s)Non-hashable static.*Tracer"): (
            "A static argument was given a tracer. `duration` is only a value, so leave it traced. Which "
            "argument is a shape?"
        ),
    },
    techniques=[Technique("`sample_times` itself is still a jitted function.", _is_jitted)],
)
