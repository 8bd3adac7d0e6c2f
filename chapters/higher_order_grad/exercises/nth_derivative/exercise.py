import math
from collections.abc import Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Technique, Values, hard, require

from ..shared import FAST, NOT_DIFFERENCES, Formula

_ONLY_THE_FIRST = (
    "This is the first derivative, however large n is. Do you differentiate the result of the step before, "
    "or `f` itself?"
)


def _cubic(a: int) -> Arg:
    """All of these share their code, so only `a` tells them apart."""
    polynomial = np.polynomial.Polynomial([-1, 1, -2, a])
    return Arg(
        lambda x: a * x**3 - 2 * x**2 + x - 1, lambda n, x: polynomial.deriv(n)(x), f"x ↦ {a}x³ − 2x² + x − 1"
    )


def _nth_cases(rng: np.random.Generator) -> Iterator[Case]:
    """The reference sees each f as a formula for its nth derivative at x."""
    cubic = _cubic(3)
    yield (first := Case(f=cubic, n=2, x=2.0))
    yield Case(f=cubic, n=0, x=2.0, think="Differentiating no times leaves `f` as it is.")
    yield Case(
        f=Arg(
            lambda x: jnp.sin(FAST * x),
            lambda n, x: (FAST**n * 1j**n * np.exp(1j * FAST * x)).imag,
            "x ↦ sin(2⁴⁰ x)",
        ),
        n=1,
        x=0.0,
        think="Here `x` is 0, and the sine turns many times within the step of a finite difference. The task "
        "asks for the exact derivative.",
    )
    f = Arg(lambda x: x * jnp.exp(x), lambda n, x: (x + n) * np.exp(x), "x ↦ x exp(x)")
    yield Case(f=f, n=5, x=rng.uniform(-2, -0.25))
    yield hard.vary(
        first, {"f": _cubic(5)}, "Here `n` is the same as in an earlier call, and `f` is another function."
    )
    yield from hard.negatives(first, "x")
    yield from hard.scales(first, "x", power=1, factors=[2.0**20])


def _call_nth(answer: Any, f: Formula, n: int, x: Any) -> Any:
    derivative = answer(f, n)
    require(
        callable(derivative),
        f"`nth_derivative(f, {n})` returned {derivative!r}, expected a function. Return the function "
        "itself, as `jax.grad` does, and leave the caller to choose x.",
    )
    return derivative(x)


def _can_be_called_again(answer: Any, _: np.random.Generator) -> None:
    derivative = answer(jnp.sin, 1)
    before = float(derivative(1.0))
    answer(jnp.exp, 2)(1.0)
    after = float(derivative(1.0))
    require(
        math.isclose(before, after, rel_tol=1e-4),
        f"The function from `nth_derivative(jnp.sin, 1)` gave {before:.4g} at x = 1. After a call of another "
        f"derivative, it gave {after:.4g} at the same x.",
        advice="Does a call change a variable that a later call reads, such as a `nonlocal` or `global` one?",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        `f` takes a float and returns a float. Return the *function* that is its nth derivative, for any
        integer n ≥ 0. If `cubic(x)` is 3x³ − 2x² + x − 1, then `nth_derivative(cubic, 2)(2.0)` is 32, and
        `nth_derivative(cubic, 0)(2.0)` is 17.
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
            think="Derivative 0 is `f`, and each later one is the exact derivative of the one before, as "
            "`jax.grad` gives it.",
            mistakes=[
                Mistake(
                    lambda f, n, x: f(max(n - 1, 0), x),
                    "This is derivative n − 1. How many times do you differentiate?",
                ),
                Mistake(lambda f, n, x: f(1, x), _ONLY_THE_FIRST),
                Mistake(lambda f, n, x: f(min(n, 1), x), _ONLY_THE_FIRST),
                Mistake(
                    lambda f, n, x: f(n + 1, x),
                    "This is derivative n + 1. How many times do you differentiate when n is 0?",
                ),
                Mistake(
                    lambda f, n, x: f(n, x) / math.factorial(n),
                    "This is the Taylor coefficient, which is the derivative divided by n!.",
                ),
            ],
        )
    ],
    techniques=[
        Technique("The function that it returns can be called again and again.", _can_be_called_again)
    ],
    advice={
        Raised.matching("RecursionError"): "A function is calling itself for ever. If you use recursion, "
        "does n = 0 stop it? If you use a loop, does it have a line like `f = lambda x: jax.grad(f)(x)`? A "
        "`lambda` looks `f` up when it is called, and by then `f` is the `lambda` itself. "
        "`f = jax.grad(f)` uses the old `f` at once."
    },
)
