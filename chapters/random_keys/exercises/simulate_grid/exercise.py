from typing import Any

import jax
import numpy as np

from jaxbook.chapters.random_keys._statistics import (
    ADVICE,
    RULE,
    Draw,
    Experiment,
    law,
    repeats,
    require_draws,
)
from jaxbook.checking import Exercise, Technique, WrongShape, floats, no_loop, require

from ..shared import REUSED


def _overrun(key: jax.Array, mean: Any, slack: Any) -> Any:
    return mean * jax.random.exponential(key) - slack


def _margin(key: jax.Array, mean: Any, slack: Any) -> Any:
    return slack - mean * jax.random.uniform(key)


_SHOWN = {
    _overrun: "lambda key, mean, slack: mean * jax.random.exponential(key) - slack",
    _margin: "lambda key, mean, slack: slack - mean * jax.random.uniform(key)",
}


def _experiment(answer: Any, simulate: Any, rng: np.random.Generator) -> Experiment:
    return Experiment(
        "simulate_grid",
        lambda key, means, slacks: answer(simulate, key, means, slacks),
        rng,
        simulate=_SHOWN[simulate],
    )


def _judge_grid(answer: Any, rng: np.random.Generator) -> None:
    trial = _experiment(answer, _overrun, rng)
    for a, b in [(2, 3), (3, 2), (1, 1)]:
        trial.require_shapes(np.zeros((a, b)), means=np.ones(a), slacks=np.ones(b))
    for means, slacks in [
        ([2.0, 5.0], [10.0, 20.0, 40.0]),
        ([3.0, 3.0], [15.0, 15.0, 15.0]),
        ([4000.0, 0.25], [0.5, -10.25, 0.0]),
    ]:
        inputs = {"means": np.array(means), "slacks": np.array(slacks)}
        sample = trial.run(**inputs)
        cells = list(np.ndindex(len(means), len(slacks)))
        require_draws(
            sample,
            [
                Draw(f"entry [{i}, {j}]", sample.results[:, i, j], law("expon", -slacks[j], means[i]))
                for i, j in cells
            ],
            "Entry [i, j] is `simulate(a_key_of_its_own, means[i], slacks[j])`.",
            lambda i, j: (
                f"{REUSED} Which key does each of these two cells get? A table of a × b cells "
                "needs a × b different keys."
            ),
        )


def _judge_long_tables(answer: Any, rng: np.random.Generator) -> None:
    """A cell number such as `1000 * i + j`, or one made with the wrong length, repeats in one of these."""
    trial = _experiment(answer, _margin, rng)
    for a, b in [(2, 10_100), (10_100, 2)]:
        entries = trial.explore(means=np.ones((1, a)), slacks=np.zeros((1, b))).reshape(a * b, 2)
        stray = entries[~((entries >= -1) & (entries <= 0))]
        if stray.size:
            require(
                False,
                f"With `simulate = {_SHOWN[_margin]}`, means of 1 and slacks of 0, `simulate_grid` returned "
                f"an entry of {stray[0]:.4g}, expected from −1 to 0.",
                advice="Does every entry come from the `simulate` that was passed in this call?",
            )
        if len(ties := repeats(entries)) >= 10:  # Even one has a chance below one in 100,000.
            first, second = (list(divmod(int(at), b)) for at in ties[0])
            require(
                False,
                f"For {a:,} equal means and {b:,} equal slacks, entry {first} and entry {second} of "
                f"`simulate_grid` are equal for both keys that were tried. In all, {len(ties):,} entries "
                "repeat another.",
                advice=f"{REUSED} If you number the cells, does each get a number of its own, whatever the "
                "shape of the table?",
            )
        # A float32 uniform has 2²³ values, so about 24 entries repeat by chance, and never 120.
        count = len(repeats(entries[:, :1]))
        require(
            count < 120,
            f"For {a:,} equal means and {b:,} equal slacks, {count:,} entries of `simulate_grid` repeat "
            "another. Independent ones would do so about 24 times.",
            advice=f"{REUSED} Do you draw a seed for each cell? Two cells can then draw the same one.",
        )


def _grid(answer: Any, means: Any, slacks: Any) -> Any:
    return answer(_overrun, jax.random.key(0), means, slacks)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        `simulate(key, mean, slack)` takes one key and two numbers, and returns one random number.
        Run it once for every pairing of `means`, of shape (a,), with `slacks`, of shape (b,). Return
        the (a, b) table. All its entries must be independent, even where two settings are equal.
    """,
    hints=[
        "How many keys does the table need? Which of your two `vmap`s must map over them?",
        "`jax.random.split(key, (a, b))` makes a table of keys. Both `vmap`s map it, one axis each.",
        "A row is `jax.vmap(simulate, in_axes=(0, None, 0))`. Map that with `in_axes=(0, 0, None)`.",
    ],
    techniques=[
        Technique(RULE, _judge_grid),
        no_loop("means", lambda a: [floats(a), floats(3)], call=_grid),
        no_loop("slacks", lambda b: [floats(3), floats(b)], call=_grid),
        Technique("It is also tried on tables with thousands of rows or columns.", _judge_long_tables),
    ],
    advice={**ADVICE, WrongShape: "The result has a row for each mean and a column for each slack."},
)
