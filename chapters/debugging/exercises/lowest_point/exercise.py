from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, constant_size, floats


def _lowest_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(levels=np.array([2.5, 0.5, 1.5, 2.0]))
    yield Case(levels=np.array([1.0, 0.25, 2.0, 0.25]))
    yield Case(levels=np.array([0.75]))
    yield Case(levels=rng.uniform(0, 3, 30))


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Return the lowest of `levels`, of shape (n,) with n ≥ 1, and then the first hour at which it occurs.
        The starter's traceback ends at a line that is right. Repair the line that is wrong. Making the error
        go away is not enough.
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
            think="Follow the carry by hand for two steps. Does it start from the first level, and does each "
            "number come back in the place it left? The result is the level, and then the hour.",
            mistakes=[
                Mistake(
                    lambda levels: (levels.min(), len(levels) - 1 - levels[::-1].argmin()),
                    "That is the last hour with the lowest level. Keep the first: a tie is not lower.",
                )
            ],
        )
    ],
    advice={
        Raised.matching(
            "carry"
        ): "`scan` compares the carry's types after `visit` has returned, so the traceback ends at "
        "`scan`. Compare what `visit` unpacks with what it returns."
    },
    techniques=[constant_size("hours", lambda n: [floats(n)])],
)
