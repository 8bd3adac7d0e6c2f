from collections.abc import Iterator
from functools import partial

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, constant_size, floats, hard


def _cascade(
    start: np.ndarray,
    rains: np.ndarray,
    brims: np.ndarray,
    limit: float,
    ring: bool = False,
    gush: bool = False,
    rain_first: bool = False,
) -> np.ndarray:
    levels, history = start, []
    for rain in rains:
        after = levels + rain
        for pond in range(len(levels)):
            excess = max(levels[pond] + rain_first * rain[pond] - brims[pond], 0)
            after[pond] -= min(excess, limit)
            if ring or pond + 1 < len(levels):
                after[(pond + 1) % len(levels)] += excess if gush else min(excess, limit)
        levels = after
        history.append(levels)
    return np.array(history)


def _cascade_cases(rng: np.random.Generator) -> Iterator[Case]:
    brims, dry = np.array([2.0, 3.0, 4.0]), np.zeros((2, 3))
    for start in ([2.5, 1.0, 1.0], [1.0, 1.0, 4.5], [5.0, 1.0, 1.0]):
        yield Case(start=np.array(start), rains=dry, brims=brims, limit=1.0)
    yield Case(start=np.array([3.5]), rains=np.ones((1, 1)), brims=np.array([2.5]), limit=0.75)
    yield Case(
        start=rng.uniform(0, 2, 4), rains=rng.uniform(0, 1, (257, 4)), brims=rng.uniform(1, 3, 4), limit=0.5
    )
    storm = Case(start=np.array([5.5, 3.25, 4.5]), rains=rng.uniform(0, 1, (2, 3)), brims=brims, limit=1.5)
    yield hard.vary(storm, {"limit": 0.0}, "Here `limit` is 0, so no pond passes anything on.")
    yield hard.vary(storm, {"limit": 1e9}, "Here `limit` is huge, so each pond passes on all its excess.")
    yield from hard.zeros(storm, "start")
    yield from hard.zeros(storm, "brims")
    yield hard.vary(
        storm,
        {
            "start": np.array([-0.5, -3.0, 0.25]),
            "rains": -storm.args["rains"],
            "brims": np.array([-1.0, -2.0, 0.0]),
        },
        "Here most of the numbers are negative: the heights are measured from a mark, and the ponds dry out.",
    )
    yield from hard.scales(storm, "start", "rains", "brims", "limit", power=1)


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        n equal ponds lie down a hillside, with the levels `start` and the heights `brims`, both (n,). In each
        hour, every pond passes on what was above its brim when the hour began, but at most `limit`. That goes
        to the next pond, or from the last to the river. Each also gains its entry in that hour's row of
        `rains`, (hours, n). Return the levels after each hour, (hours, n). Assume `limit` ≥ 0. The starter is
        right in light rain, and `diagnose` finds nothing in a storm. Find both bugs.
    """,
    hints=[
        "With no rain, what can happen to the total of the levels? Try one overfull pond at a time.",
        "Write the rules as two Python loops, and give both runs to `first_difference`. Which pond parts "
        "first, and what was its neighbour doing?",
        "A pond must receive what the one above really passed on. And `roll` brings the last entry round "
        "to the front: set that to 0.",
    ],
    values=[
        Values(
            _cascade_cases,
            _cascade,
            think="Work out the first wrong entry by hand, from the levels when that hour began.",
            mistakes=[
                Mistake(
                    partial(_cascade, ring=True),
                    "Water runs uphill: the first pond gains what the last one loses.",
                ),
                Mistake(
                    partial(_cascade, gush=True),
                    "Water appears from nowhere: a pond gains more than the one above it loses.",
                ),
                Mistake(
                    partial(_cascade, ring=True, gush=True),
                    "Two things go wrong. The first pond gains what the last one loses, and a pond can gain "
                    "more than the one above it loses.",
                ),
                Mistake(
                    partial(_cascade, rain_first=True),
                    "In these levels, an hour's rain is passed on in that same hour. A pond passes on only "
                    "what was above its brim when the hour began.",
                ),
            ],
        )
    ],
    techniques=[constant_size("hours", lambda n: [floats(3), floats(n, 3), floats(3), floats()])],
)
