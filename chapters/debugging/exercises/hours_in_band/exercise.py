from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, constant_size, floats


def _band_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(levels=np.array([[0.5, 1.5, 2.5], [1.25, 1.75, 3.0]]), low=1.0, high=2.0)
    yield Case(levels=np.array([[1.0, 2.0], [2.0, 2.5]]), low=1.0, high=2.0)
    yield Case(levels=rng.uniform(0, 3, (4, 30)), low=0.75, high=2.5)


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        `levels` has shape (towers, hours). For each tower, count the hours in which its level is from `low`
        to `high`, both included. The starter's error is the one that an `if` causes, but it has no `if`.
        Call it, read the traceback, and repair it.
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
            rtol=0,
            atol=0,
            think="An hour counts if its level passes both comparisons.",
            mistakes=[
                Mistake(
                    lambda levels, low, high: ((low < levels) & (levels < high)).sum(axis=1),
                    "A level that equals `low` or `high` counts too.",
                ),
                Mistake(
                    lambda levels, low, high: ((low <= levels) | (levels <= high)).sum(axis=1),
                    "You counted every hour. `|` asks for either comparison, and `&` for both.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "TracerBoolConversionError|truth value"
        ): "`and`, `or` and a chain such as `a <= b <= c` all ask "
        "Python for one True or False. Join two comparisons with `&`.",
        Raised.matching(
            r"and does not accept|for &"
        ): "`&` binds more tightly than `<=`. Put each comparison in brackets.",
    },
    techniques=[constant_size("hours", lambda n: [floats(3, n), floats(), floats()])],
)
