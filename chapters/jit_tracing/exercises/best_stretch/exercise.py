from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Technique, Values, hard, require
from jaxbook.programs import record_compilations


def _stretch_speeds(metres: np.ndarray, seconds: int) -> np.ndarray:
    return np.array([(metres[i + seconds] - metres[i]) / seconds for i in range(len(metres) - seconds)])


def _best_stretch(metres: np.ndarray, seconds: int, unit: str, limit: float) -> float:
    speeds = _stretch_speeds(metres, seconds) * {"m/s": 1, "km/h": 3.6}[unit]
    return max([0.0, *(speed for speed in speeds if limit == 0 or speed <= limit)])


def _stretch_cases(rng: np.random.Generator) -> Iterator[Case]:
    metres = np.array([0.0, 2.0, 6.0, 26.0, 29.0])
    yield (first := Case(metres=metres, seconds=1, unit="m/s", limit=10.0))
    yield (unlimited := Case(metres=metres, seconds=1, unit="m/s", limit=0.0))
    yield Case(metres=metres, seconds=1, unit="m/s", limit=4.0)
    yield Case(
        metres=metres,
        seconds=1,
        unit="m/s",
        limit=3.99998,
        think="Here one speed is 4, which is only just above the limit. It is a fault like any other.",
    )
    yield Case(
        metres=metres, seconds=1, unit="m/s", limit=1.0, think="Every speed here is a fault, and counts as 0."
    )
    yield Case(metres=np.array([1.0, 3.5, 6.25, 8.0, 9.0]), seconds=1, unit="m/s", limit=2.6)
    for limit in (42.0, 0.0):
        yield Case(metres=np.array([0.0, 2.0, 6.0, 26.0, 126.0]), seconds=2, unit="km/h", limit=limit)
    yield Case(
        metres=np.array([0.0, 2.0, 4.0, 24.0, 34.0]),
        seconds=2,
        unit="km/h",
        limit=30.0,
        think="This run has three stretches of two seconds, and the last two are faults. A stretch that "
        "would run past the end does not count.",
    )
    steps = rng.uniform(1, 5, 262)
    steps[-1] += 25  # The last stretch is the fastest.
    yield Case(metres=steps.cumsum(), seconds=5, unit="m/s", limit=0.0)
    yield hard.vary(first, {"seconds": 4}, "Here the only stretch is the whole run.")
    yield hard.vary(unlimited, {"metres": np.full(5, 7.0)}, "This runner stands still.")
    yield hard.vary(
        first,
        {"metres": np.array([0.0, 0, 3, 3, 6]) + 40_000},
        "This run is already long. The runner stops twice, and two stretches tie for the highest speed.",
    )
    yield from hard.scales(first, "metres", "limit", power=1, factors=(2.0**-40, 2.0**20))
    yield from hard.scales(unlimited, "metres", power=1, factors=(2.0**-20, 2.0**100))


def _limit_is_traced(answer: Any, _: np.random.Generator) -> None:
    require(
        isinstance(answer, jax.stages.Wrapped),
        "The values are right, but `best_stretch` is no longer a jitted function.",
        advice="Keep `jax.jit`, and change which arguments are static.",
    )
    metres = np.array([0, 2, 6, 26, 29], np.float32)
    answer(metres, 1, "m/s", 10.0)
    for limit in (12.5, 0.0):
        with record_compilations() as compiled:
            answer(metres, 1, "m/s", limit)
        require(
            not compiled,
            f"The values are right, but after a call with `limit` = 10.0, one with {limit} compiled again.",
            advice="`limit` decides no shape. Let it be traced.",
        )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        `metres`, of shape (n,), is the distance run so far at each second, so it never decreases. Return the
        highest average speed over any stretch of `seconds` seconds, where 1 ≤ `seconds` < n. `unit` is
        `"m/s"` or `"km/h"`. `limit` is a float in that unit, and is not negative. A speed above it is a GPS
        fault and counts as 0, but a limit of 0.0 means that there is none. The starter is right, but every
        user picks their own limit, and each costs a compilation. Repair it.
    """,
    hints=[
        "Which arguments must be static, and which is static only to please an `if`?",
        "`seconds` decides a shape, and `unit` is no number. Trace `limit`, and move its test into the mask.",
        "A speed is a fault where `(limit > 0) & (speeds > limit)`.",
    ],
    values=[
        Values(
            _stretch_cases,
            _best_stretch,
            jit=False,
            rule="It is called directly, and not inside another `jit`.",
            think="Convert the speeds to `unit`. If `limit` is not 0, those strictly above it count as 0.",
            mistakes=[
                Mistake(
                    lambda metres, seconds, unit, limit: _best_stretch(metres, seconds, unit, limit or -1),
                    "A limit of 0.0 means no limit, but here every speed above 0 counted as a fault.",
                ),
                Mistake(
                    lambda metres, seconds, unit, limit: _best_stretch(metres, seconds, unit, 0),
                    "The speeds above `limit` were kept. They count as 0.",
                ),
                Mistake(
                    lambda metres, seconds, unit, limit: _best_stretch(
                        metres, seconds, unit, limit * (3.6 if unit == "km/h" else 1)
                    ),
                    "That is the result of comparing speeds in m/s with a limit in km/h. Are the speeds "
                    "converted before they are compared?",
                ),
                Mistake(
                    lambda metres, seconds, unit, limit: min(
                        _best_stretch(metres, seconds, unit, 0), limit or np.inf
                    ),
                    "That is `limit` itself. A speed above it counts as 0, and is not cut down to the limit.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "(?s)abstract array.*<class 'str'>"
        ): "A string cannot be traced, so `unit` must stay static.",
        Raised.matching("^IndexError.*static"): (
            "The length of a slice is a shape, so its ends cannot be traced. Is `seconds` still static, and "
            "are the ends computed from it without `jnp`?"
        ),
    },
    techniques=[
        Technique("It is still a jitted function, and a new `limit` compiles nothing.", _limit_is_traced)
    ],
)
