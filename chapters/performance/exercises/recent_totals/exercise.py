from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, ints, logarithmic_size

from ..shared import few_loops, little_work


def _totals(counts: np.ndarray, width: int) -> np.ndarray:
    return np.array([counts[max(0, i - width + 1) : i + 1].sum() for i in range(len(counts))])


def _totals_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(counts=np.array([1, 20, 300, 4000]), width=2)
    yield Case(
        counts=np.array([2**24, 1, 1, 1]),
        width=1,
        think="A window of 1 gives the counts back. Keep them as integers: float32 cannot add 1 to 2²⁴.",
    )
    yield Case(counts=rng.integers(1, 9, 4), width=9, think="This window is longer than the whole record.")
    yield Case(counts=rng.integers(0, 50, 300), width=int(rng.integers(20, 200)))


_REUSE = "Two neighbouring windows share all but two of their entries. What would you need to know only once?"


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        `counts`, integers of shape (n,), holds the axles that crossed in each second. Return, with shape
        (n,), how many crossed in the last `width` seconds, the present one included. Near the start, count
        the seconds that there are. `width` is at least 1, may exceed n, and is traced. The best tuning is
        less work: make a wide window cost no more than a narrow one.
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
            rtol=0,
            atol=0,
            think="Entry i is the sum of `counts[i - width + 1]` to `counts[i]`, leaving out positions "
            "before 0.",
            mistakes=[
                Mistake(
                    lambda counts, width: _totals(counts, width + 1), "Each window is one second too long."
                ),
                Mistake(
                    lambda counts, width: counts.cumsum() - np.roll(counts.cumsum(), width),
                    "Near the start the position is negative, and so counts from the end of the array.",
                ),
                Mistake(
                    lambda counts, width: (
                        counts.cumsum() - counts.cumsum()[np.maximum(np.arange(len(counts)) - width, 0)]
                    ),
                    "Near the start there is nothing to subtract, but you took away the first count.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "IndexError|ConcretizationTypeError|TracerIntegerConversionError|Shapes must be"
        ): "`width` is "
        "traced, so "
        "it cannot set the length of a slice, a kernel or a loop. It can be added to an array of positions."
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
