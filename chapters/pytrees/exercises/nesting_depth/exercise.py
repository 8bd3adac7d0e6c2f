from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values

from ..shared import Box, Pair, TreeCase, plain_form, walk


class Route(list[Any]):
    """A subclass that is not registered, and so is a leaf."""

    def __repr__(self) -> str:
        return f"Route({list(self)})"


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Blank:
    """A container with nothing in it."""


def _random_nest(rng: np.random.Generator, wraps: int) -> Any:
    wrappers: list[Callable[[Any], Any]] = [
        lambda inner: [inner, 1],
        lambda inner: ([2], inner),
        lambda inner: {"a": inner},
        Box,
    ]
    tree: Any = 0
    for choice in rng.integers(len(wrappers), size=wraps):
        tree = wrappers[choice](tree)
    return tree


def _depth_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield TreeCase(tree={"a": 1, "b": [2, 3]})
    yield TreeCase(tree=([[1]], 2, {"a": 3}, [4]))
    yield TreeCase(tree=[1, Box(Pair("ebb", np.ones((1, 2))))])
    for tree in ([1, [()]], {"a": None}, []):
        yield TreeCase(tree=tree)
    yield TreeCase(tree=np.ones(2))
    for _ in range(3):  # A depth is a small number, so one could be guessed.
        yield TreeCase(tree=_random_nest(rng, int(rng.integers(4, 12))))
    yield TreeCase(tree=None)
    yield TreeCase(tree=[[1], OrderedDict(a=[[], {}]), [2]])
    yield TreeCase(tree={"names": {"ebb"}, "steps": range(3)}, think="JAX opens neither a set nor a `range`.")
    yield TreeCase(tree={"w[0]": "(ebb)", "{": 1}, think="Brackets in a key or in a string are only text.")
    yield TreeCase(
        tree=Arg([Route([[1], [2]])], [0]),
        think="A `Route` is a subclass of `list` that is not registered. So it is a leaf.",
    )
    yield TreeCase(
        tree=Arg([Blank()], [[]], "[Blank()]"), think="A `Blank` is registered, and has no children."
    )
    part = [[1]]
    yield TreeCase(
        tree=Arg([part, [[part]], part], [part, [[part]], part]),
        think="Here one and the same list appears in three places. It counts in each of them.",
    )
    yield TreeCase(
        tree=_random_nest(rng, 40), think="This tree is deep. The task sets no limit on the depth."
    )


def _depth(tree: Any, combine: Callable[[list[int]], int] = max) -> int:
    tree = plain_form(tree)
    if not isinstance(tree, dict | list):
        return 0
    children = tree.values() if isinstance(tree, dict) else tree
    return 1 + combine([0, *(_depth(child, combine) for child in children)])


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Return how deeply any pytree is nested. A leaf has depth 0. A container is one deeper than its deepest
        child, and an empty one, such as `[]` or `None`, has depth 1. So `{"a": 1, "b": [2, 3]}` has depth 2.
        `jax.tree.map` never shows you a container, but this section's functions do, and you may call them.
        They are also in `jaxbook.chapters.pytrees`.
    """,
    hints=[
        "If you knew the depth of each child, what would the container's depth be?",
        "Use `is_container` to end the recursion, and the one-level `reduce` to visit the children.",
        "Start the accumulator at 0, keep the larger of it and `nesting_depth(child)`, and add 1 at the end.",
    ],
    values=[
        Values(
            _depth_cases,
            _depth,
            jit=False,
            think="A leaf has depth 0. Any container, even `None` or a registered class, has 1 more than its "
            "deepest child.",
            mistakes=[
                Mistake(
                    lambda tree: _depth(tree, sum),
                    "That is 1 more than the sum of the children's depths. Only the deepest child counts.",
                ),
                Mistake(
                    lambda tree: max((len(keys) for keys, _ in walk(tree)), default=0),
                    "This is the depth of the deepest leaf. An empty container has no leaves, but it counts.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            r"max\(\).* empty"
        ): "`max` was given nothing to choose from. An empty container has no children, and a leaf "
        "has none either. `max` takes a `default=` for such cases."
    },
)
