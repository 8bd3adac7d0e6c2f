from collections.abc import Iterator
from functools import partial

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, hard


def _timestamp_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(timestamps=1_700_000_000 + np.array([0, 30, 60, 150])))
    yield Case(timestamps=np.array([45]))
    yield Case(timestamps=2_000_000_000 + rng.integers(1, 200, 257).cumsum())
    for start in (0, 2**24 - 1, 1_699_999_999):
        yield hard.vary(
            first,
            {"timestamps": np.array([start, start + 2, start + 100_001, 2**31 - 1])},
            "This log runs for years, up to the largest number that int32 holds. Its first two timestamps "
            "are only two seconds apart.",
        )


def _minutes_from_floats(timestamps: np.ndarray, way: int) -> np.ndarray:
    """Three ways to round, since the compiler may turn a division into a product."""
    rounded = timestamps.astype(np.float32)
    minutes = (rounded / 60, rounded * np.float32(1 / 60), (rounded - rounded[0]) / 60)[way]
    return minutes - minutes[0]


_WHOLE_MINUTES = (
    "These are whole minutes, and the task asks for the fractions too. Is a division rounded down?"
)


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        A rain gauge logs `timestamps`: a rising vector of whole seconds since 1970, which is not empty and
        fits in int32. Return the minutes from the first to each, fractions included. The starter is right
        in NumPy and wrong in JAX. Repair it without turning on 64 bits.
    """,
    hints=[
        "What is the dtype of `timestamps / 60`? How far apart are its values near 1,700,000,000?",
        "Integers are exact. Which step can you do before anything becomes a float?",
        "Subtract the first timestamp, and only then divide.",
    ],
    values=[
        Values(
            _timestamp_cases,
            lambda timestamps: (timestamps - timestamps[0]) / 60,
            think="Entry k is the number of seconds from `timestamps[0]` to `timestamps[k]`, divided by 60.",
            mistakes=[
                *(
                    Mistake(
                        partial(_minutes_from_floats, way=way),
                        "That is the result if the timestamps become floats before they are subtracted. Near "
                        "1,700,000,000, float32 values are 128 apart, so the seconds are lost. Can you make "
                        "the numbers small first?",
                    )
                    for way in range(3)
                ),
                Mistake(
                    lambda timestamps: np.diff(timestamps, prepend=timestamps[0]) / 60,
                    "These are the minutes from each timestamp to the next. Count them all from the first.",
                ),
                Mistake(lambda timestamps: (timestamps - timestamps[0]) // 60, _WHOLE_MINUTES),
                Mistake(lambda timestamps: timestamps // 60 - timestamps[0] // 60, _WHOLE_MINUTES),
                Mistake(lambda timestamps: timestamps - timestamps[0], "These are seconds, not minutes."),
            ],
        )
    ],
)
