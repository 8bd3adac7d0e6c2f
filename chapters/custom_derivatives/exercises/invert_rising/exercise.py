from collections.abc import Callable, Iterator
from typing import Any

import jax
import numpy as np
from jax.flatten_util import ravel_pytree
from scipy.optimize import brentq

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values, WrongValues, hard

from ..shared import Layer


def _rising_cases(rng: np.random.Generator) -> Iterator[Case]:
    def weir(x: Any, params: Any) -> Any:
        return params * x**2

    def cubic(x: Any, params: Any) -> Any:
        w, b = params["layer"]
        return (w[0] * x + w[1] ** 2 * x**3).sum() + b

    yield Case(f=Arg(weir, weir, "lambda x, params: params * x**2"), params=np.array(2.0), y=np.array(8.0))
    w, (x, y) = rng.uniform(0.25, 0.5, (2, 2)), rng.uniform([1, -2], [4, -0.5])
    b = np.array(y - cubic(x, {"layer": (w, 0)}))
    f = Arg(cubic, cubic, '(w[0] * x + w[1] ** 2 * x**3).sum() + b, where w, b = params["layer"]')
    yield Case(f=f, params={"layer": Layer(w, b), "unused": None}, y=np.array(y))


def _rising_and_hard_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from (cases := list(_rising_cases(rng)))
    for params, x, think in [
        (2.0**-20, 0.0125, "Here f and its derivative are very small, and x is close to 0."),
        (2.0**20, 9.99, "Here f and its derivative are very large, and x is close to 10."),
    ]:
        args = {"params": np.array(params), "y": np.array(params * x**2)}
        scale = {"x": 0.1, "dx/dparams": 1 / params, "dx/dy": 1 / params}
        yield hard.vary(cases[0], args, think, scale=scale)


def _root(f: Any, params: Any, y: Any) -> float:
    return brentq(lambda x: f(x, params) - y, 0, 10, xtol=1e-17)


def _differences(fn: Callable[[np.ndarray], Any], point: np.ndarray, share: float) -> np.ndarray:
    """Central differences in each entry of `point`, with steps of this share of its size."""
    steps = np.diag(share * np.where(point == 0, 1, np.abs(point)))
    return np.array([(fn(point + step) - fn(point - step)) / (2 * step.sum()) for step in steps])


def _in_shape_of(tree: Any, vector: np.ndarray) -> Any:
    leaves, structure = jax.tree.flatten(tree)
    pieces = np.split(vector, np.cumsum([leaf.size for leaf in leaves])[:-1])
    return jax.tree.unflatten(structure, map(np.reshape, pieces, map(np.shape, leaves)))


def _root_of_leaves(f: Any, params: Any, y: Any) -> tuple[Callable[[np.ndarray], float], np.ndarray]:
    """The root as a function of one vector, which holds the leaves of `params` and then `y`."""
    vector = np.concatenate([leaf.ravel() for leaf in jax.tree.leaves((params, y))])
    return lambda point: _root(f, *_in_shape_of((params, y), point)), vector


def _root_slopes(f: Any, params: Any, y: Any, scales: tuple[float, float] = (1, 1)) -> Any:
    """The root and its derivatives, those for `params` and `y` multiplied by `scales`."""
    slopes = _differences(*_root_of_leaves(f, params, y), 1e-6)
    by_params = _in_shape_of(params, scales[0] * slopes[:-1])
    return {"x": _root(f, params, y), "dx/dparams": by_params, "dx/dy": scales[1] * slopes[-1]}


def _in_parts(hessian: Any) -> dict[str, Any]:
    return {
        "d²x/dy²": hessian[-1, -1],
        "d/dparams of dx/dy": hessian[-1, :-1],
        "d/dy of dx/dparams": hessian[:-1, -1],
        "d²x/dparams²": hessian[:-1, :-1],
    }


def _root_curvatures(f: Any, params: Any, y: Any) -> Any:
    root, point = _root_of_leaves(f, params, y)
    return _in_parts(_differences(lambda near: _differences(root, near, 3e-4), point, 3e-4))


def _second_derivatives(answer: Any, f: Any, params: Any, y: Any) -> Any:
    point, unravel = ravel_pytree((params, y))
    return _in_parts(jax.jacfwd(jax.jacfwd(lambda point: answer(f, *unravel(point))))(point))


def _value_and_slopes(answer: Any, f: Any, params: Any, y: Any) -> Any:
    x, (by_params, by_y) = jax.value_and_grad(lambda params, y: answer(f, params, y), (0, 1))(params, y)
    return {"x": x, "dx/dparams": by_params, "dx/dy": by_y}


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        `f(x, params)` is a smooth function that rises with the number x, and `params` is a pytree of float
        arrays. The starter finds the x between 0 and 10 at which f equals `y`, by bisection. There is always
        one, above 0.01, and ∂f/∂x is positive there. The starter's value is right, but its derivatives are
        all 0. Repair it, so that they are right with respect to `params` and `y`, in both modes, and to
        second order. To find the rule, differentiate both sides of the equation f(x, params) = y.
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
            _rising_and_hard_cases,
            _root_slopes,
            call=_value_and_slopes,
            shown="jax.value_and_grad(invert_rising, (1, 2))",
            rtol=1e-3,
            think="dx/dy is 1 / (∂f/∂x), and dx/dparams is −(∂f/∂params) / (∂f/∂x), all at the solution.",
            mistakes=[
                Mistake(
                    lambda f, params, y: _root_slopes(f, params, y, (0, 0)),
                    "All the derivatives are 0. Do the inputs reach the result only through a comparison? "
                    "That has no derivative.",
                ),
                Mistake(
                    lambda f, params, y: _root_slopes(f, params, y, (-1, 1)),
                    "The sign is wrong for `params`. If they raise f, then x must fall to keep f at y.",
                ),
                Mistake(
                    lambda f, params, y: _root_slopes(f, params, y, (0, 1)),
                    "The derivative for `y` is right, but that for `params` is 0. A change in `params` "
                    "changes f, and so moves x too.",
                ),
            ],
        ),
        Values(
            _rising_cases,
            _root_curvatures,
            call=_second_derivatives,
            shown="jacfwd(jacfwd(invert_rising))",
            rtol=1e-3,
            think="The first derivatives are right. They are formulas in x and `params`, and a second "
            "derivative differentiates those formulas. So both x and `params` must keep their derivatives "
            "there.",
        ),
    ],
    advice={
        Raised.matching("to a custom_vjp function"): (
            "`custom_vjp` gives up forward mode. The rule that you need is linear, so `custom_jvp` serves "
            "both modes."
        ),
        Raised.matching("not a valid JAX type|Error interpreting argument"): (
            "JAX was given something that is not an array. Is it `f`? For `custom_jvp`, list it in "
            "`nondiff_argnums`, and for `jit`, in `static_argnums`."
        ),
        Raised.matching("Transpose rule"): (
            "Reverse mode needs a derivative that is linear in the tangents. Is a tangent passed to `f` "
            "itself? `f` need not be linear in `params`, so find its change with `jax.jvp`."
        ),
        Raised.matching("UnexpectedTracerError"): (
            "Does a function with a custom rule use `params` or `y` from outside? It must get them as "
            "ordinary arguments, which are not in `nondiff_argnums`."
        ),
        WrongValues.where(lambda failure: failure.path == ("d²x/dy²",) and failure.returned == 0): (
            "dx/dy is right, but its own derivative is 0, as if the x in 1 / (∂f/∂x) were a constant. The x "
            "from the bisection has no derivative. If you wrote a rule, does it get x from the function that "
            "has the rule? If you finish with Newton's method, one step gets only the first derivative "
            "right."
        ),
    },
)
