from collections.abc import Iterator
from functools import partial

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard, no_large_intermediate, no_loop

from ..shared import Function, decay_model, either, exact_jacobian


def _curve_cases(rng: np.random.Generator) -> Iterator[Case]:
    first = Case(
        model=either(lambda _, p, x: p[0] * (x - p[1]), "lambda p, x: p[0] * (x - p[1])"),
        params=np.array([1.0, 2.0]),
        covariance=np.array([[4.0, -1.0], [-1.0, 1.0]]),
        x=np.array([2.0, 3.0, 0.0]),
    )
    yield first
    root = np.eye(3) + rng.uniform(-0.25, 0.25, (3, 3))
    yield Case(
        model=either(
            lambda xp, p, x: p[0] + p[1] * xp.sin(p[2] * x), "lambda p, x: p[0] + p[1] * jnp.sin(p[2] * x)"
        ),
        params=rng.uniform(1, 2, 3),
        covariance=root @ root.T,
        x=rng.uniform(-2, 2, 257),
    )
    yield Case(
        model=either(lambda _, p, x: p[0] ** 2 * x, "lambda p, x: p[0] ** 2 * x"),
        params=np.array([-1.5]),
        covariance=np.array([[0.25]]),
        x=np.array([2.0]),
        think="Here there is one parameter, and one point.",
    )
    yield hard.vary(first, {"params": np.array([0.0, 2.0])}, "Here the gradient at the first x is 0.")
    far = {"params": np.array([-1500.5, -3000.0]), "x": np.array([-2500.0, 4000.0, 0.25])}
    yield hard.vary(first, far, "Here `params` and `x` are large, and some of them are negative.")
    yield from hard.scales(first, "params", "x", power=1)
    yield from hard.scales(first, "covariance", power=0.5, factors=(2.0**-40, 2.0**20))


def _variances(model: Function, params: np.ndarray, covariance: np.ndarray, x: np.ndarray) -> np.ndarray:
    return np.array([row @ covariance @ row for row in exact_jacobian(lambda p: model(p, x), params)])


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Put an error bar on a curve without simulating. `params`, of shape (p,), were fitted with the
        `covariance` C, of shape (p, p), which is positive definite. `model(params, x)` treats each of `x`, of
        shape (n,), separately. If g is the gradient of the curve's height at one x with respect to `params`,
        the variance of that height is g · C g. Return its square root, the standard error, at each x.
    """,
    hints=[
        "Where in the model's Jacobian is the g of one x?",
        "It is a row. `J @ covariance @ J.T` has the variances on its diagonal, but has n × n entries.",
        "Take J from `jax.jacfwd`, and map `lambda g: jnp.sqrt(g @ covariance @ g)` over its rows.",
    ],
    values=[
        Values(
            _curve_cases,
            lambda *args: np.sqrt(_variances(*args)),
            rtol=1e-3,
            think="Entry i is `sqrt(g @ covariance @ g)`, where g is row i of the model's Jacobian.",
            mistakes=[
                Mistake(_variances, "These are the variances. Take their square roots."),
                Mistake(
                    lambda model, params, covariance, x: np.sqrt(
                        _variances(model, params, np.diag(np.diag(covariance)), x)
                    ),
                    "That is what only the diagonal of the covariance gives. The other entries say how the "
                    "parameters' errors cancel or add up.",
                ),
            ],
        )
    ],
    techniques=[
        no_loop(
            "points",
            lambda n: [floats(2), floats(2, 2), floats(n)],
            call=lambda answer, *args: answer(partial(decay_model, jnp), *args),
        ),
        no_large_intermediate(
            "an n × n array",
            lambda: [floats(2), floats(2, 2), floats(5000)],
            elements=5000**2,
            call=lambda answer, *args: answer(partial(decay_model, jnp), *args),
            think="Only the diagonal of J C Jᵀ is wanted, so work row by row. Did you form all of it, or use "
            "`jacrev` or `jacobian`? Those make such an array too, and `jacfwd` does not.",
        ),
    ],
)
