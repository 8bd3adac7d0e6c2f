from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import (
    Arg,
    Case,
    Exercise,
    Mistake,
    Raised,
    Values,
    floats,
    hard,
    no_large_intermediate,
    no_loop,
)

from ..shared import Layer

_ONE_EXAMPLE = "`loss` takes one example, but was given a batch."


def _squared_error(params: Any, example: Any) -> Any:
    if np.ndim(example) != 1:
        raise ValueError(_ONE_EXAMPLE)
    return ((params["w"] @ example).sum() + params["b"] - 1) ** 2 / 2


def _curved_error(params: Any, example: Any) -> Any:
    layer, (gain, _), _ = params
    if np.ndim(example) != 1:
        raise ValueError(_ONE_EXAMPLE)
    return ((gain / (1 + (layer.w @ example + layer.b) ** 2) - 1) ** 2).sum()


def _influence_cases(rng: np.random.Generator) -> Iterator[Case]:
    text = 'lambda params, x: (jnp.sum(params["w"] @ x) + params["b"] - 1) ** 2 / 2'
    first = Case(
        loss=Arg(_squared_error, _squared_error, text),
        params={"w": np.array([[1.0, 0]]), "b": np.array(0.0)},
        examples=np.array([[2.0, 0], [0, 1], [1, 5]]),
        query=np.array([3.0, 1]),
    )
    yield first
    yield Case(
        loss=first.args["loss"],
        params={"w": rng.uniform(-0.5, 0.5, (2, 3)), "b": np.array(rng.uniform(-2, -1))},
        examples=rng.uniform(-1, 1, (1, 3)),
        query=rng.uniform(-1, 1, 3),
    )
    text = (
        "the sum of (gain / (1 + (w @ x + b) ** 2) - 1) ** 2, where params is [Layer(w, b), (gain, None), {}]"
    )
    yield Case(
        loss=Arg(_curved_error, _curved_error, text),
        params=[
            Layer(rng.uniform(-1, 1, (3, 4)), rng.uniform(-1, 1, 3)),
            (np.array(rng.uniform(-2, -1)), None),
            {},
        ],
        examples=rng.uniform(-1, 1, (17, 4)),
        query=rng.uniform(-1, 1, 4),
    )
    yield hard.vary(
        first, {"query": np.array([1.0, -2])}, "Here the query is fitted exactly, so its gradient is 0."
    )
    yield hard.vary(
        first,
        {"query": np.array([1 + 2.0**-20, -2])},
        "Here the query's gradient is very small, and so is every result. A fixed epsilon or step size suits "
        "only numbers of one size.",
        scale=2.0**-20,
    )
    yield hard.vary(
        first,
        {"params": {"w": np.zeros((1, 2)), "b": np.array(0.0)}, "query": np.array([1.0, 5])},
        "Here every parameter is 0, and the query is also one of the examples.",
    )
    yield from hard.scales(first, "examples", "query", power=4, factors=[2.0**12])


def _gradient(loss: Any, params: Any, example: np.ndarray) -> list[np.ndarray]:
    """For each leaf, flattened. A tiny imaginary step is exact to rounding, because nothing is subtracted."""
    leaves, structure = jax.tree.flatten(params)

    def derivative(which: int, unit: np.ndarray) -> float:
        moved = [
            leaf + 1e-20j * unit.reshape(leaf.shape) if i == which else leaf for i, leaf in enumerate(leaves)
        ]
        return loss(jax.tree.unflatten(structure, moved), example).imag / 1e-20

    return [np.array([derivative(i, unit) for unit in np.eye(leaf.size)]) for i, leaf in enumerate(leaves)]


def _overlaps(
    loss: Any, params: Any, examples: np.ndarray, query: np.ndarray, *, leaves: slice = slice(None)
) -> np.ndarray:
    gradients = np.array([np.concatenate(_gradient(loss, params, x)[leaves]) for x in [query, *examples]])
    return gradients[1:] @ gradients[0]


def _influence_of(answer: Any, *args: Any) -> Any:
    return answer(_squared_error, *args)


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Which training examples are to blame for a misreading? A small step of gradient descent on one
        example lowers the loss of another, the `query`, in proportion to the dot product of their
        gradients, taken over all the parameters. Return that dot product for each of the n rows of
        `examples`, with shape (n,). `loss(params, example)` is the scalar loss of one row, `query` is one
        more row, and `params` is any pytree of float arrays. There is no room for n gradients at once.
    """,
    hints=[
        "A gradient dotted with a vector is a derivative along that vector. Which transformation "
        "gives one directly?",
        "The vector is the query's gradient, a tree like `params`. `jax.jvp` takes it as the tangent, and "
        "gives the derivative of every output in one pass.",
        "Let `losses(params)` be `loss` mapped over `examples`, and `direction` the query's gradient. Return "
        "`jax.jvp(losses, (params,), (direction,))[1]`.",
    ],
    values=[
        Values(
            _influence_cases,
            _overlaps,
            atol=1e-4,  # The terms of a dot product can cancel.
            think="Entry i is the sum, over every entry of every leaf, of the gradient for `examples[i]` "
            "times the gradient for `query`.",
            mistakes=[
                Mistake(
                    lambda *args: -_overlaps(*args),
                    "The sign is reversed. An example that helps the query has a positive dot product.",
                ),
                *(
                    Mistake(
                        lambda *args, leaves=leaves: _overlaps(*args, leaves=leaves),
                        "That is the share of only one leaf of `params`. The dot product runs over all the "
                        "leaves.",
                    )
                    for leaves in (slice(1), slice(-1, None))
                ),
                Mistake(
                    lambda *args: _overlaps(*args).sum(),
                    "This is the total for all the examples. Keep their losses apart.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            _ONE_EXAMPLE
        ): "Each call of `loss` needs one row. `vmap` can map it over the rows of `examples`, with `params` "
        "shared, and `query` is one row already."
    },
    techniques=[
        no_loop(
            "examples",
            lambda n: [{"w": floats(2, 3), "b": floats()}, floats(n, 3), floats(3)],
            call=_influence_of,
        ),
        no_large_intermediate(
            "an array that holds a gradient for every example",
            lambda: [{"w": floats(100, 100), "b": floats()}, floats(1000, 100), floats(100)],
            elements=1000 * 100 * 100,
            call=_influence_of,
            think="You need only each loss's derivative in one direction, and forward mode gives that "
            "without the gradients.",
        ),
    ],
)
