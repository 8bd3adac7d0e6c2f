from typing import Any

import jax
import numpy as np

from jaxbook.chapters.random_keys._statistics import ADVICE, RULE, Draw, Experiment, law, require_draws
from jaxbook.checking import Exercise, Technique, WrongShape, floats, no_loop

from ..shared import REUSED


def _overrun(key: jax.Array, mean: Any, slack: Any) -> Any:
    return mean * jax.random.exponential(key) - slack


def _judge_grid(answer: Any, rng: np.random.Generator) -> None:
    shown = "lambda key, mean, slack: mean * jax.random.exponential(key) - slack"
    trial = Experiment(
        "simulate_grid", lambda key, means, slacks: answer(_overrun, key, means, slacks), rng, simulate=shown
    )
    # A wide table and a tall one: a cell number made with the wrong side's length repeats in one of them.
    for means, slacks in [([2.0, 5.0], [10.0, 20.0, 40.0]), ([3.0, 3.0, 8.0], [15.0, 15.0])]:
        inputs = {"means": np.array(means), "slacks": np.array(slacks)}
        trial.require_shapes(np.zeros((len(means), len(slacks))), **inputs)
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
    ],
    advice={**ADVICE, WrongShape: "The result has a row for each mean and a column for each slack."},
)
