from typing import Any

import jax
import numpy as np

from jaxbook.chapters.random_keys._statistics import ADVICE, RULE, Draw, Experiment, law, require_draws
from jaxbook.checking import Difference, Exercise, Technique, WrongShape

from ..shared import REUSED


def _judge_dropout(answer: Any, rng: np.random.Generator) -> None:
    trial = Experiment("tree_dropout", lambda key, tree, rate: answer(key, tree, rate), rng)
    tree = {
        "a": np.array([3.0, -6.0]),
        "b": [np.array([3.0, -6.0]), np.array(1.5)],
        "c": {"a": np.array([[9.0, 1.0, 2.0], [4.0, -3.0, 6.0]])},
    }
    for each in (tree, [np.ones(3), (np.ones((1, 2)),)], np.ones(3)):
        trial.require_shapes(each, tree=each, rate=0.25)
    entries = [
        (jax.tree_util.keystr(path), index, leaf[index])
        for path, leaf in jax.tree.leaves_with_path(tree)
        for index in np.ndindex(leaf.shape)
    ]

    def related(i: int, j: int) -> str:
        if entries[i][0] == entries[j][0]:
            return "Each entry needs a draw of its own. Give the sampler the leaf's shape."
        return f"{REUSED} Which key does each of these two leaves get?"

    for rate in (0.25, 0.6):
        sample = trial.run(tree=tree, rate=rate)
        columns = np.hstack([leaf.reshape(len(leaf), -1) for leaf in jax.tree.leaves(sample.results)]).T
        swapped = (
            law("bernoulli", 1 - rate),
            "You keep an entry with chance `rate`. That is the chance of dropping it.",
        )
        draws = []
        for (path, index, value), column in zip(entries, columns, strict=True):
            name = f"`result{path}{list(index) or ''}`"
            allowed = (column == 0) | np.isclose(column, value / (1 - rate), rtol=1e-4)
            sample.require_all(
                allowed,
                f"returned {column[allowed.argmin()]:g} as {name}, expected 0 or {value / (1 - rate):g}.",
                "An entry that survives is divided by 1 − `rate`, so that its mean stays the same.",
            )
            draws.append(
                Draw(name, column == 0, law("bernoulli", rate), [swapped], labels=("kept", "dropped"))
            )
        require_draws(sample, draws, "Each entry becomes 0 with chance `rate`.", related)


def _has_another_form(failure: Difference) -> bool:
    return isinstance(failure, WrongShape) or isinstance(failure.expected, dict | list | tuple)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        *Dropout* cancels parts of a neural network at random, as a railway cancels trains. `tree` is any
        pytree of float arrays. Set each entry of each leaf to 0, independently, with chance `rate`, where
        0 ≤ `rate` < 1. Divide the others by 1 − `rate`. Return a pytree with the same structure and shapes.
    """,
    hints=[
        "Write it for one array. What happens if two leaves of one shape get the same key?",
        "`jax.random.bernoulli(key, p, shape)` is True with chance p. Each leaf needs its own key.",
        "Flatten the tree, split the key into `len(leaves)`, treat each leaf with its key, and unflatten.",
    ],
    techniques=[
        Technique(f"`rate` is traced. The entries that survive are within 0.01%. {RULE}", _judge_dropout)
    ],
    advice={
        **ADVICE,
        Difference.where(_has_another_form): "The result has the structure and shapes of `tree`.",
    },
)
