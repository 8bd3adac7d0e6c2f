from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, constant_size, floats, ints


def _median_cases(rng: np.random.Generator) -> Iterator[Case]:
    # No padding at first, so that a slip in finding the middle is not blamed on the padding.
    yield Case(padded=np.array([8.0, 1.0, 2.0, 4.0]), length=4)
    yield Case(padded=np.array([7.0, 3.0, 5.0, 0.0, 0.0, 0.0]), length=3)
    yield Case(padded=np.array([0.0, -4.0, 9.0, 3.0, 1.0, -50.0, 99.0, -7.0]), length=4)
    yield Case(padded=np.array([-6.0, np.nan, np.inf, np.nan]), length=1)
    yield Case(
        padded=np.append(1e10 * rng.uniform(1, 2, size=5), [0.0, 0.0, 0.0]),
        length=5,
        think="These real entries are huge. If you replace the padding by a large number, is it sure to "
        "sort after every one of them? `jnp.inf` is.",
    )


def _masked_by(filler: float) -> Callable[[np.ndarray, int], Any]:
    return lambda padded, length: np.median(np.where(np.arange(len(padded)) < length, padded, filler))


def _sorted_among_zeros(padded: np.ndarray, length: int) -> Any:
    return np.median(np.sort(np.where(np.arange(len(padded)) < length, padded, 0))[:length])


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        The first `length` entries of the vector `padded` are real and finite, and there is at least
        one. The rest can hold anything, even NaN. Return the median of the real entries: the middle
        one in order of size, or the mean of the middle two.
    """,
    hints=[
        "No value is harmless to a median. But where would you like the padding to be after a sort?",
        "Replace the padding by `jnp.inf`, and sort. A traced number may be an index, but not a slice's end.",
        "The middle two are at `(length - 1) // 2` and `length // 2`, which are the same if `length` is odd.",
    ],
    values=[
        Values(
            _median_cases,
            lambda padded, length: np.median(padded[:length]),
            rule="`length` is traced.",
            think="The result is `np.median(padded[:length])`, whatever the entries and the padding are.",
            mistakes=[
                Mistake(_masked_by(0), "Padding of zeros took part. Zeros are harmless only to a sum."),
                Mistake(
                    _sorted_among_zeros,
                    "Zeros in the padding were sorted in among the real entries, and moved them along. "
                    "Replace the padding by something that sorts last.",
                ),
                Mistake(_masked_by(np.inf), "This is the middle of the whole array, padding included."),
                Mistake(
                    lambda padded, length: np.sort(padded[:length])[length // 2],
                    "With an even number of real entries, take the mean of the middle two.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "^IndexError.*static|NonConcreteBooleanIndexError"
        ): "The real entries alone have a shape "
        "that depends on the traced `length`. Keep every entry, and replace the padding with `jnp.where`."
    },
    techniques=[constant_size("entries", lambda n: [floats(n), ints()])],
)
