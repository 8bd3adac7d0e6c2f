from collections.abc import Iterator

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values


def _sqrt_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(x=np.array([4.0, 0.0001, 0.0]))
    yield Case(x=10 ** rng.uniform(-5, 2, (2, 3)))


def _sqrt_slope_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(x=np.array([4.0, 0.01, 0.0001]), v=np.array([2.0, 3.0, -2.0]))
    yield Case(
        x=np.array([0.0, 0.0, 1.0]),
        v=np.array([2.0, 0.0, 1.0]),
        think="At 0 the root's own slope is infinite, and 0 × ∞ is NaN. Cap the slope before you multiply.",
    )
    yield Case(x=10 ** rng.uniform(-5, 2, (2, 3)), v=rng.normal(size=(2, 3)))


def _capped_slope(x: np.ndarray) -> np.ndarray:
    return 0.5 / np.sqrt(np.maximum(x, 1 / 400))


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        The flow out of a tank goes as the square root of its depth, whose slope is infinite when the tank
        is empty. Return the exact square root of each entry of the array `x`, where x ≥ 0. But make JAX take
        its slope to be 1 / (2√x) or 10, whichever is smaller, in both forward and reverse mode.
    """,
    hints=[
        "The value is that of `jnp.sqrt`. Which decorator changes only the derivative, for both modes?",
        "A `jax.custom_jvp` rule gets `(x,)` and `(dx,)`, and returns the value and the slope times `dx`.",
        "With `y = capped_sqrt(x)`, the rule returns `y, jnp.minimum(0.5 / y, 10) * dx`.",
    ],
    values=[
        Values(_sqrt_cases, np.sqrt, think="Leave the value as `jnp.sqrt` gives it, even near 0."),
        Values(
            _sqrt_slope_cases,
            lambda x, v: _capped_slope(x) * v,
            call=lambda answer, x, v: jax.jvp(answer, (x,), (v,))[1],
            shown="jax.jvp(capped_sqrt, (x,), (v,))[1]",
            think="Each entry should be min(1 / (2√x), 10) times that entry of `v`.",
            mistakes=[
                Mistake(
                    lambda x, v: 0.5 * v / np.sqrt(x),
                    "These are the root's own slopes, with no cap. Is your rule attached with `defjvp`?",
                ),
                Mistake(lambda x, v: _capped_slope(x), "You returned the slope. Multiply it by the tangent."),
                Mistake(
                    lambda x, v: np.minimum(0.5 * v / np.sqrt(x), 10),
                    "You capped the product. Cap the slope alone, so that the rule is linear in the tangent.",
                ),
            ],
        ),
        Values(
            _sqrt_slope_cases,
            lambda x, v: _capped_slope(x) * v,
            call=lambda answer, x, v: jax.vjp(answer, x)[1](v)[0],
            shown="jax.vjp(capped_sqrt, x)[1](v)[0]",
            think="Reverse mode runs your rule backwards, so it must be a finite slope times the tangent.",
        ),
    ],
    advice={
        Raised.matching(
            "to a custom_vjp function"
        ): "`custom_vjp` gives up forward mode. `custom_jvp` serves both modes."
    },
)
