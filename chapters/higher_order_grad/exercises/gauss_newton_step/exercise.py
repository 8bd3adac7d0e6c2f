from collections.abc import Iterator

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values

from ..shared import ByHand, TwiceByHand


def _gauss_newton_change(residuals: ByHand, x: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(residuals.first(x), -residuals.value(x))[0]


def _newton_step(residuals: TwiceByHand, x: np.ndarray) -> np.ndarray:
    r, jacobian = residuals.value(x), residuals.first(x)
    return x - np.linalg.solve(jacobian.T @ jacobian + np.tensordot(r, residuals.second(x), 1), r @ jacobian)


def _gauss_newton_cases(rng: np.random.Generator) -> Iterator[Case]:
    curved = TwiceByHand(
        lambda x: np.array([x[0] ** 2 - 4, x[1] - 1, x[1] - 3]),
        lambda x: np.array([[2 * x[0], 0], [0, 1], [0, 1]]),
        lambda x: np.array([np.diag([2, 0]), np.zeros((2, 2)), np.zeros((2, 2))]),
    )
    yield Case(
        residuals=Arg(
            lambda x: jnp.array([x[0] ** 2 - 4, x[1] - 1, x[1] - 3]),
            curved,
            "x ↦ [x[0]**2 - 4, x[1] - 1, x[1] - 3]",
        ),
        x=np.array([1.0, 5.0]),
    )
    yield Case(residuals=_ranging(rng.uniform(-2, 2, (8, 3))), x=rng.uniform(-0.5, 0.5, 3))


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
        For a sum of squares there is a cheaper step, which always points downhill. `residuals(x)` maps
        shape (n,) to (m,), with m ≥ n. Call its value r and its Jacobian J, whose columns are
        independent. After a small step d, the residuals are about r + J d. Find the d that minimises
        the sum of the squares of *those*, and return x + d. This is the Gauss–Newton method.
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
                    "You stepped the wrong way. J d should cancel r, so the right-hand side is −r.",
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
