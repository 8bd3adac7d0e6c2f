from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Case, Exercise

from ..shared import TreeCase, tree_values


def _shape_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield TreeCase(shapes={"b": (3,), "w": (2, 3)})
    yield TreeCase(shapes={"hidden": [{"w": (1, 2)}, {"w": (2, 1)}], "scale": ()})
    a, b, c = rng.integers(2, 7, 3).tolist()
    yield TreeCase(shapes=[(a,), [(1, b, c), {}]])
    yield TreeCase(shapes=(2, 1))
    yield TreeCase(shapes={"heads": [], "layers": [[(3,), (3,)]], "unused": (0, 3)})
    yield TreeCase(shapes=())
    yield TreeCase(shapes={"layers": {0: (3,), 1: (2, 3)}})
    yield TreeCase(shapes={})


def _zeros(shapes: Any) -> Any:
    if isinstance(shapes, dict):
        return {key: _zeros(child) for key, child in shapes.items()}
    return [_zeros(child) for child in shapes] if isinstance(shapes, list) else np.zeros(shapes)


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        `shapes` describes a model. It is a shape, or dicts and lists of shapes nested to any depth. Every
        tuple in it is a shape, even `()`, and holds Python ints. Return the same containers, with an array of
        zeros in place of each shape. The starter runs, but makes the wrong arrays: see what it returns, and
        repair it.
    """,
    hints=[
        'What are the leaves of `{"w": (2, 3)}`? So what is `jnp.zeros` called with?',
        "JAX opens a tuple unless you tell it not to, and `is_leaf` is the way to tell it.",
        "Pass `is_leaf=lambda node: isinstance(node, tuple)` to `jax.tree.map`.",
    ],
    values=[
        tree_values(
            _shape_cases,
            _zeros,
            _zeros,
            "shapes",
            jit=False,
            rtol=0,
            atol=0,
            think="Each tuple becomes one array of zeros, and `()` a scalar. The dicts and lists stay.",
        )
    ],
)
