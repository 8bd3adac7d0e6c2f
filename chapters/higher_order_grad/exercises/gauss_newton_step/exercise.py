from collections.abc import Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values, hard

from ..shared import ByHand, TwiceByHand


def _gauss_newton_change(residuals: ByHand, x: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(residuals.first(x), -residuals.value(x))[0]


def _newton_step(residuals: TwiceByHand, x: np.ndarray) -> np.ndarray:
    r, jacobian = residuals.value(x), residuals.first(x)
    return x - np.linalg.solve(jacobian.T @ jacobian + np.tensordot(r, residuals.second(x), 1), r @ jacobian)


def _gauss_newton_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(residuals=_curved(), x=np.array([1.0, 5.0])))
    yield Case(residuals=_ranging(rng.uniform(-2, 2, (257, 3))), x=rng.uniform(-0.5, 0.5, 3))
    yield hard.vary(
        first,
        {"x": np.array([-0.0625, 0.0])},
        "Here the step is long, and it makes the true sum of squares larger. The task asks for all of it.",
    )
    yield hard.vary(first, {"x": np.array([2.0, 2.0])}, "Here `x` is a minimum already, so d is 0.")
    yield hard.vary(
        first,
        {"residuals": _curved(height=2.0**-20, text="x ↦ 2⁻²⁰ · [x[0]**2 - 4, x[1] - 1, x[1] - 3]")},
        "Here r and J are very small, as they are in some units. That does not change the best d. A fixed "
        "epsilon or threshold suits only numbers of one size.",
    )
    wide = _curved(width=2.0**20, text="x ↦ [u[0]**2 - 4, u[1] - 1, u[1] - 3], where u = x / 2²⁰")
    yield hard.vary(
        first,
        {"residuals": wide, "x": 2.0**20 * first.args["x"]},
        "Here `x` and the step are very large, as they are in some units. A fixed epsilon, threshold or "
        "limit suits only numbers of one size.",
        scale=2.0**20,
    )


def _curved(height: float = 1, width: float = 1, text: str = "x ↦ [x[0]**2 - 4, x[1] - 1, x[1] - 3]") -> Arg:
    """The first case's residuals, times `height`, as a function of x / `width`."""

    def entries(x: Any) -> list[Any]:
        u = x / width
        return [u[0] ** 2 - 4, u[1] - 1, u[1] - 3]

    by_hand = TwiceByHand(
        lambda x: height * np.array(entries(x)),
        lambda x: height / width * np.array([[2 * x[0] / width, 0], [0, 1], [0, 1]]),
        lambda x: height / width**2 * np.array([np.diag([2, 0]), np.zeros((2, 2)), np.zeros((2, 2))]),
    )
    return Arg(lambda x: height * jnp.array(entries(x)), by_hand, text)


def _ranging(points: np.ndarray) -> Arg:
    by_hand = TwiceByHand(
        lambda x: np.linalg.norm(x - points, axis=1) - 2,
        lambda x: (x - points) / np.linalg.norm(x - points, axis=1, keepdims=True),
        lambda x: np.array([(d @ d * np.eye(len(x)) - np.outer(d, d)) / (d @ d) ** 1.5 for d in x - points]),
    )
    text = f"x ↦ its distance from each of {len(points)} fixed points, less 2"
    return Arg(lambda x: jnp.linalg.norm(x - points, axis=1) - 2, by_hand, text)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        For a sum of squares there is a cheaper step, which always points downhill. `residuals(x)` maps shape
        (n,) to (m,), with m ≥ n. Call its value r and its Jacobian J, whose columns have similar sizes and
        are far from dependent. After a small step d, the residuals are about r + J d. Find the d that
        minimises the sum of the squares of *those*, and return x + d. This is the Gauss–Newton method.
    """,
    hints=[
        "You would like J d = −r. What shape is J, and can that be solved exactly?",
        "It is a linear least-squares problem, which `jnp.linalg.lstsq` solves. J is tall: which mode?",
        "d is `jnp.linalg.lstsq(jax.jacfwd(residuals)(x), -residuals(x))[0]`.",
    ],
    values=[
        Values(
            _gauss_newton_cases,
            lambda residuals, x: x + _gauss_newton_change(residuals, x),
            rtol=1e-3,  # Admits the normal equations, which square the condition number.
            atol=1e-4,
            think="The result is x + d, where d makes the length of r + J d as small as it can be.",
            mistakes=[
                Mistake(
                    _newton_step,
                    "This is Newton's step. The Hessian of the sum of squares has a further term, from the "
                    "second derivatives of r. Use only r and its first derivatives J.",
                ),
                Mistake(_gauss_newton_change, "This is the step d. Return the new point, x + d."),
                Mistake(
                    lambda residuals, x: x - _gauss_newton_change(residuals, x),
                    "That step goes the wrong way. J d should cancel r. Is a minus sign missing?",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            r"signature='\(m,m\)|inv must have shape"
        ): "`solve` and `inv` need a square matrix, and `solve` a "
        "right-hand side to match. J is not square: it has a row for each residual and a column for each "
        "unknown, so J d = −r seldom has an exact solution. Which function finds the best d there is?"
    },
)
