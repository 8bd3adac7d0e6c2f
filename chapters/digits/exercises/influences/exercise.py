from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import (
    Arg,
    Case,
    Exercise,
    Mistake,
    Raised,
    Values,
    floats,
    no_large_intermediate,
    no_loop,
)

_ONE_EXAMPLE = "`loss` takes one example, but was given a batch."


def _squared_error(params: Any, example: Any) -> Any:
    if np.ndim(example) != 1:
        raise ValueError(_ONE_EXAMPLE)
    return ((params["w"] @ example).sum() + params["b"] - 1) ** 2 / 2


def _influence_case(w: Any, b: float, examples: Any, query: Any) -> Case:
    text = 'lambda params, x: (jnp.sum(params["w"] @ x) + params["b"] - 1) ** 2 / 2'
    return Case(
        loss=Arg(_squared_error, _squared_error, text),
        params={"w": np.array(w, float), "b": np.array(b, float)},
        examples=np.array(examples, float),
        query=np.array(query, float),
    )


def _influence_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield _influence_case([[1, 0]], 0, [[2, 0], [0, 1], [1, 5]], [3, 1])
    for n, rows, d in [(1, 2, 3), (6, 3, 4)]:
        w, examples = rng.uniform(-0.5, 0.5, (rows, d)), rng.uniform(-1, 1, (n, d))
        yield _influence_case(w, rng.uniform(-2, -1), examples, rng.uniform(-1, 1, d))


def _overlaps(_: Any, params: Any, examples: np.ndarray, query: np.ndarray, *, bias: float = 1) -> np.ndarray:
    def gradient(x: np.ndarray) -> np.ndarray:
        residual = (params["w"] @ x).sum() + params["b"] - 1
        return residual * np.append(np.tile(x, len(params["w"])), bias)

    return np.array([gradient(example) @ gradient(query) for example in examples])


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
        "A gradient dotted with a vector is a slope along that vector. Which transformation gives "
        "one directly?",
        "The vector is the query's gradient, a tree like `params`. `jax.jvp` takes it as the tangent, and "
        "gives the slope of every output in one pass.",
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
                Mistake(
                    lambda *args: _overlaps(*args, bias=0),
                    'You left out the leaf `"b"`. The dot product runs over all the leaves.',
                ),
                Mistake(
                    lambda *args: _overlaps(*args).sum(),
                    "This is the total for all the examples. Keep their losses apart.",
                ),
            ],
        )
    ],
    advice={Raised.matching(_ONE_EXAMPLE): "Map `loss` over the examples with `vmap`, and share `params`."},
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
            think="You need only each loss's slope in one direction, and forward mode gives that without the "
            "gradients.",
        ),
    ],
)
