from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values

from ..shared import Box, TreeCase, norm, walk


class Layer(NamedTuple):
    """A named tuple whose fields could be taken for a dict's keys."""

    w: Any
    b: Any


def _penalty_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield TreeCase(params={"b": np.array([10.0]), "w": np.array([1.0, -2.0])})
    yield TreeCase(
        params={
            "hidden": [{"b": np.ones((1, 2)), "w": rng.normal(size=(2, 2)).round(1)}, {"w": np.array(3.0)}],
            "scale": np.array(7.0),
            "w": np.array([0.5]),
            "wave": {"raw": np.array([4.0]), "w2": np.array([5.0]), "b": np.array([6.0])},
        }
    )
    yield TreeCase(
        params={
            "a": Layer(np.array(2.0), Box({"w": np.array([3.0])})),
            "w": [np.array(4.0), {"b": np.array(5.0)}],
        },
    )
    for params in ({1: np.array(2.0)}, np.array([2.0])):
        yield TreeCase(params=params, think='No leaf here is under a key "w", so the sum is 0.')


def _penalty(counts: Callable[[tuple[Any, ...]], bool]) -> Callable[[Any], float]:
    return lambda params: norm([leaf for keys, leaf in walk(params) if counts(keys)]) ** 2


def _penalty_with_fields(params: Any) -> float:
    leaves = jax.tree.leaves_with_path(params)
    return norm([leaf for path, leaf in leaves if jax.tree_util.keystr(path[-1:], simple=True) == "w"]) ** 2


_PART_OF_A_KEY = 'You matched keys that only contain a w. The whole key must be "w".'


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Adding the squares of the weights to the loss makes a network prefer smooth curves. The biases are
        left out. `params` is any pytree of float arrays. Return the sum of the squares of all entries of the
        leaves that are stored *directly* under the dict key `"w"`, at any depth, or 0 if there are none.
    """,
    hints=[
        "Which key of a leaf's path says what the leaf is directly stored under? Has every path got one?",
        'Only a `DictKey` has `.key`, but you can compare any key with `jax.tree_util.DictKey("w")`.',
        "Loop over `jax.tree.leaves_with_path(params)`, and test `path[-1]` if the path is not empty.",
    ],
    values=[
        Values(
            _penalty_cases,
            _penalty(lambda keys: keys[-1:] == ("w",)),
            think='A leaf counts if the last key of its path is the dict key "w". Add up its squares.',
            mistakes=[
                Mistake(_penalty(lambda keys: True), 'You counted every leaf. Only those under "w" count.'),
                Mistake(
                    _penalty(lambda keys: False),
                    "No leaf passed your test. Does it look at the last key of each path? And a `DictKey` is "
                    "never equal to a string: compare it with another `DictKey`.",
                ),
                Mistake(
                    _penalty(lambda keys: keys == ("w",)),
                    'You found only a "w" at the top. It is the last key of a path that matters.',
                ),
                Mistake(
                    _penalty(lambda keys: "w" in keys),
                    'You counted leaves with a "w" anywhere in their path. It must be the last key.',
                ),
                Mistake(
                    _penalty(lambda keys: keys[-1:] != ("b",)),
                    'You left out only the biases. A tree can hold other things too, so ask for the key "w".',
                ),
                Mistake(
                    _penalty_with_fields,
                    "You counted a named tuple's field `.w`. Its key is a `GetAttrKey`, and not a `DictKey`.",
                ),
                Mistake(_penalty(lambda keys: "w" in str(keys)), _PART_OF_A_KEY),
                Mistake(_penalty(lambda keys: "w" in str(keys[-1])), _PART_OF_A_KEY),
                Mistake(_penalty(lambda keys: str(keys[-1]).endswith("w")), _PART_OF_A_KEY),
                Mistake(_penalty(lambda keys: str(keys[-1]).startswith("w")), _PART_OF_A_KEY),
            ],
        )
    ],
    advice={
        Raised.matching(
            "no attribute 'key'"
        ): "Only a `DictKey` has `.key`, and this tree has other containers too. You can "
        'compare any key with `jax.tree_util.DictKey("w")`.',
        Raised.matching("tuple index out of range"): "A lone array is a pytree too, and its path is empty.",
    },
)
