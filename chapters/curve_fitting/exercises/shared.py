"""What several of the chapter's exercises use."""

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg

Function = Callable[..., Any]


def either(formula: Function, text: str) -> Arg:
    """`formula(xp, ...)`, with `jax.numpy` as `xp` for the answer and NumPy for the reference."""
    return Arg(jax.jit(partial(formula, jnp)), partial(formula, np), text)


def exact_jacobian(f: Function, params: np.ndarray) -> np.ndarray:
    """By a tiny imaginary step, which is exact to rounding because nothing is subtracted."""
    return np.array([f(params + 1e-20j * unit).imag / 1e-20 for unit in np.eye(len(params))]).T


def has_independent_columns(residuals: Function, params: np.ndarray) -> bool:
    """Whether the residuals are finite at `params`, and their Jacobian has full rank."""
    try:
        jacobian = exact_jacobian(residuals, params)
    except (IndexError, ValueError):  # `params` has another length than `residuals` takes.
        return False
    is_finite = np.isfinite(residuals(params)).all() and np.isfinite(jacobian).all()
    return bool(is_finite and np.linalg.matrix_rank(jacobian) == len(params))


def decay_model(xp: Any, p: Any, x: Any) -> Any:
    return p[0] * xp.exp(p[1] * x)


def against(formula: Function, text: str, x: np.ndarray, y: np.ndarray) -> Arg:
    """The residuals of a formula on some readings, as a function of its parameters."""
    x, y = x.round(2), y.round(2)
    shown = f"lambda p: {text} - y, with x = {x.tolist()} and y = {y.tolist()}"
    return either(lambda xp, p: formula(xp, p, xp.asarray(x)) - xp.asarray(y), shown)
