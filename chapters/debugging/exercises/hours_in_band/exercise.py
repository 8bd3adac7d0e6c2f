from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, constant_size, floats, hard

_ENDS_COUNT = "These counts leave out a level that equals `low` or `high`. It counts too."


def _band_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(levels=np.array([[0.5, 1.5, 2.5], [1.25, 1.75, 3.0]]), low=1.0, high=2.0))
    yield (edges := Case(levels=np.array([[1.0, 2.0, 0.75], [2.0, 2.25, 1.5]]), low=1.0, high=2.0))
    yield Case(levels=rng.uniform(0, 3, (1, 600)), low=0.75, high=2.5)
    yield hard.vary(edges, {"low": 2.0}, "Here `low` equals `high`, and a level that equals them counts.")
    below = {"levels": np.array([[-1.5, 0.0, 1.5], [-3.0, -0.5, 0.5]]), "low": -2.0, "high": 0.0}
    yield hard.vary(first, below, "Here the band goes from below 0 up to 0.")
    gaps = np.array([[np.nan, 1.5, np.inf], [-np.inf, np.nan, np.nan]])
    think = "Here some levels are NaN or infinite, and so not in the band."
    yield hard.vary(first, {"levels": gaps}, think)
    for size in (1, 2.0**30):
        yield hard.vary(first, {"levels": gaps * size, "low": -2.0 * size, "high": 2.0 * size}, think)
    for low, high in [(18.1, 20.2), (0.1, 0.7)]:
        ends = np.array([low, high], np.float32)
        levels = np.stack([ends, np.nextafter(ends, np.array([0, 99], np.float32))])[:, [0, 1, 0]]
        think = (
            "Here `low` and `high` are not round numbers in binary. The first tower's levels equal them, and "
            "the second's are only just outside. Arithmetic on such numbers rounds, and comparing does not."
        )
        yield hard.vary(first, {"levels": levels, "low": low, "high": high}, think)
    yield from hard.scales(edges, "levels", "low", "high", power=0)


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        `levels` has shape (towers, hours). For each tower, count the hours in which its level is from `low`
        to `high`, both included. These two are finite, with `low` ≤ `high`. A level of NaN does not count.
        The starter's error is the one that an `if` causes, but it has no `if`. Call it, read the traceback,
        and repair it.
    """,
    hints=[
        "Which is the last line of yours in the traceback? What does Python have to decide there?",
        "Python reads `a <= b <= c` as `a <= b and b <= c`, and `and` needs one True or False.",
        "Write `(low <= level) & (level <= high)`, with the brackets.",
    ],
    values=[
        Values(
            _band_cases,
            lambda levels, low, high: np.array([sum(low <= x <= high for x in row) for row in levels]),
            think="An hour counts if its level passes both comparisons.",
            mistakes=[
                Mistake(
                    lambda levels, low, high: ((low < levels) & (levels < high)).sum(axis=1), _ENDS_COUNT
                ),
                Mistake(
                    lambda levels, low, high: ((low <= levels) & (levels < high)).sum(axis=1), _ENDS_COUNT
                ),
                Mistake(
                    lambda levels, low, high: ((low < levels) & (levels <= high)).sum(axis=1), _ENDS_COUNT
                ),
                Mistake(
                    lambda levels, low, high: ((low <= levels) | (levels <= high)).sum(axis=1),
                    "That counts every hour. Do you join the comparisons with `|`? It asks for either, and "
                    "`&` for both.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching("TracerBoolConversionError|truth value"): (
            "`if`, `and`, `or` and a chain such as `a <= b <= c` all ask Python for one True or False. Join "
            "two comparisons with `&`."
        ),
        Raised.matching(r"and does not accept|for &"): (
            "`&` was given a float. Is each comparison in brackets? `&` binds more tightly than `<=`."
        ),
    },
    techniques=[constant_size("hours", lambda n: [floats(3, n), floats(), floats()])],
)
