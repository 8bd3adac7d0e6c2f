from collections.abc import Iterator
from functools import partial
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import (
    Arg,
    Case,
    Exercise,
    Mistake,
    Values,
    describe,
    floats,
    hard,
    no_large_intermediate,
)

from ..shared import Function, either, exact_jacobian


def _named_decay(xp: Any, p: Any, x: Any) -> Any:
    return p["size"] * xp.exp(p["rate"] * x)


def _sensitivity_cases(rng: np.random.Generator) -> Iterator[Case]:
    line = either(lambda _, p, x: p["level"] + p["slope"] * x, 'lambda p, x: p["level"] + p["slope"] * x')
    params = {"level": np.float64(3), "slope": np.float64(2)}
    yield (first := Case(model=line, params=params, x=np.array([-1.0, 7.0])))
    yield Case(
        model=either(
            lambda xp, p, x: _named_decay(xp, p, x) + p["floor"],
            'lambda p, x: p["size"] * jnp.exp(p["rate"] * x) + p["floor"]',
        ),
        params={
            "size": np.float64(rng.uniform(1, 3)),
            "rate": np.float64(rng.uniform(-1, -0.5)),
            "floor": np.float64(rng.uniform(1, 3)),
        },
        x=rng.uniform(-1, 3, 257),
    )
    yield Case(
        model=either(lambda _, p, x: p["gain"] ** 2 * x, 'lambda p, x: p["gain"] ** 2 * x'),
        params={"gain": np.float64(-1.5)},
        x=np.array([2.0]),
        think="Here there is one parameter, and one point.",
    )
    # A `Case` sorts the keys of a plain dict.
    unsorted = {"slope": np.float64(-0.5), "level": np.float64(4)}
    yield hard.vary(
        first,
        {"params": Arg({name: jnp.asarray(p) for name, p in unsorted.items()}, unsorted, describe(unsorted))},
        "Here the keys of `params` are not in alphabetical order. A dict that JAX returns has its keys "
        "sorted.",
    )
    yield hard.vary(first, {"params": params | {"slope": np.float64(0)}}, "Here one parameter is 0.")
    yield from hard.zeros(first, "x")
    yield from hard.scales(first, "params", power=1)
    yield from hard.scales(first, "x", power={"level": 0, "slope": 1})


def _columns(model: Function, params: dict[str, Any], x: np.ndarray) -> dict[str, np.ndarray]:
    values = np.array(list(params.values()))
    jacobian = exact_jacobian(lambda vector: model(dict(zip(params, vector, strict=True)), x), values)
    return dict(zip(params, jacobian.T, strict=True))


def _summarised(summary: Function) -> Function:
    """The reference that applies `summary(value, column)` to each parameter."""
    return lambda model, params, x: {
        name: summary(params[name], column) for name, column in _columns(model, params, x).items()
    }


def _rms(values: np.ndarray) -> float:
    return np.sqrt(np.mean(values**2))


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Which parameters matter most? `params` is a dict of floats, and `model(params, x)` gives a curve
        with the shape of `x`, (n,). It treats each x separately. Changing a parameter p by a small fraction
        of itself moves each point of the curve by that fraction of p · ∂model/∂p. Return a dict with the
        same keys, which holds the root mean square of p · ∂model/∂p over the n points.
    """,
    hints=[
        "The gradient with respect to a dict is a dict. What would you expect its Jacobian to be?",
        "`jax.jacfwd(model)(params, x)` has the keys of `params`, and a column of shape (n,) under each.",
        "For each key, multiply the column by the parameter, square, take the mean, and take the root.",
    ],
    values=[
        Values(
            _sensitivity_cases,
            _summarised(lambda value, column: _rms(value * column)),
            think="Each entry is `sqrt(mean((p * column) ** 2))`, with that p's column of the Jacobian.",
            mistakes=[
                Mistake(
                    _summarised(lambda _, column: _rms(column)),
                    "These are the sizes of the columns, which depend on each parameter's units. Multiply "
                    "each column by its parameter.",
                ),
                Mistake(
                    _summarised(lambda value, column: np.linalg.norm(value * column)),
                    "That is the root of the sum of the squares. Take the root of their mean.",
                ),
                Mistake(
                    _summarised(lambda value, column: value * _rms(column)),
                    "A root mean square is never negative. Did you multiply by the parameter after "
                    "taking the root?",
                ),
                Mistake(
                    _summarised(lambda value, column: abs(value * column.mean())),
                    "That is the size of the mean of p · ∂model/∂p, in which rises and falls cancel. Did you "
                    "average before squaring, or take `grad` of a mean? You need the derivative at each "
                    "point.",
                ),
            ],
        )
    ],
    techniques=[
        no_large_intermediate(
            "an n × n array",
            lambda: [{"size": floats(), "rate": floats()}, floats(5000)],
            elements=5000**2,
            call=lambda answer, params, x: answer(partial(_named_decay, jnp), params, x),
            think="Did you use `jacrev` or `jacobian`? They make one pass for each of the n points. Which "
            "mode makes one for each parameter?",
        )
    ],
)
