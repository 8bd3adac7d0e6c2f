from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, hard

from ..shared import Box, Pair, TreeCase, tree_values


def _momentum_cases(rng: np.random.Generator) -> Iterator[Case]:
    first = TreeCase(
        params={"b": 1.0, "w": np.array([2.0, 3.0])},
        velocity={"b": 20.0, "w": np.array([0.0, -20.0])},
        gradient={"b": 1.0, "w": np.array([4.0, 2.0])},
        rate=0.5,
    )
    yield first

    def draw(*shape: int) -> np.ndarray:
        return rng.uniform(-2, 2, shape).round(1)

    makers: list[Callable[[], Any]] = [
        lambda: [(draw(2), draw(1)), (draw(2, 1), None)],
        lambda: Box({"layer": Pair(draw(), (None, draw(3))), "spare": ()}),
        lambda: draw(2),
    ]
    for make, rate in zip(makers, (0.1, 0.25, 2.0), strict=True):
        yield TreeCase(params=make(), velocity=make(), gradient=make(), rate=rate)
    yield from hard.zeros(first, "gradient")
    yield from hard.zeros(first, "velocity")
    yield from hard.zeros(first, "params")
    yield hard.vary(first, {"rate": 0.0}, "Here `rate` is 0. The parameters stay, but the velocity changes.")
    yield from hard.aliased(first, "velocity", "gradient")
    yield from hard.scales(first, "params", "velocity", "gradient", power=1, factors=[2.0**-34, 2.0**20])


def _momentum(
    move: Callable[..., Any],
) -> Callable[..., Any]:
    """A step whose parameters fall by the rate times `move(old velocity, new velocity, gradient)`."""

    def step(params: Any, velocity: Any, gradient: Any, rate: float) -> Any:
        new = jax.tree.map(lambda v, g: 0.9 * v + g, velocity, gradient)
        return jax.tree.map(lambda p, *rest: p - rate * move(*rest), params, velocity, new, gradient), new

    return step


def _split_at_tuples(params: Any, *_: Any) -> Any:
    pairs = jax.tree.map(lambda p: (p, p), params)
    return tuple(
        jax.tree.map(itemgetter(i), pairs, is_leaf=lambda node: isinstance(node, tuple) and len(node) == 2)
        for i in (0, 1)
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        *Momentum* speeds up training by remembering earlier gradients. Each parameter has a velocity, which
        becomes 0.9 · velocity + gradient. The parameter then moves by −`rate` times that *new* velocity.
        `params`, `velocity` and `gradient` are pytrees of one structure, with any containers and at least one
        leaf. Return the tuple `(new_params, new_velocity)`. The starter's arithmetic is right, but it returns
        one tree of pairs, and not a pair of trees. Repair it.
    """,
    hints=[
        "Whatever `update` returns is put where the leaf was. How many trees can one `jax.tree.map` make?",
        "You want two trees, so map twice. Which of the two does the other depend on?",
        "Map over `velocity` and `gradient` for the new velocity. Then map over `params` and that.",
    ],
    values=[
        tree_values(
            _momentum_cases,
            _momentum(lambda old, new, g: new),
            lambda params, *_: (params, params),
            "params velocity gradient rate",
            {
                "The parameters moved by the old velocity. Use the new one.": _momentum(lambda v, _, g: v),
                "The parameters moved by the gradient. Use the new velocity.": _momentum(lambda v, _, g: g),
                "The parameters moved uphill. Subtract.": _momentum(lambda _, new, g: -new),
                "The two trees are swapped. The parameters come first.": lambda *args: _momentum(
                    lambda _, new, g: new
                )(*args)[::-1],
            },
            misshapen={
                "The two trees are in a list. To JAX a list is not a tuple.": lambda p, *_: [p, p],
                "Did you split the pairs with `is_leaf`? It cannot tell them from the tuples that `params` "
                "has of its own, and stops at those. Make each tree with a map of its own.": _split_at_tuples,
            },
            think="Return a tuple of two trees, each with the structure of `params`, tuples and all: "
            "p − rate · (0.9 v + g), and then 0.9 v + g.",
        )
    ],
)
