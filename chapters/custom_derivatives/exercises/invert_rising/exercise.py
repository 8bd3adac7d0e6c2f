from collections.abc import Iterator
from typing import Any

import jax
import numpy as np
from scipy.optimize import brentq

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values


def _rising_cases(rng: np.random.Generator) -> Iterator[Case]:
    def weir(x: Any, params: Any) -> Any:
        return params * x**2

    def cubic(x: Any, params: Any) -> Any:
        return params["a"] * x**3 + params["b"] * x

    yield Case(f=Arg(weir, weir, "lambda x, params: params * x**2"), params=np.array(2.0), y=np.array(8.0))
    params = {"a": np.array(rng.uniform(0.05, 0.2)), "b": np.array(rng.uniform(0.5, 1))}
    f = Arg(cubic, cubic, 'lambda x, params: params["a"] * x**3 + params["b"] * x')
    yield Case(f=f, params=params, y=np.array(cubic(rng.uniform(1, 8), params)))


def _root(f: Any, params: Any, y: Any) -> float:
    return brentq(lambda x: f(x, params) - y, 0, 10, xtol=1e-15)


def _root_slopes(f: Any, params: Any, y: Any, scales: tuple[float, float] = (1, 1)) -> Any:
    """The root and its slopes by central differences, those for `params` and `y` multiplied by `scales`."""
    leaves, structure = jax.tree.flatten((params, y))

    def moved(nudge: np.ndarray) -> float:
        return _root(f, *jax.tree.unflatten(structure, np.array(leaves) + nudge))

    slopes = np.array([(moved(nudge) - moved(-nudge)) / 2e-6 for nudge in 1e-6 * np.eye(len(leaves))])
    by_params, by_y = jax.tree.unflatten(structure, [*(scales[0] * slopes[:-1]), scales[1] * slopes[-1]])
    return {"x": _root(f, params, y), "dx/dparams": by_params, "dx/dy": by_y}


def _root_curvature(f: Any, params: Any, y: Any) -> float:
    return (_root(f, params, y + 1e-3) - 2 * _root(f, params, y) + _root(f, params, y - 1e-3)) / 1e-6


def _value_and_slopes(answer: Any, f: Any, params: Any, y: Any) -> Any:
    x, (by_params, by_y) = jax.value_and_grad(lambda params, y: answer(f, params, y), (0, 1))(params, y)
    return {"x": x, "dx/dparams": by_params, "dx/dy": by_y}


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        `f(x, params)` is a smooth function that rises with the number x, and `params` is a pytree of floats.
        The starter finds the x between 0 and 10 at which f equals `y`, by bisection. Its value is
        right, but its derivatives are all 0. Repair it, so that they are right with respect to `params` and
        `y`, in both modes, and to second order. To find the rule, differentiate both sides of the equation
        f(x, params) = y.
    """,
    hints=[
        "If `params` and `y` change a little, how far must x move to keep the two sides equal?",
        "(∂f/∂x) dx + (the change in f from `params`) = dy, and `jax.jvp` finds that change. Decorate with "
        "`partial(jax.custom_jvp, nondiff_argnums=(0,))`, and the rule gets `f, primals, tangents`.",
        "In the rule, get x by calling `invert_rising` itself, so that second derivatives use the rule too. "
        "Return `x, (dy - change) / jax.grad(f)(x, params)`.",
    ],
    values=[
        Values(
            _rising_cases,
            _root_slopes,
            call=_value_and_slopes,
            shown="jax.value_and_grad(invert_rising, (1, 2))",
            rtol=1e-3,
            think="dx/dy is 1 / (∂f/∂x), and dx/dparams is −(∂f/∂params) / (∂f/∂x), all at the solution.",
            mistakes=[
                Mistake(
                    lambda f, params, y: _root_slopes(f, params, y, (0, 0)),
                    "The slopes are 0, because the inputs reach the result only through a comparison.",
                ),
                Mistake(
                    lambda f, params, y: _root_slopes(f, params, y, (-1, 1)),
                    "The sign is wrong for `params`. If they raise f, then x must fall to keep f at y.",
                ),
                Mistake(
                    lambda f, params, y: _root_slopes(f, params, y, (0, 1)),
                    "The slope for `y` is right, but your rule leaves out the tangent of `params`.",
                ),
            ],
        ),
        Values(
            _rising_cases,
            _root_curvature,
            call=lambda answer, f, params, y: jax.jacfwd(jax.jacfwd(lambda y: answer(f, params, y)))(y),
            shown="jax.jacfwd(jax.jacfwd(invert_rising, 2), 2)",
            rtol=1e-3,
            think="A second derivative differentiates your rule, so the x inside it needs a derivative too. "
            "Does it come from the decorated function, or from the bare loop?",
        ),
    ],
    advice={
        Raised.matching(
            "to a custom_vjp function"
        ): "`custom_vjp` gives up forward mode. This rule is linear, so `custom_jvp` serves both modes.",
        Raised.matching(
            "not a valid JAX type|Error interpreting argument"
        ): "`f` is no array. List it in `nondiff_argnums`.",
        Raised.matching(
            "UnexpectedTracerError"
        ): "Pass `params` and `y` to the decorated function as arguments. It must not "
        "use them from around it.",
    },
)
