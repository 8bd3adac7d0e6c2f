from collections.abc import Callable, Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Raised, hard

from ..shared import Box, Pair, TreeCase, tree_values


def _member_cases(rng: np.random.Generator) -> Iterator[Case]:
    def draw(*shape: int) -> np.ndarray:
        return rng.integers(-10, 10, shape) + 0.5

    batch = {"b": np.array([1.0, 2.0, 3.0]), "w": np.array([4.0, 5.0, 6.0])}
    yield (first := TreeCase(batch=batch, axes={"b": 0, "w": None}, index=2))
    yield TreeCase(batch=(draw(3, 3), draw(3, 2, 3), draw(3, 1)), axes=(1, -1, -2), index=1)
    yield TreeCase(
        batch={"hidden": [draw(2), Pair(draw(), None)], "output": Box([draw(1, 2), draw(2, 2)])},
        axes={"hidden": None, "output": 1},
        index=0,
    )
    yield TreeCase(batch=[draw(1), {"b": None, "w": draw(1, 2)}], axes=0, index=0)
    yield TreeCase(
        batch=Box([[draw(2, 1), draw(1, 2, 3)], draw(2), draw(1, 3, 2)]), axes=Box([-2, None, 2]), index=1
    )
    yield hard.vary(
        first,
        {"batch": {"b": np.array([np.nan, np.inf, -1e-30]), "w": np.array([np.nan, -np.inf, 1e30])}},
        "Here the other examples and the shared leaf hold NaN and infinity. Entries are only selected, so "
        "each must stay as it is, and must not affect any other.",
    )
    yield hard.vary(
        first,
        {"batch": {"b": 2**24 + np.array([3, 5, 1]), "w": 2**24 + np.array([7, 9, 11])}},
        "Here the leaves hold integers that float32 cannot hold. Each must stay as it is.",
    )


def _member(pick: Callable[[np.ndarray, Any, int], Any]) -> Callable[..., Any]:
    def take(batch: Any, axes: Any, index: int) -> Any:
        if isinstance(axes, dict):
            return {key: take(batch[key], axes[key], index) for key in axes}
        if isinstance(axes, Box):
            return Box(take(batch.contents, axes.contents, index))
        if isinstance(axes, tuple | list):
            return [take(part, axis, index) for part, axis in zip(batch, axes, strict=True)]
        return jax.tree.map(lambda leaf: pick(leaf, axes, index), batch)

    return take


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Return the tree that `f` would see as example number `index` in `jax.vmap(f, in_axes=(axes,))(batch)`.
        `batch` is any pytree of arrays, which may hold NaN or infinity. `axes` is any prefix of it that
        `vmap` would accept: each entry is an axis, perhaps negative, or `None` for a part that is shared. At
        least one leaf is mapped, and `index` is from 0 to the number of examples less 1. Under `jit`, `index`
        is traced. `axes` may be a dict, which `static_argnames` refuses, so it is kept static by closing over
        it: `jax.jit(lambda batch, index: take_member(batch, axes, index))`.
    """,
    hints=[
        "What happens to one leaf, for an axis and for `None`? And which tree must go first in a map?",
        "Map over `axes`, with `None` as a leaf, and `batch`. Each entry meets a whole part of the batch.",
        "For `None`, return that part. Otherwise map `jnp.take(leaf, index, axis)` over its leaves.",
    ],
    values=[
        tree_values(
            _member_cases,
            _member(lambda leaf, axis, i: leaf if axis is None else np.take(leaf, i, axis)),
            lambda batch, axes, index: batch,
            "batch axes index",
            {
                "That indexes a shared leaf too. Under `None`, every example gets the whole of it.": _member(
                    lambda leaf, axis, i: np.take(leaf, i, axis or 0)
                ),
                "That is axis 0 of every leaf, even a shared leaf. What does `axes` say of each?": _member(
                    lambda leaf, axis, i: leaf[i]
                ),
                "That always indexes axis 0. Each entry of `axes` says which axis to index.": _member(
                    lambda leaf, axis, i: leaf if axis is None else leaf[i]
                ),
                "That treats axis 0 as shared. Do you test `if axis`? To Python, 0 is false.": _member(
                    lambda leaf, axis, i: np.take(leaf, i, axis) if axis else leaf
                ),
                "The other axes have changed their order. Did you swap an axis with the first one?": _member(
                    lambda leaf, axis, i: leaf if axis is None else np.swapaxes(leaf, axis, 0)[i]
                ),
            },
            static=["axes"],
            rtol=0,
            atol=0,
            think="An entry of `axes` applies to every leaf below it. Under an axis, a leaf loses that axis. "
            "Under `None`, it stays whole.",
        )
    ],
    advice={
        Raised.matching("pytree structure error"): "The first tree in `jax.tree.map` must be a prefix "
        "of the other. That is `axes`, once JAX knows that its `None` is a leaf.",
        Raised.matching(
            r"requires ndarray or scalar arguments, got <class '[\w.]*(Box|list|dict|tuple)'"
            "|'(Box|list|dict|tuple)' object has no attribute '(ndim|shape|take)'"
        ): "A container was used as if it were an array. One entry of `axes` can cover a whole container, "
        "which then arrives unopened. Do you map over its leaves too?",
    },
)
