from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import jax
import numpy as np
from jax.tree_util import DictKey, keystr

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, hard

from ..shared import Box, TreeCase, norm, walk


class Layer(NamedTuple):
    """A named tuple whose fields could be taken for a dict's keys."""

    w: Any
    b: Any


def _penalty_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := TreeCase(params={"b": np.array([10.0]), "w": np.array([1.0, -2.0])}))
    yield TreeCase(
        params={
            "hidden": [
                {"b": np.ones((1, 2)), "w": rng.normal(size=(2, 1, 3)).round(1)},
                {"w": np.array(3.0)},
            ],
            "norm": {"w": None},
            "scale": np.array(7.0),
            "w": np.array([0.5]),
            "wave": {"raw": np.array([4.0]), "w2": np.array([5.0]), "b": np.array([6.0])},
        }
    )
    yield TreeCase(
        params={
            "a": Layer(np.array(2.0), Box({"w": np.array([3.0])})),
            "w": [np.array(4.0), {"b": np.array(5.0), "w": np.array(6.0)}],
        },
    )
    lookalikes = dict.fromkeys(["W", "hidden.w", "hidden/w"], np.array(2.0))
    for params in ({1: np.array(2.0)}, np.array([2.0]), lookalikes):
        yield TreeCase(params=params, think='No leaf here is under a key "w", so the sum is 0.')
    for bias in (np.nan, np.inf, 1e6):
        yield hard.vary(
            first,
            {"params": {"b": np.array([bias]), "w": np.array([1.0, -2.0])}},
            f"Here the bias is {bias:,.0f}. It must play no part, whatever it holds.",
        )
    yield hard.vary(
        first,
        {"params": {"b": np.array([10.0]), "w": np.array([1.0, np.nan])}},
        "Here a weight is NaN. Every weight counts, so the sum is NaN too.",
    )
    yield from hard.scales(first, "params", power=2, factors=[2.0**-34, 2.0**20])


def _penalty(params: Any) -> float:
    return norm([leaf for keys, leaf in walk(params) if keys[-1:] == ("w",)]) ** 2


def _by_path(counts: Callable[[tuple[Any, ...]], Any], message: str) -> Mistake:
    """The mistake of choosing leaves by this test of their paths, as JAX gives them."""

    def penalty(params: Any) -> float:
        return norm([leaf for path, leaf in jax.tree.leaves_with_path(params) if counts(path)]) ** 2

    return Mistake(penalty, message)


def _last(path: tuple[Any, ...]) -> str:
    return keystr(path[-1:], simple=True)


_W = DictKey("w")
_AT_THE_TOP = 'That counts only what is under the "w" at the top. It is the last key of a path that matters.'
_NOT_BIASES = 'That leaves out only the biases. A tree can hold other things too, so ask for the key "w".'
_PART_OF_A_KEY = 'That includes keys that only contain a w. The whole of the last key must be "w".'


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Adding the squares of the weights to the loss makes a network prefer smooth curves. The biases are
        left out. `params` is any pytree of float arrays. Return the sum of the squares of all entries of the
        leaves that are stored *directly* under the dict key `"w"`, at any depth, or 0 if there are none. So
        `{"w": [array]}` has none. The other leaves may hold NaN or infinity.
    """,
    hints=[
        "Which key of a leaf's path says what the leaf is directly stored under? Has every path got one?",
        'Not every key has `.key`, but you can compare any key with `jax.tree_util.DictKey("w")`.',
        "Loop over `jax.tree.leaves_with_path(params)`, and test `path[-1]` if the path is not empty.",
    ],
    values=[
        Values(
            _penalty_cases,
            _penalty,
            think='A leaf counts if the last key of its path is the dict key "w". Add up its squares.',
            mistakes=[
                _by_path(lambda path: True, 'That is the sum over every leaf. Only those under "w" count.'),
                _by_path(
                    lambda path: False,
                    "The result is 0, as if no leaf counted. Do you look at the last key of each path? And "
                    "what do you compare it with? A `DictKey` is never equal to a string.",
                ),
                _by_path(lambda path: path == (_W,), _AT_THE_TOP),
                _by_path(lambda path: path[:1] == (_W,), _AT_THE_TOP),
                _by_path(
                    lambda path: _W in path,
                    'That includes leaves with a "w" anywhere in their path. It must be the last key.',
                ),
                _by_path(lambda path: _last(path) != "b", _NOT_BIASES),
                _by_path(lambda path: path and _last(path) != "b", _NOT_BIASES),
                _by_path(
                    lambda path: _last(path) == "w",
                    "That includes a named tuple's field `.w`. Its key is a `GetAttrKey`, not a `DictKey`.",
                ),
                _by_path(lambda path: "w" in keystr(path), _PART_OF_A_KEY),
                _by_path(lambda path: "w" in _last(path), _PART_OF_A_KEY),
                _by_path(lambda path: _last(path).endswith("w"), _PART_OF_A_KEY),
                _by_path(lambda path: _last(path).startswith("w"), _PART_OF_A_KEY),
            ],
        )
    ],
    advice={
        Raised.matching("Key' object has no attribute 'key'"): "A `DictKey` has `.key`, but the keys of "
        "lists and of named tuples do not. You can compare any key with "
        '`jax.tree_util.DictKey("w")`.',
        Raised.matching("tuple index out of range"): "Is a path shorter than you expect? It has one key for "
        "each container above its leaf. A lone array is a pytree too, and its path is empty.",
    },
)
