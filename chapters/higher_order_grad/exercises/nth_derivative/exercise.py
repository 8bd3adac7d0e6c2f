import math
from collections.abc import Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values, require

from ..shared import FAST, NOT_DIFFERENCES, Formula


def _nth_cases(rng: np.random.Generator) -> Iterator[Case]:
    """The reference sees each f as a formula for its nth derivative at x."""
    polynomial = np.polynomial.Polynomial([-1, 1, -2, 3])
    cubic = Arg(
        lambda x: 3 * x**3 - 2 * x**2 + x - 1, lambda n, x: polynomial.deriv(n)(x), "x ↦ 3x³ − 2x² + x − 1"
    )
    yield Case(f=cubic, n=2, x=2.0)
    yield Case(f=cubic, n=0, x=2.0, think="Differentiating no times leaves `f` as it is.")
    yield Case(
        f=Arg(
            lambda x: jnp.sin(FAST * x),
            lambda n, x: FAST**n * np.sin(FAST * x + n * np.pi / 2),
            "x ↦ sin(2⁴⁰ x)",
        ),
        n=1,
        x=0.0,
        think="This sine turns many times within the step of a finite difference. `jax.grad` takes no step.",
    )
    f = Arg(lambda x: x * jnp.exp(x), lambda n, x: (x + n) * np.exp(x), "x ↦ x exp(x)")
    yield Case(f=f, n=5, x=rng.uniform(-2, -0.25))


def _call_nth(answer: Any, f: Formula, n: int, x: Any) -> Any:
    derivative = answer(f, n)
    require(
        callable(derivative),
        f"`nth_derivative(f, {n})` returned {derivative!r}, expected a function. Return the function "
        "itself, as `jax.grad` does, and leave the caller to choose x.",
    )
    return derivative(x)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        `f` takes a float and returns a float. Return the *function* that is its nth derivative, for any
        integer n ≥ 0. So `nth_derivative(cubic, 2)(2.0)` is 32, and `nth_derivative(cubic, 0)(2.0)` is 17.
    """,
    hints=[
        "If you had the function for derivative n − 1, how would you get the one for derivative n?",
        "`jax.grad` takes a function and returns a function, so you never need to mention x.",
        "Repeat `f = jax.grad(f)` n times, and return `f`.",
    ],
    values=[
        Values(
            _nth_cases,
            lambda f, n, x: f(n, x),
            call=_call_nth,
            shown="nth_derivative(f, n)(x)",
            rule=NOT_DIFFERENCES,
            static=["n"],
            think="Derivative 0 is `f`, and each later one is the exact slope of the one before, as "
            "`jax.grad` gives it.",
            mistakes=[
                Mistake(
                    lambda f, n, x: f(n - 1, x),
                    "This is derivative n − 1. Does each `grad` wrap the result of the one before, n times?",
                ),
                Mistake(
                    lambda f, n, x: f(n + 1, x),
                    "This is derivative n + 1: one `grad` too many. For n = 0 there should be none.",
                ),
                Mistake(
                    lambda f, n, x: f(n, x) / math.factorial(n),
                    "This is the Taylor coefficient, which is the derivative divided by n!.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "RecursionError"
        ): "A function is calling itself for ever. In a loop, `f = lambda x: jax.grad(f)(x)` "
        "does that: a `lambda` looks `f` up when it is called, and by then `f` is the `lambda` itself. "
        "`jax.grad(f)` with no `lambda` takes hold of `f` at once. If you meant to use recursion, does "
        "n = 0 stop it?"
    },
)
