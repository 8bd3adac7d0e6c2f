from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values, hard

from ..shared import Box, Pair, TreeCase, norm, walk


def _arrays(tree: Any) -> list[np.ndarray]:
    return [np.asarray(leaf) for _, leaf in walk(tree)]


def _floats(tree: Any) -> list[np.ndarray]:
    return [leaf.astype(float) for leaf in _arrays(tree) if leaf.dtype.kind not in "biu"]


def _norm_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := TreeCase(tree={"b": np.array([12.0]), "w": np.array([3.0, -4.0])}))
    yield TreeCase(
        tree=[Box(rng.normal(size=(2, 1, 3)).round(1)), None, Pair(np.array(-2.0), np.zeros((0, 2)))]
    )
    others = {"mask": np.array([True, True]), "seed": np.array([9], np.uint8), "steps": np.array(7)}
    yield TreeCase(tree=others | {"w": np.array([0.3, 0.4])})
    # Small whole numbers, so that the answer is exact whichever precision it adds them in.
    halves = [jnp.array([3, 4], jnp.float16), jnp.array([12], jnp.bfloat16), jnp.array([84.0])]
    yield TreeCase(tree=Arg(halves, jax.tree.map(np.asarray, halves)))
    yield TreeCase(tree=np.array([[1.0, 2.0], [2.0, -4.0]]))
    yield from hard.zeros(first, "tree")
    yield from hard.scales(first, "tree", power=1, factors=[2.0**-34, 2.0**20])
    yield hard.vary(
        first,
        {"tree": {"b": np.array([12.0]), "w": np.array([3.0, np.nan])}},
        "Here one entry is NaN. The norm must be NaN too, or it would hide that training has blown up.",
    )


def _bare_norm_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield TreeCase(tree=(3.0, -2.5, 3.0, 7, True, [rng.uniform(1, 9, 1).round(2)]))
    trees: list[Any] = [{"steps": np.array(7)}, {"a": None, "b": []}]
    for tree in trees:
        yield TreeCase(tree=tree, think="This tree has no float leaf, so its norm is 0.")


_NORM_MISTAKES = [
    Mistake(lambda tree: norm(_floats(tree)) ** 2, "This is the sum of the squares. Take its root."),
    Mistake(
        lambda tree: sum(norm([leaf]) for leaf in _floats(tree)),
        "That is the sum of the leaves' norms. Add their squares, and take one root at the end.",
    ),
    Mistake(
        lambda tree: norm(_arrays(tree)), "That is the norm of every leaf. Only those that hold floats count."
    ),
    Mistake(
        lambda tree: norm([leaf for leaf in _arrays(tree) if leaf.dtype.kind not in "iu"]),
        "That norm includes the booleans. Do you ask whether a dtype is a float, or that it is no integer?",
    ),
    Mistake(
        lambda tree: norm([leaf for leaf in _arrays(tree) if leaf.dtype.kind not in "bi"]),
        "That norm includes the unsigned integers. There are many integer dtypes, so ask for a float.",
    ),
    Mistake(
        lambda tree: norm([leaf for leaf in _arrays(tree) if leaf.dtype.kind == "f"]),
        "That norm leaves out the bfloat16 leaf. NumPy does not know that it is a float, but "
        "`jnp.issubdtype` does.",
    ),
    Mistake(
        lambda tree: norm([leaf for leaf in _arrays(tree) if leaf.itemsize > 2 and leaf.dtype.kind == "f"]),
        "That norm leaves out the half-precision leaves. `jnp.issubdtype(dtype, jnp.floating)` covers every "
        "float.",
    ),
    Mistake(
        lambda tree: norm(_floats([leaf for _, leaf in walk(tree) if hasattr(leaf, "dtype")])),
        "That norm leaves out the Python floats. `jnp.result_type` gives the dtype of a number too.",
    ),
]
_NORM = "Square every entry of every float leaf, add them all up, and take one root."


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        One number for the size of a whole gradient shows when training is blowing up. Return the Euclidean
        norm over all the float leaves of any pytree: the root of the sum of the squares of all their entries.
        Floats of every precision count, and so do Python floats. Integer and boolean leaves do not. If there
        is no float leaf, return 0, and if an entry is NaN, return NaN. You may assume that each leaf's own
        dtype is enough for the arithmetic.
    """,
    hints=[
        "Does the structure matter to the result? What would you do with a plain list of arrays?",
        "Keep the leaves for which `jnp.issubdtype(jnp.result_type(leaf), jnp.floating)` is true.",
        "Add up `jnp.sum(leaf**2)` with Python's `sum`, which gives 0 for an empty list, and take the root.",
    ],
    values=[
        Values(_norm_cases, lambda tree: norm(_floats(tree)), think=_NORM, mistakes=_NORM_MISTAKES),
        # jit would turn the Python numbers into arrays.
        Values(
            _bare_norm_cases,
            lambda tree: norm(_floats(tree)),
            jit=False,
            think=_NORM,
            mistakes=_NORM_MISTAKES,
        ),
    ],
    advice={
        Raised.matching(
            "'(float|int|bool)' object has no attribute"
        ): "A Python number lacks an array's attributes. Outside "
        "`jit`, a leaf can be a Python number, and so is Python's `sum` of an empty list. `jnp.asarray` "
        "makes an array of one."
    },
)
