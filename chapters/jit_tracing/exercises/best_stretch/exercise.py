from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Technique, Values, require
from jaxbook.programs import record_compilations


def _stretch_speeds(metres: np.ndarray, seconds: int) -> np.ndarray:
    return np.array([(metres[i + seconds] - metres[i]) / seconds for i in range(len(metres) - seconds)])


def _best_stretch(metres: np.ndarray, seconds: int, unit: str, limit: float) -> float:
    speeds = _stretch_speeds(metres, seconds) * {"m/s": 1, "km/h": 3.6}[unit]
    return max([0.0, *(speed for speed in speeds if limit == 0 or speed <= limit)])


def _stretch_cases(rng: np.random.Generator) -> Iterator[Case]:
    metres = np.array([0.0, 2.0, 6.0, 26.0, 29.0])
    yield Case(metres=metres, seconds=1, unit="m/s", limit=10.0)
    yield Case(metres=metres, seconds=1, unit="m/s", limit=0.0)
    yield Case(metres=metres, seconds=1, unit="m/s", limit=4.0)
    yield Case(
        metres=metres, seconds=1, unit="m/s", limit=1.0, think="Every speed here is a fault, and counts as 0."
    )
    yield Case(metres=np.array([0.0, 2.0, 6.0, 26.0, 126.0]), seconds=2, unit="km/h", limit=42.0)
    yield Case(metres=rng.uniform(1, 5, 12).cumsum(), seconds=5, unit="km/h", limit=0.0)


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
        `metres`, of shape (n,), is the distance run so far at each second. Return the highest average
        speed over any stretch of `seconds` seconds, where 1 ≤ `seconds` < n. `unit` is `"m/s"` or
        `"km/h"`. `limit` is a float in that unit. A speed above it is a GPS fault and counts as 0, but a
        limit of 0.0 means that there is none. The starter is right, but every user picks their own limit,
        and each costs a compilation. Repair it.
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
            think="Convert the speeds to `unit`. If `limit` is not 0, those strictly above it count as 0.",
            mistakes=[
                Mistake(
                    lambda metres, seconds, unit, limit: _best_stretch(metres, seconds, unit, limit or -1),
                    "A limit of 0.0 means no limit, but you discarded every speed above 0.",
                ),
                Mistake(
                    lambda metres, seconds, unit, limit: _best_stretch(metres, seconds, unit, 0),
                    "The speeds above `limit` were kept. They count as 0.",
                ),
                Mistake(
                    lambda metres, seconds, unit, limit: _best_stretch(
                        metres, seconds, unit, limit * (3.6 if unit == "km/h" else 1)
                    ),
                    "You compared speeds in m/s with a limit in km/h. Convert the speeds first.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching("abstract array"): "A string cannot be traced, so `unit` must stay static.",
        Raised.matching("^IndexError.*static"): "`seconds` decides the length of a slice, so keep it static.",
    },
    techniques=[
        Technique("It is still a jitted function, and a new `limit` compiles nothing.", _limit_is_traced)
    ],
)
