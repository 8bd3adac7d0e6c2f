from typing import Any

import numpy as np

from jaxbook.chapters.random_keys._statistics import (
    ADVICE,
    ONE_USE,
    RULE,
    Draw,
    Experiment,
    law,
    require_draws,
)
from jaxbook.checking import Exercise, Technique, floats, logarithmic_size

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
    ],
    advice=ADVICE,
)
