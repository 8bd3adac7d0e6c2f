from collections.abc import Iterator
from functools import partial
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, hard


def _sensor_cases(rng: np.random.Generator, power: int, **more: Any) -> Iterator[Case]:
    yield (first := Case(levels=np.array([1.0, 2.0, 3.0]), readings=np.array([0.0, 2.0, 6.0]), **more))
    yield Case(levels=rng.normal(size=257), readings=3 * rng.normal(size=257), **more)
    yield from hard.aliased(first, "readings", "levels")
    far = {"levels": np.array([0.7, -1.3, 2.1]), "readings": np.array([-1.6, 0.4, 5.2])}
    yield (case := hard.vary(first, far, "Here no reading is close to its level."))
    yield from hard.scales(case, "levels", "readings", power=power)
    yield from hard.offset(case, "levels", "readings")
    yield from hard.zeros(case, "levels")


def _gradient_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from (cases := list(_sensor_cases(rng, power=1, factor=1.0)))
    think = "Here the result is part of a larger function, so the gradients are multiplied by `factor` too."
    for factor in (-3.0, 2.0**-30):
        yield hard.vary(cases[0], {"factor": factor}, think, scale=abs(factor))


def _gradients_of_a_multiple(answer: Any, levels: Any, readings: Any, factor: Any) -> Any:
    return jax.grad(lambda *args: factor * answer(*args), (0, 1))(levels, readings)


def _trusted_misfit(levels: np.ndarray, readings: np.ndarray) -> float:
    errors = levels - readings
    return np.average(errors**2, weights=1 / (1 + errors**2))


def _divided_by_n(levels: np.ndarray, readings: np.ndarray) -> float:
    squares = (levels - readings) ** 2
    return np.mean(squares / (1 + squares))


def _trusted_gradients(
    levels: np.ndarray, readings: np.ndarray, factor: float, above: bool, below: bool
) -> Any:
    """The gradients, if the trust is also differentiated above or below the line of the fraction."""
    errors = levels - readings
    trust = 1 / (1 + errors**2)
    through_trust = -2 * errors * trust**2 * (above * errors**2 - below * _trusted_misfit(levels, readings))
    gradient = factor * (2 * trust * errors + through_trust) / trust.sum()
    return gradient, -gradient


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Some sensors are faulty, so a reading far from the model should count for little. `levels` and
        `readings` have shape (n,). With the errors e = levels − readings and the trust t = 1 / (1 + e²),
        return Σ t e² / Σ t. A fit must not gain by changing whom it trusts, so the gradient with respect to
        either argument must treat every t as a constant.
    """,
    hints=[
        "The errors reach the result by three routes. Which should carry a derivative?",
        "`jax.lax.stop_gradient` returns its argument, which JAX then treats as a constant.",
        "Write `trust = jax.lax.stop_gradient(1 / (1 + errors**2))`, and use it in both sums.",
    ],
    values=[
        Values(
            partial(_sensor_cases, power=2),
            _trusted_misfit,
            think="The value is the mean of e², weighted by the trust: Σ t e² / Σ t.",
            mistakes=[
                Mistake(_divided_by_n, "That is Σ t e² / n. Divide by the sum of the trust, and not by n.")
            ],
        ),
        Values(
            _gradient_cases,
            partial(_trusted_gradients, above=False, below=False),
            call=_gradients_of_a_multiple,
            shown="jax.grad of factor * trusted_misfit(levels, readings)",
            think="With t constant, it is `factor` × 2 t e / Σ t for the levels, and minus that for the "
            "readings.",
            mistakes=[
                Mistake(
                    partial(_trusted_gradients, above=True, below=True),
                    "The gradient flows through the trust. Does the trust go through `stop_gradient`, and do "
                    "you use what that returns? It changes nothing in place.",
                ),
                Mistake(
                    partial(_trusted_gradients, above=False, below=True),
                    "The trust is constant in the upper sum, but not in the lower one.",
                ),
                Mistake(
                    partial(_trusted_gradients, above=True, below=False),
                    "The trust is constant in the lower sum, but not in the upper one.",
                ),
                Mistake(
                    lambda levels, readings, factor: (0 * levels, 0 * readings),
                    "No gradient is left. The trust must be a constant, but e² must keep its derivative.",
                ),
            ],
        ),
    ],
)
