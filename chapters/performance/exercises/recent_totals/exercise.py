import re
from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, hard, ints, logarithmic_size

from ..shared import few_loops, little_work


def _totals(counts: np.ndarray, width: int) -> np.ndarray:
    return np.array([counts[max(0, i - width + 1) : i + 1].sum() for i in range(len(counts))])


def _totals_by_negative_index(counts: np.ndarray, width: int) -> np.ndarray:
    """JAX counts a negative index from the end, and clips one that is still negative."""
    so_far = counts.cumsum()
    return so_far - so_far[np.maximum(np.arange(len(counts)) - width, -len(counts))]


def _totals_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(counts=np.array([1, 20, 300, 4000]), width=2))
    yield Case(counts=rng.integers(1, 9, 4), width=1, think="A window of 1 gives the counts back.")
    yield Case(counts=rng.integers(1, 9, 4), width=9, think="This window is longer than the whole record.")
    long = rng.integers(0, 50, 1500)
    for width in (int(rng.integers(1030, 1400)), 257, 3):
        yield Case(counts=long, width=width)
    yield Case(counts=np.array([7]), width=2, think="This record has only one second.")
    for width in (3, 4, 5, 100, 2**20):
        yield hard.vary(first, {"width": width}, f"The record has 4 seconds, and the window has {width}.")
    yield from hard.zeros(first, "counts")
    yield hard.vary(
        first,
        {"counts": np.array([2**24 + 1, 2, 1, 2])},
        "The first count is above 2²⁴, where float32 cannot hold every integer. The totals must be exact.",
    )


def _needs_a_static_width(failure: Raised) -> bool:
    error = f"{type(failure.error).__name__}: {failure.error}"
    pattern = r"(?s)IndexError.*static|(Concretization|TracerInteger|TypeError: Shapes must be).*'width'"
    return failure.jit and bool(re.match(pattern, error))


_FROM_THE_END = (
    "Near the start, a later running total has been subtracted. Is a position negative there? A negative "
    "index counts from the end of the array, and `roll` wraps round in the same way."
)
_REUSE = "Two neighbouring windows share all but two of their entries. What would you need to know only once?"


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        `counts`, integers of shape (n,), holds the axles that crossed in each second. Their total fits in an
        int32. Return, with shape (n,), how many crossed in the last `width` seconds, the present one
        included. Near the start, count the seconds that there are. `width` is at least 1, may exceed n, and
        is traced. The best tuning is less work: make a wide window cost no more than a narrow one.
    """,
    hints=[
        "If you knew the total so far at every second, how would you find the total between two of them?",
        "Take `jnp.cumsum`, and subtract its value `width` seconds earlier. What is that value before the "
        "start?",
        "With `earlier = jnp.arange(n) - width`, subtract `jnp.where(earlier >= 0, so_far[earlier], 0)`.",
    ],
    values=[
        Values(
            _totals_cases,
            _totals,
            think="Entry i is the sum of `counts[i - width + 1]` to `counts[i]`, leaving out positions "
            "before 0.",
            mistakes=[
                Mistake(
                    lambda counts, width: _totals(counts, width + 1), "Each window is one second too long."
                ),
                Mistake(
                    lambda counts, width: _totals(counts, width - 1), "Each window is one second too short."
                ),
                Mistake(
                    lambda counts, width: counts.cumsum() - np.roll(counts.cumsum(), width),
                    _FROM_THE_END,
                ),
                Mistake(_totals_by_negative_index, _FROM_THE_END),
                Mistake(
                    lambda counts, width: (
                        counts.cumsum() - counts.cumsum()[np.maximum(np.arange(len(counts)) - width, 0)]
                    ),
                    "The totals near the start lack the first count. Do you clip a position to 0, and "
                    "subtract the running total there? Before the start, there is nothing to subtract.",
                ),
            ],
        )
    ],
    advice={
        Raised.where(_needs_a_static_width): "`width` is traced, so it cannot set the length of a slice, an "
        "array or a Python loop. It can be added to an array of positions."
    },
    techniques=[
        logarithmic_size("seconds", lambda n: [ints(n), ints()], think=_REUSE),
        few_loops("It has no sequential JAX loop.", lambda: [ints(1000), ints()], 0, _REUSE),
        little_work(
            "No operation does work that grows as n × n.",
            lambda: [ints(100_000), ints()],
            10**8,
            "adding up every window separately",
            _REUSE,
        ),
    ],
)
