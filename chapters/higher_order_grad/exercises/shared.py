"""What several of the chapter's exercises use."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, WrongType

Formula = Callable[..., Any]

# A sine this fast turns many times within any step that a difference could usefully take, even in float64.
FAST = 2.0**40
NOT_DIFFERENCES = "It uses automatic differentiation, and not finite differences."

JVP_ADVICE = {
    WrongType.tuple_of(1, 2): "The result must be one array. Did you return all that a transformation gave "
    "you? `jax.jvp` returns a pair: the function's value, and then its rate of change. `jax.vjp` returns the "
    "value and a function, and that function returns a tuple with one entry for each argument."
}


@dataclass(frozen=True)
class ByHand:
    """A function as the references see it: NumPy formulae for its value and its derivatives."""

    value: Formula
    first: Formula


@dataclass(frozen=True)
class TwiceByHand(ByHand):
    """The same, with the second derivatives too."""

    second: Formula


def chain(x: Any) -> Any:
    return x[:-1] ** 2 @ x[1:] + x @ x


def chain_hessian(x: np.ndarray) -> np.ndarray:
    return np.diag(np.append(2 * x[1:], 0) + 2) + np.diag(2 * x[:-1], 1) + np.diag(2 * x[:-1], -1)


def chain_gradient(x: np.ndarray) -> np.ndarray:
    return np.append(2 * x[:-1] * x[1:], 0) + np.append(0, x[:-1] ** 2) + 2 * x


CHAIN = Arg(chain, TwiceByHand(chain, chain_gradient, chain_hessian), "x ↦ x[:-1]**2 @ x[1:] + x @ x")
BELL = Arg(
    lambda x: jnp.exp(-(x**2).sum() / 2),
    TwiceByHand(
        lambda x: np.exp(-(x @ x) / 2),
        lambda x: -np.exp(-(x @ x) / 2) * x,
        lambda x: np.exp(-(x @ x) / 2) * (np.outer(x, x) - np.eye(len(x))),
    ),
    "x ↦ exp(-sum(x**2) / 2)",
)
