from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, constant_size, floats, hard


def _lowest_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(levels=np.array([2.5, 0.5, 1.5, 2.0])))
    yield Case(levels=np.array([1.0, 0.25, 2.0, 0.25]))
    yield Case(levels=np.array([0.75]))
    long = rng.uniform(1, 3, 300)
    long[[int(rng.integers(257, 290)), 295]] = rng.uniform(0.5, 0.9)
    yield Case(levels=long)
    yield hard.vary(
        first,
        {"levels": np.array([0.0, 1.0, 0.0, 2.0])},
        "Here the lowest level is 0, and comes first in hour 0.",
    )
    yield hard.vary(
        first,
        {"levels": np.array([-1.0, 0.0, -2.0, -3.0])},
        "Here the lowest level is negative, and comes last.",
    )
    close = np.array([1000.002, 1000.001, 1000.0, 1000.003])
    yield hard.vary(first, {"levels": close}, "Here the levels are close together, but none are equal.")
    falling = np.array([1e9, 2.0, 1.0, 3.0])
    yield hard.vary(first, {"levels": falling}, "Here the first level is far above the others.")
    yield from hard.scales(first, "levels", power=1, factors=(2.0**-40, 2.0**110))
    yield from hard.not_finite(first, "levels", (np.inf, -np.inf))


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Return the lowest of `levels`, of shape (n,) with n ≥ 1, and then the first hour at which it occurs.
        No level is NaN. The starter's traceback ends at a line that is right. Repair the line that is wrong.
        Making the error go away is not enough.
    """,
    hints=[
        "Read the whole message. Which types go into `visit` as the carry, and which come out?",
        "A float and an integer go in, and an integer and a float come out. Is that a fault of the types?",
        "`visit` unpacks `lowest, when`, but returns them the other way round. Swap the two `where`s.",
    ],
    values=[
        Values(
            _lowest_cases,
            lambda levels: (levels.min(), levels.argmin()),
            think="The result is the lowest level, and then its first hour, counting from 0. If you have a "
            "loop, follow its carry by hand for two steps. Does each number come back in the place that it "
            "left?",
            mistakes=[
                Mistake(
                    lambda levels: (levels.min(), len(levels) - 1 - levels[::-1].argmin()),
                    "That is the last hour with the lowest level. Keep the first: a tie is not lower.",
                ),
                Mistake(
                    lambda levels: (levels.argmin(), levels.min()),
                    "That is the hour and then the level. The level comes first.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching("scan body function carry input and carry output"): (
            "`scan` compares the carry's types after the loop's body has returned, so the traceback ends at "
            "`scan`. Compare what the body unpacks with what it returns."
        )
    },
    techniques=[constant_size("hours", lambda n: [floats(n)])],
)
