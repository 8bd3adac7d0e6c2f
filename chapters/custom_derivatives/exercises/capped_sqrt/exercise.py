from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, hard

_CAPPED_PRODUCT = (
    "Here the cap is on the product of the slope and the tangent. Cap the slope alone, so that the result is "
    "linear in the tangent."
)


def _sqrt_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(x=np.array([4.0, 0.0001, 0.0])))
    yield Case(x=10 ** rng.uniform(-5, 2, (257, 1)))
    yield from hard.scales(first, "x", power=0.5)


def _sqrt_slope_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(x=np.array([4.0, 0.01, 0.0001]), v=np.array([2.0, 3.0, -2.0])))
    yield Case(x=10 ** rng.uniform(-5, 2, (257, 1)), v=rng.normal(size=(257, 1)))
    yield hard.vary(
        first,
        {"x": np.array([0.0, 0.0, 1.0]), "v": np.array([2.0, 0.0, 1.0])},
        "Here `x` is 0, where the root's own slope is infinite and the task asks for 10. Remember that 0 × ∞ "
        "is NaN.",
    )
    for gap in (2e-5, 5e-7):
        near = 0.0025 + np.array([-gap, 0, gap])
        yield hard.vary(first, {"x": near}, "Here `x` is close to 0.0025, where the root's own slope is 10.")
    large = {"x": np.array([4e12, 1e-12, 9e4]), "v": np.array([3e6, -2e6, 5e3])}
    yield hard.vary(
        first, large, "Here some entries are very large. Only the slope has a cap, and it has no floor."
    )
    yield from hard.scales(first, "v", power=1, factors=[2.0**-30])


def _capped_slope(x: np.ndarray) -> np.ndarray:
    return 0.5 / np.sqrt(np.maximum(x, 1 / 400))


def _value_and_cotangent(answer: Any, x: Any, v: Any) -> Any:
    value, backward = jax.vjp(answer, x)
    return {"value": value, "cotangent of x": backward(v)[0]}


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        The flow out of a tank goes as the square root of its depth, whose slope is infinite when the tank is
        empty. Return the exact square root of each entry of the array `x`, where x ≥ 0. But make JAX take its
        slope to be 1 / (2√x) or 10, whichever is smaller, in both forward and reverse mode.
    """,
    hints=[
        "The value is that of `jnp.sqrt`. Which decorator changes only the derivative, for both modes?",
        "A `jax.custom_jvp` rule gets `(x,)` and `(dx,)`, and returns the value and the slope times `dx`.",
        "With `y = capped_sqrt(x)`, the rule returns `y, 0.5 / jnp.maximum(y, 0.05) * dx`.",
    ],
    values=[
        Values(_sqrt_cases, np.sqrt, think="Leave the value as `jnp.sqrt` gives it, even near 0."),
        Values(
            _sqrt_slope_cases,
            lambda x, v: (np.sqrt(x), _capped_slope(x) * v),
            call=lambda answer, x, v: jax.jvp(answer, (x,), (v,)),
            shown="jax.jvp(capped_sqrt, (x,), (v,))",
            think="The value is the exact root. Each entry of the tangent is min(1 / (2√x), 10) times that "
            "of `v`.",
            mistakes=[
                Mistake(
                    lambda x, v: (np.sqrt(x), 0.5 * v / np.sqrt(x)),
                    "These are the root's own slopes, with no cap. Does the function have a rule that caps "
                    "them, attached with `defjvp`?",
                ),
                Mistake(
                    lambda x, v: (np.sqrt(x), _capped_slope(x)),
                    "That is the slope alone. Multiply it by the tangent.",
                ),
                Mistake(lambda x, v: (np.sqrt(x), np.minimum(0.5 * v / np.sqrt(x), 10)), _CAPPED_PRODUCT),
                Mistake(lambda x, v: (np.sqrt(x), np.clip(0.5 * v / np.sqrt(x), -10, 10)), _CAPPED_PRODUCT),
                Mistake(
                    lambda x, v: (np.maximum(np.sqrt(x), 0.05), _capped_slope(x) * v),
                    "The tangent is right, but under `jvp` the value never falls below 0.05. A rule returns "
                    "the value too, and that must be the exact root.",
                ),
            ],
        ),
        Values(
            _sqrt_slope_cases,
            lambda x, v: {"value": np.sqrt(x), "cotangent of x": _capped_slope(x) * v},
            call=_value_and_cotangent,
            shown="jax.vjp(capped_sqrt, x)",
            think="`v` is the cotangent that arrives. Each entry of it goes back multiplied by min(1 / "
            "(2√x), 10).",
        ),
    ],
    advice={
        Raised.matching(
            "to a custom_vjp function"
        ): "`custom_vjp` gives up forward mode. `custom_jvp` serves both modes."
    },
)
