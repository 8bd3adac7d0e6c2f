from typing import Any

import numpy as np

from jaxbook.chapters.random_keys._statistics import (
    ADVICE,
    ONE_USE,
    RULE,
    Draw,
    Experiment,
    law,
    repeats,
    require_draws,
    surprising,
)
from jaxbook.checking import Exercise, Technique, floats, logarithmic_size, require

from ..shared import with_key


def _judge_path(answer: Any, rng: np.random.Generator) -> None:
    trial = Experiment("lateness_path", lambda key, shares: answer(key, shares), rng)
    shares = np.array([0.5, 1.0, 0.25, 0.0, 0.5, 0.75, 0.125, 0.875])
    for some in (shares, shares[:1]):
        trial.require_shapes(some, shares=some)
    for some in (shares, np.zeros_like(shares), np.ones_like(shares)):
        _require_fresh_steps(trial, some)
    trial.require_one_use(shares=shares[:5])


def _require_fresh_steps(trial: Experiment, shares: np.ndarray) -> None:
    sample = trial.run(shares=shares)
    with np.errstate(invalid="ignore"):
        steps = sample.results - shares * np.pad(sample.results[:, :-1], [(0, 0), (1, 0)])
    require_draws(
        sample,
        [Draw(f"z[{t}]", steps[:, t], law("norm")) for t in range(len(shares))],
        "The check recovers z[t] as `late[t] - shares[t] * late[t - 1]`, starting from a lateness of 0. "
        "It should be a standard normal draw.",
        lambda i, j: (
            "Each step must add a fresh draw to its share of the lateness before. Which key does "
            "each of these two steps draw from? A key that is the same in both gives the same number."
        ),
    )


def _judge_long_path(answer: Any, rng: np.random.Generator) -> None:
    """The steps of one path are independent, so two long paths are a large enough sample."""
    trial = Experiment("lateness_path", lambda key, shares: answer(key, shares), rng)
    stops, shares = 2000, (0.0, 0.75, 1.0)
    paths = trial.explore(shares=np.outer(shares, np.ones(stops)))
    for share, late in zip(shares, paths, strict=True):
        subject = f"For {stops:,} stops with a share of {share:g} each, `lateness_path`"
        advice = (
            "It is right for a few stops. However long the route, each stop adds a fresh standard normal "
            "draw z[t] to its share of the lateness before. Does your answer have a limit on the length, or "
            "divide by a long product of shares?"
        )
        # A right answer may meet the log of a uniform 0, but hardly with both keys.
        require(np.isfinite(late).all(axis=0).any(), f"{subject} returned NaN or infinity.", advice=advice)
        late = late[:, np.isfinite(late).all(axis=0)]
        steps = late - share * np.pad(late[:-1], [(1, 0), (0, 0)])
        for size in (0.5, 2, 6):
            count, chance = int((abs(steps) > size).sum()), 2 * law("norm").sf(size)
            require(
                not surprising(count, steps.size, chance),
                f"{subject} took {count:,} of {steps.size:,} steps with |z[t]| above {size}, expected about "
                f"{chance * steps.size:,.0f}.",
                advice=advice,
            )
        if not share and len(pairs := repeats(steps)) >= 20:
            require(
                False,
                f"{subject} drew the same at stops {pairs[0, 0]} and {pairs[0, 1]}. In all, {len(pairs):,} "
                "draws repeat another.",
                advice=advice,
            )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        A bus starts on time. At stop t it keeps a share of its lateness and gains or loses some
        more: late[t] = shares[t] · late[t − 1] + z[t], where the z[t] are independent standard normal
        draws. Return `late`, with the shape of `shares`, (n,). Each share is from 0 to 1. The starter
        splits its key, runs without an error, and is wrong. Repair it.
    """,
    hints=[
        "Which key does the second step receive? How does it differ from the first step's?",
        "`split` is a pure function too. From the same key, it makes the same children.",
        "Carry `new_key` forward. Or split into `len(shares)` keys first, and scan over those too.",
    ],
    techniques=[
        Technique(f"{RULE} {ONE_USE}", _judge_path),
        logarithmic_size("stops", lambda n: [floats(n)], call=with_key, think="Let `scan` do the looping."),
        Technique("It is also tried on a route with 2,000 stops.", _judge_long_path),
    ],
    advice=ADVICE,
)
