from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Case, Exercise, Raised, hard

from ..shared import Box, Pair, TreeCase, plain_form, tree_values, walk


def _fill_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := TreeCase(saved={"b": None, "w": 5.0}, defaults={"b": 1.0, "w": 2.0}))
    yield TreeCase(
        saved=[{"b": 0.0, "w": np.array([0.0, 7.0])}, None],
        defaults=[{"b": 1.0, "w": np.array([2.0, 3.0])}, {"b": 4.0, "w": np.array([5.0])}],
    )
    kept, left, right = rng.choice(np.arange(1.0, 100), 3, replace=False).tolist()
    yield TreeCase(saved=Box((Pair(None, kept), None)), defaults=Box((Pair(left, right), None)))
    yield TreeCase(
        saved={"w": None, "w2": np.array([[1.0, 2.0]]), "wave": (None, 3.0)},
        defaults={"w": np.array([[4.0], [5.0]]), "w2": np.array([[6.0, 7.0]]), "wave": (8.0, 9.0)},
    )
    yield TreeCase(saved=0.0, defaults=1.0)
    yield TreeCase(saved=None, defaults=[1.0, (2.0,)])
    yield TreeCase(
        saved={"frozen": False, "layers": [], "steps": 2**24 + 1, "tokens": None},
        defaults={"frozen": True, "layers": [], "steps": 0, "tokens": 2**24 + 3},
        think="Here the leaves are booleans, and integers that float32 cannot hold. Each must stay as it is.",
    )
    for saved, default in [(np.nan, 2.0), (-0.125, np.nan), (-np.inf, np.inf)]:
        yield hard.vary(
            first,
            {"saved": {"b": None, "w": saved}, "defaults": {"b": default, "w": default}},
            "Only `None` marks a missing leaf. NaN and infinity are values like any other, in either tree.",
        )


def _fill(saved: Any, defaults: Any) -> Any:
    found = dict(walk(saved))

    def build(node: Any, keys: tuple[Any, ...]) -> Any:
        if isinstance(node, dict):
            return {key: build(child, (*keys, key)) for key, child in node.items()}
        if isinstance(node, list):
            return [build(child, (*keys, index)) for index, child in enumerate(node)]
        return found.get(keys, node)

    return build(plain_form(defaults), ())


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        You saved a model, and have since added to its design. `defaults` is any pytree. `saved` is like it,
        except that `None` may stand in place of a leaf, or of a whole container. Return a tree with the
        structure of `defaults`, with the saved leaves where there are any, and the default ones elsewhere. A
        saved NaN is a leaf like any other.
    """,
    hints=[
        "If `None` were a leaf, which of the two trees would be a prefix of the other?",
        "Put that tree first in `jax.tree.map`. At its `None`, you get all that the other has there.",
        "Map `lambda s, d: d if s is None else s`, with `is_leaf=lambda node: node is None`.",
    ],
    values=[
        tree_values(
            _fill_cases,
            _fill,
            lambda saved, defaults: defaults,
            "saved defaults",
            {"These are all the defaults. A saved leaf should win.": lambda saved, defaults: defaults},
            rtol=0,
            atol=0,
            think="Keep every leaf of `saved`, even a zero. For each `None`, take what `defaults` has there.",
        )
    ],
    advice={
        Raised.matching("pytree structure error"): "The first tree in `jax.tree.map` must be a prefix "
        "of the other. Which tree can stop early, and does JAX know that its `None` is a leaf?",
        Raised.matching(
            "truth value|boolean conversion"
        ): "Ask `is None`, which looks only at the structure. An `if` or "
        "an `or` on a leaf looks at its value, but a saved leaf is kept whatever its value, even 0.",
    },
)
