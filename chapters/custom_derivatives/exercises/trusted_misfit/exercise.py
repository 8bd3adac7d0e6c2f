from collections.abc import Iterator
from functools import partial
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, hard


def _sensor_cases(rng: np.random.Generator, power: int) -> Iterator[Case]:
    yield (first := Case(levels=np.array([1.0, 2.0, 3.0]), readings=np.array([0.0, 2.0, 6.0])))
    yield Case(levels=rng.normal(size=7), readings=3 * rng.normal(size=7))
    yield from hard.aliased(first, "readings", "levels")
    far = {"levels": np.array([0.7, -1.3, 2.1]), "readings": np.array([-1.6, 0.4, 5.2])}
    yield (case := hard.vary(first, far, "Here no reading is close to its level."))
    yield from hard.scales(case, "levels", "readings", power=power)
    yield from hard.offset(case, "levels", "readings")


def _trusted_misfit(levels: np.ndarray, readings: np.ndarray) -> float:
    errors = levels - readings
    return np.average(errors**2, weights=1 / (1 + errors**2))


def _divided_by_n(levels: np.ndarray, readings: np.ndarray) -> float:
    squares = (levels - readings) ** 2
    return np.mean(squares / (1 + squares))


def _trusted_gradients(levels: np.ndarray, readings: np.ndarray, above: bool, below: bool) -> Any:
    """The gradients, if the trust is also differentiated above or below the line of the fraction."""
    errors = levels - readings
    trust = 1 / (1 + errors**2)
    through_trust = -2 * errors * trust**2 * (above * errors**2 - below * _trusted_misfit(levels, readings))
    gradient = (2 * trust * errors + through_trust) / trust.sum()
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
            partial(_sensor_cases, power=1),
            lambda levels, readings: _trusted_gradients(levels, readings, False, False),
            call=lambda answer, levels, readings: jax.grad(answer, (0, 1))(levels, readings),
            shown="jax.grad(trusted_misfit, (0, 1))(levels, readings)",
            think="With t constant, it is 2 t e / Σ t for the levels, and minus that for the readings.",
            mistakes=[
                Mistake(
                    lambda levels, readings: _trusted_gradients(levels, readings, True, True),
                    "The gradient flows through the trust. Does the trust go through `stop_gradient`, and do "
                    "you use what that returns? It changes nothing in place.",
                ),
                Mistake(
                    lambda levels, readings: _trusted_gradients(levels, readings, False, True),
                    "The trust is constant in the upper sum, but not in the lower one.",
                ),
                Mistake(
                    lambda levels, readings: _trusted_gradients(levels, readings, True, False),
                    "The trust is constant in the lower sum, but not in the upper one.",
                ),
                Mistake(
                    lambda levels, readings: (0 * levels, 0 * readings),
                    "No gradient is left. The trust must be a constant, but e² must keep its derivative.",
                ),
            ],
        ),
    ],
)
