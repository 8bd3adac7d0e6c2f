from typing import Any, NamedTuple, cast

import jax
import numpy as np

from jaxbook.chapters.random_keys._statistics import (
    ADVICE,
    RULE,
    Draw,
    Experiment,
    law,
    require_draws,
    surprising,
)
from jaxbook.checking import (
    Difference,
    Exercise,
    Technique,
    WrongShape,
    blame_answer,
    describe,
    floats,
    listing,
    require,
)

from ..shared import REUSED, with_key

_SAME_FORM = "The result has the structure and shapes of `tree`."


class _Layer(NamedTuple):
    weights: Any
    bias: Any


def _require_structures(answer: Any) -> None:
    """Pytrees with None, with empty parts, and with containers that a list or a dict cannot stand in for."""
    for tree in ({"layer": _Layer(np.ones(2), None), "pair": (np.ones(1), np.ones(0)), "rest": []}, {}):
        shown = listing({"tree": describe(tree).replace("'layer': (", "'layer': Layer("), "rate": "0.25"})
        with blame_answer(
            "`tree_dropout`", shown, "None and empty containers are pytrees too, with no leaves."
        ):
            result = jax.eval_shape(lambda *args: with_key(answer, *args), tree, floats())
        given, wanted = (cast(Any, jax.tree.structure(each)) for each in (result, tree))
        require(
            given == wanted, f"`tree_dropout` returned {given}, expected {wanted}.", shown, advice=_SAME_FORM
        )


def _require_nothing_dropped(trial: Experiment, tree: Any) -> None:
    sample = trial.run(tree=tree, rate=0.0)
    leaves = zip(jax.tree.leaves(sample.results), jax.tree.leaves(tree), strict=True)
    same = np.all([np.isclose(a, b, rtol=1e-4, atol=0).reshape(len(a), -1).all(1) for a, b in leaves], axis=0)
    # A float32 uniform is exactly 0 once in 2²³ draws, and `uniform > rate` then drops its entry.
    if surprising((~same).sum(), len(same), 2.0**-18):
        sample.require_all(
            same, "changed an entry, although `rate` is 0.", "With a chance of 0, all survive."
        )


def _judge_dropout(answer: Any, rng: np.random.Generator) -> None:
    trial = Experiment("tree_dropout", lambda key, tree, rate: answer(key, tree, rate), rng)
    tree = {
        "a": np.array([3.0, -6.0]),
        "b": [np.array([3.0, -6.0]), np.array(1.5)],
        "c": {"a": np.array([[9.0, 1.0, 2.0], [4.0, -3.0, 6.0]])},
    }
    for each in (tree, [np.ones(3), (np.ones((1, 2)),)], np.ones(3)):
        trial.require_shapes(each, tree=each, rate=0.25)
    _require_structures(answer)
    for factor, rate in [(1, 0.25), (2.0**-30, 0.6), (2.0**20, 1 - 2.0**-10)]:
        _require_dropout(trial, jax.tree.map(lambda leaf, by=factor: np.asarray(by * leaf), tree), rate)
    _require_nothing_dropped(trial, tree)


def _require_dropout(trial: Experiment, tree: Any, rate: float) -> None:
    entries = [
        (jax.tree_util.keystr(path), index, leaf[index])
        for path, leaf in jax.tree.leaves_with_path(tree)
        for index in np.ndindex(leaf.shape)
    ]

    def related(i: int, j: int) -> str:
        if entries[i][0] == entries[j][0]:
            return "Each entry needs a draw of its own. Does the sampler get the leaf's shape?"
        return f"{REUSED} Which key does each of these two leaves get?"

    sample = trial.run(tree=tree, rate=rate)
    columns = np.hstack([leaf.reshape(len(leaf), -1) for leaf in jax.tree.leaves(sample.results)]).T
    swapped = (
        law("bernoulli", 1 - rate),
        "This entry is kept with chance `rate`, which should be the chance of dropping it. Is your mask "
        "the wrong way round?",
    )
    draws = []
    for (path, index, value), column in zip(entries, columns, strict=True):
        name = f"`result{path}{list(index) or ''}`"
        allowed = (column == 0) | np.isclose(column, value / (1 - rate), rtol=1e-4, atol=0)
        sample.require_all(
            allowed,
            f"returned {column[allowed.argmin()]:g} as {name}, expected 0 or {value / (1 - rate):g}.",
            "Each entry becomes 0, or else is divided by 1 − `rate`, so that its mean stays the same.",
        )
        draws.append(Draw(name, column == 0, law("bernoulli", rate), [swapped], labels=("kept", "dropped")))
    require_draws(sample, draws, "Each entry becomes 0 with chance `rate`.", related)


def _has_another_form(failure: Difference) -> bool:
    return isinstance(failure, WrongShape) or isinstance(failure.expected, dict | list | tuple)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        *Dropout* cancels parts of a neural network at random, as a railway cancels trains. `tree` is any
        pytree of float arrays. Set each entry of each leaf to 0, independently, with chance `rate`, where
        0 ≤ `rate` < 1, and `rate` is traced. Divide the others by 1 − `rate`. Return a pytree with the same
        structure and shapes.
    """,
    hints=[
        "Write it for one array. What happens if two leaves of one shape get the same key?",
        "`jax.random.bernoulli(key, p, shape)` is True with chance p. Each leaf needs its own key.",
        "Flatten the tree, split the key into `len(leaves)`, treat each leaf with its key, and unflatten.",
    ],
    techniques=[Technique(RULE, _judge_dropout)],
    advice={
        **ADVICE,
        Difference.where(_has_another_form): _SAME_FORM,
    },
)
