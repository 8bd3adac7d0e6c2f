from collections.abc import Iterator
from functools import partial

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values


def _timestamp_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(timestamps=1_700_000_000 + np.array([0, 30, 60, 150]))
    yield Case(timestamps=np.array([45]))
    yield Case(timestamps=2_000_000_000 + rng.integers(1, 200, 12).cumsum())


def _minutes_from_rounded(timestamps: np.ndarray, divide_first: bool) -> np.ndarray:
    rounded = timestamps.astype(np.float32)
    return rounded / 60 - rounded[0] / 60 if divide_first else (rounded - rounded[0]) / 60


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
                        partial(_minutes_from_rounded, divide_first=divide_first),
                        "Near 1,700,000,000, float32 values are 128 apart, so the seconds are lost as soon "
                        "as a timestamp becomes a float. Can you make the numbers small first?",
                    )
                    for divide_first in (True, False)
                ),
                Mistake(
                    lambda timestamps: np.diff(timestamps, prepend=timestamps[0]) / 60,
                    "These are the minutes from each timestamp to the next. Count them all from the first.",
                ),
                Mistake(
                    lambda timestamps: (timestamps - timestamps[0]) // 60,
                    "You rounded down to whole minutes. Keep the fractions.",
                ),
                Mistake(lambda timestamps: timestamps - timestamps[0], "These are seconds, not minutes."),
            ],
        )
    ],
)
