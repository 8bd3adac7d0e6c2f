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
from jaxbook.checking import Exercise, Technique

from ..shared import REUSED


def _judge_commute(answer: Any, rng: np.random.Generator) -> None:
    trial = Experiment("draw_commute", lambda key: answer(key), rng)
    trial.require_shapes((0.0, 0.0, 0.0, 0.0))
    sample = trial.run()
    names = ("`walk`", "`wait`", "`ride`", "`seated`")
    laws = (law("norm", 12, 2), law("uniform", 0, 10), law("expon", 20, 5), law("bernoulli", 0.3))
    require_draws(
        sample,
        [Draw(*parts, labels=("False", "True")) for parts in zip(names, sample.results, laws, strict=True)],
        "Keep the starter's four distributions and their order. Only its keys are wrong.",
        lambda i, j: (
            f"{REUSED} Follow the keys of {names[i]} and {names[j]} back to `key`. Two names, or "
            "two ways of deriving a key, can lead to the same one."
        ),
    )
    trial.require_one_use()


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        This simulates one trip to work, as four numbers: the `walk`, the `wait`, the `ride`, and whether
        you are `seated`. Each has the right distribution, but the four should be independent, and are
        not. There are two faults, and JAX's checker finds only one of them. Repair both.
    """,
    hints=[
        "Draw the tree of keys. Does each sampler have a key to itself?",
        "One key feeds two distributions. And which child of `split(key)` equals `fold_in(key, 1)`?",
        "Make all four keys in one line at the top, with `jax.random.split(key, 4)`.",
    ],
    techniques=[Technique(f"{RULE} {ONE_USE}", _judge_commute)],
    advice=ADVICE,
)
