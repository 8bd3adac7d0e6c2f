from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values, hard


def _running_squares(x: Any) -> Any:
    return (x**2).cumsum() * x


def _running_squares_slope(x: np.ndarray, direction: np.ndarray) -> np.ndarray:
    return (2 * x * direction).cumsum() * x + (x**2).cumsum() * direction


def _cube_with_slope(factor: float) -> Arg:
    """x³, with a backward rule that claims a slope of factor · x²."""
    cube = jax.custom_vjp(lambda x: x**3)
    cube.defvjp(lambda x: (x**3, x), lambda x, weights: (factor * x**2 * weights,))
    text = f"x ↦ x³, with a `custom_vjp` that claims the slope {factor}x²"
    return Arg(cube, (lambda x: x**3, lambda x, direction: factor * x**2 * direction), text)


def _two_slope_cases(rng: np.random.Generator) -> Iterator[Case]:
    x, direction, weights = np.array([1.0, 2.0]), np.array([1.0, -2.0]), np.array([3.0, 1.0])
    yield (first := Case(f=_cube_with_slope(3), x=x, direction=direction, weights=weights, h=0.5))
    yield Case(
        f=_cube_with_slope(2),
        x=np.array([2.0]),
        direction=np.array([-2.0]),
        weights=np.array([3.0]),
        h=0.125,
        think="Here `f` has a wrong rule, so the two numbers differ. The first follows the rule, and the "
        "second uses only values of `f`.",
    )
    f = Arg(
        lambda x: _running_squares(x)[1:],
        (lambda x: _running_squares(x)[1:], lambda x, direction: _running_squares_slope(x, direction)[1:]),
        "lambda x: ((x**2).cumsum() * x)[1:]",
    )
    x, direction = rng.uniform(-1, 1, (2, 4))
    yield Case(f=f, x=x, direction=direction, weights=rng.uniform(0.3, 1, 3) * [1, -1, 1], h=0.25)
    yield hard.vary(first, {"direction": np.zeros(2)}, "Here `direction` is 0, so g is constant.")
    yield from hard.zeros(first, "x")
    yield from hard.zeros(first, "weights")
    yield from hard.scales(first, "weights", power=1, factors=(2.0**-30, 2.0**20))
    yield from hard.scales(first, "x", "direction", power=3)
    for factor, think in [
        (2.0**20, "Here `h` is very small, and `direction` very long."),
        (2.0**-30, "Here `h` is very large, and `direction` very short."),
    ]:
        yield hard.vary(
            first, {"direction": first.args["direction"] * factor, "h": 0.5 / factor}, think, scale=factor
        )


def _two_slopes(f: Any, x: Any, direction: Any, weights: Any, ahead: float, behind: float, run: float) -> Any:
    value, slope = f
    rise = value(x + ahead * direction) - value(x - behind * direction)
    return weights @ slope(x, direction), weights @ rise / run


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Write the heart of a gradient checker. `f` maps shape (n,) to (m,), `x` and `direction` have shape
        (n,), and `weights` has shape (m,). Let g(t) = `weights @ f(x + t * direction)`. Return a pair of
        numbers: g′(0) as JAX finds it, and the central difference (g(h) − g(−h)) / (2h). Assume h > 0. `f`
        may have a wrong rule, and it may support only reverse mode.
    """,
    hints=[
        "How many numbers go into g, and how many come out?",
        "`jax.jvp` fails on a function that has only a backward rule. `jax.grad` and `jax.vjp` do not.",
        "Define `g(t)` inside, and return `jax.grad(g)(0.0)` with the difference of two calls.",
    ],
    values=[
        Values(
            _two_slope_cases,
            lambda f, x, direction, weights, h: _two_slopes(f, x, direction, weights, h, h, 2 * h),
            atol=1e-4,
            think="The first number comes from reverse mode, and the second from g(h) and g(−h) alone.",
            mistakes=[
                Mistake(
                    lambda f, x, direction, weights, h: _two_slopes(f, x, direction, weights, h, 0, h),
                    "That is the one-sided difference (g(h) − g(0)) / h. Step by h to each side of 0.",
                ),
                Mistake(
                    lambda f, x, direction, weights, h: _two_slopes(f, x, direction, weights, h, h, h),
                    "Your difference is twice too large. The two points are 2h apart.",
                ),
                Mistake(
                    lambda f, x, direction, weights, h: _two_slopes(f, x, direction, weights, h, h, 2 / h),
                    "The difference is multiplied by h, and not divided by it. Did you write `/ 2 * h`? That "
                    "needs brackets: `/ (2 * h)`.",
                ),
                Mistake(
                    lambda f, x, direction, weights, h: _two_slopes(f, x, direction, weights, h, h, 2 * h)[
                        ::-1
                    ],
                    "The pair is the wrong way round. JAX's slope comes first.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "to a custom_vjp function"
        ): "This `f` has only a backward rule. Use `jax.grad` or `jax.vjp`."
    },
)
