from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, constant_size, floats, hard, ints


def _median_cases(rng: np.random.Generator) -> Iterator[Case]:
    # No padding at first, so that a slip in finding the middle is not blamed on the padding.
    yield Case(padded=np.array([8.0, 1.0, 2.0, 4.0, 9.0, -3.0]), length=6)
    yield Case(padded=np.array([7.0, 3.0, 5.0, 0.0, 0.0, 0.0]), length=3)
    yield (four := Case(padded=np.array([0.0, -4.0, 9.0, 3.0, 1.0, -50.0]), length=4))
    for length in (1, 2, 5):
        yield Case(padded=rng.normal(size=6), length=length)
    yield Case(padded=rng.normal(size=1), length=1)
    for length in (int(rng.integers(20, 256)), 257, 300):
        yield Case(padded=rng.normal(size=300), length=length)
    yield hard.vary(
        four,
        {"padded": np.array([-6.0, np.nan, np.inf, np.nan, -np.inf, 0.0]), "length": 1},
        "Here there is one real entry, and the padding holds NaN and infinity.",
    )
    yield from hard.masked(four, "padded", np.arange(6) >= 4, values=(np.nan, np.inf, -np.inf))
    yield hard.vary(
        four,
        {"padded": np.array([2.0, 7.0, 2.0, 9.0, 2.0, 2.0]), "length": 5},
        "Here three real entries are equal, and so is the padding. Each of the real ones counts.",
    )
    yield from hard.ties(four, "padded")
    yield from hard.negatives(four, "padded")
    yield from hard.scales(four, "padded", power=1, factors=[2.0**-40])
    yield hard.vary(
        four,
        {"padded": np.append(1e35 * rng.uniform(1, 2, size=4), [0.0, 0.0])},
        "These real entries are huge. The task sets no limit, so only infinity is sure to be above them all.",
    )


def _masked_by(filler: float) -> Callable[[np.ndarray, int], Any]:
    return lambda padded, length: np.median(np.where(np.arange(len(padded)) < length, padded, filler))


def _sorted_among_zeros(padded: np.ndarray, length: int) -> Any:
    return np.median(np.sort(np.where(np.arange(len(padded)) < length, padded, 0))[:length])


_ONE_OF_TWO = (
    "That is one of the two middle entries. With an even number of real entries, the median is the "
    "mean of the middle two."
)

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
                Mistake(
                    _masked_by(0),
                    "That is the median of the real entries together with a zero for each entry of padding. "
                    "Zeros are harmless only to a sum.",
                ),
                Mistake(
                    _sorted_among_zeros,
                    "That is the result if the padding is sorted in among the real entries as zeros, which "
                    "moves them along. Can you replace the padding by something that sorts last?",
                ),
                *(
                    Mistake(whole, "This is the middle of the whole array, padding included.")
                    for whole in (_masked_by(np.inf), lambda padded, length: np.median(padded))
                ),
                Mistake(lambda padded, length: np.sort(padded[:length])[length // 2], _ONE_OF_TWO),
                Mistake(lambda padded, length: np.sort(padded[:length])[(length - 1) // 2], _ONE_OF_TWO),
            ],
        )
    ],
    advice={
        Raised.matching("^IndexError.*static|NonConcreteBooleanIndexError"): (
            "A slice with a traced end, or a boolean index, would give a shape that depends on a value. Keep "
            "every entry, and choose between values with `jnp.where`. A traced number may still be the "
            "index of a single entry."
        )
    },
    techniques=[constant_size("entries", lambda n: [floats(n), ints()])],
)
