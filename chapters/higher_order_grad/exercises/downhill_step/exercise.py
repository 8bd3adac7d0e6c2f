from collections.abc import Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Values, WrongShape, hard

from ..shared import ByHand


def _line_fit(data: Any, params: Any) -> tuple[Any, Any]:
    residuals = data @ params - 1
    return (residuals**2).sum(), residuals


_LINE_FIT = Arg(
    _line_fit,
    ByHand(_line_fit, lambda data, params: 2 * data.T @ (data @ params - 1)),
    "(data, params) ↦ (sum(r**2), r), where r = data @ params - 1",
)


def _downhill(f: ByHand, data: np.ndarray, params: np.ndarray, rate: float) -> tuple[Any, ...]:
    return params - rate * f.first(data, params), *f.value(data, params)


def _downhill_cases(rng: np.random.Generator) -> Iterator[Case]:
    data = np.array([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
    yield (first := Case(f=_LINE_FIT, data=data, params=np.array([2.0, 3.0]), rate=0.25))
    waves = ByHand(
        lambda data, params: (np.sin(data * params).sum(), np.sin(data * params)),
        lambda data, params: data * np.cos(data * params),
    )
    f = Arg(
        lambda data, params: (jnp.sin(data * params).sum(), jnp.sin(data * params)),
        waves,
        "(data, params) ↦ (sum(r), r), where r = sin(data * params)",
    )
    yield Case(f=f, data=rng.uniform(1, 1.5, 1), params=rng.uniform(-0.8, -0.3, 1), rate=0.5)
    yield hard.vary(first, {"rate": 0.0}, "Here `rate` is 0, so `params` stays where it is.")
    yield hard.vary(first, {"params": np.array([0.5, -1.5]), "rate": 3.0}, "Here `rate` is above 1.")
    yield hard.vary(first, {"rate": -0.5}, "Here `rate` is negative, so the step goes uphill.")
    yield hard.vary(
        first,
        {"data": 2.0**-40 * data, "rate": 2.0**40},
        "Here the gradient is tiny and `rate` is huge, so the step is of an ordinary size.",
    )
    yield from hard.zeros(first, "data")
    yield from hard.zeros(first, "params")
    yield from hard.negatives(first, "data")
    yield from hard.scales(first, "params", power=(1, 2, 1), factors=[2.0**20])
    yield from hard.scales(first, "data", power=(2, 2, 1), factors=[2.0**20])
    yield from hard.scales(first, "params", "rate", power=(1, 0, 0), factors=[2.0**-20])


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        `f(data, params)` returns a pair: a scalar loss, and an array of residuals. Move the vector
        `params` by −`rate` times the loss's gradient. Return `(new_params, loss, residuals)`, where the
        loss and residuals are those from *before* the step. The starter has three faults: repair them.
    """,
    hints=[
        "Which argument does `value_and_grad` differentiate by default? How many results does it expect?",
        "It needs `argnums` and `has_aux`. Then it returns two things, of which the first is f's own pair.",
        "Unpack `(loss, residuals), gradient` from `jax.value_and_grad(f, argnums=1, has_aux=True)`.",
    ],
    values=[
        Values(
            _downhill_cases,
            _downhill,
            think="The result is `(new_params, loss, residuals)`. The first is `params` less `rate` times "
            "the loss's gradient with respect to `params`, and the other two are `f(data, params)`.",
            mistakes=[
                Mistake(
                    lambda f, data, params, rate: _downhill(f, data, params, -rate),
                    "That step goes uphill. The gradient points to where the loss rises, so subtract it.",
                ),
                Mistake(
                    lambda f, data, params, rate: (
                        moved := _downhill(f, data, params, rate)[0],
                        *f.value(data, moved),
                    ),
                    "These are the loss and residuals after the step. The task asks for those at the old "
                    "`params`, which `value_and_grad` returns with the gradient.",
                ),
            ],
        )
    ],
    advice={
        WrongShape.where(
            lambda failure: (failure.path, failure.actual.shape) == ((0,), (3, 2))
        ): "That is the shape of `data`, and a gradient has the "
        "shape of its argument. Is yours for `params`, or `data`? `argnums` chooses."
    },
)
