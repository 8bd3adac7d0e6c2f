from collections.abc import Iterator
from functools import partial
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, NotFinite, Values, hard


def _gappy_cases(rng: np.random.Generator, power: int, **more: Any) -> Iterator[Case]:
    yield (first := Case(levels=np.array([1.0, 2.0, 3.0]), readings=np.array([2.0, np.nan, 1.0]), **more))
    yield Case(
        levels=np.array([1.0, 0.5, 0.0]),
        readings=np.array([0.0, 1.5, 0.0]),
        think="Here there is no gap. A reading of 0 is an empty tower, and counts like any other.",
        **more,
    )
    yield Case(levels=rng.uniform(0, 3, 3), readings=rng.uniform(0, 3, 3) * [np.nan, 1, 1], **more)
    yield Case(levels=rng.uniform(0, 3, 257), readings=rng.uniform(0, 3, 257), **more)
    yield hard.vary(first, {"readings": np.array([1.0, np.nan, 3.0])}, "Here every reading equals its level.")
    yield hard.vary(first, {"readings": np.array([np.nan, np.nan, 1.0])}, "Here only one hour has a reading.")
    signed = {"levels": np.array([0.7, -1.3, -2.1]), "readings": np.array([-1.0, 0.4, np.nan])}
    yield (case := hard.vary(first, signed, "Here some levels and readings are negative. Only NaN is a gap."))
    yield from hard.scales(case, "levels", "readings", power=power)
    yield from hard.offset(case, "levels", "readings")


def _gradient_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from (cases := list(_gappy_cases(rng, power=1, factor=1.0)))
    think = "Here the result is part of a larger function, so the gradient is multiplied by `factor` too."
    for factor in (-3.0, 2.0**-30):
        yield hard.vary(cases[0], {"factor": factor}, think, scale=abs(factor))


def _gradient(levels: np.ndarray, readings: np.ndarray, factor: float) -> np.ndarray:
    return factor * np.nan_to_num(2 * (levels - readings)) / np.isfinite(readings).sum()


def _gradient_of_a_multiple(answer: Any, levels: Any, readings: Any, factor: Any) -> Any:
    return jax.grad(lambda levels: factor * answer(levels, readings))(levels)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        The logger writes NaN when it misses a reading, though never for all of them. Return the mean of
        (level − reading)² over the hours that have one. Both arguments have shape (n,), and all their other
        numbers are finite. The starter's value is right, but one step of gradient descent on it ruins a
        model. Repair it.
    """,
    hints=[
        "Print `jax.grad(gappy_misfit)` for three hours with one gap. Which entry is NaN?",
        "`nanmean` sends back 0 for a gap, and the square multiplies that by twice the difference: 0 × NaN.",
        "Replace the gaps' differences by 0 with `jnp.where` *before* squaring, and divide by the number "
        "of readings.",
    ],
    values=[
        Values(
            partial(_gappy_cases, power=2),
            lambda levels, readings: np.nanmean((levels - readings) ** 2),
            think="The mean is over the hours whose reading is not NaN, and over no others.",
            mistakes=[
                Mistake(
                    lambda levels, readings: np.nansum((levels - readings) ** 2) / len(levels),
                    "That is the sum of the squares divided by the number of hours. The task divides by the "
                    "number of readings.",
                ),
                Mistake(
                    lambda levels, readings: np.mean((levels - np.nan_to_num(readings)) ** 2),
                    "In this result, each gap counts as a reading of 0. Leave those hours out.",
                ),
            ],
        ),
        Values(
            _gradient_cases,
            _gradient,
            call=_gradient_of_a_multiple,
            shown="jax.grad of factor * gappy_misfit(levels, readings)",
            rule="The gradient with respect to `levels` is right, and is 0 at a gap.",
            think="The gradient is `factor` × 2 × (level − reading) divided by the number of readings, and "
            "0 at a gap.",
        ),
    ],
    advice={
        NotFinite.where(lambda failure: failure.position and not failure.expected.any()): (
            "The value is right, but the gradient is not finite where every reading equals its level. Do you "
            "take a norm or a square root? Its derivative at 0 is not finite, even if you square it again."
        ),
        NotFinite.where(lambda failure: failure.position): (
            "The value is right, but the gradient is not finite. Does a gap's NaN go into a square or a "
            "product? Masking afterwards is too late: on the way back, 0 × NaN is NaN."
        ),
        NotFinite: "A gap must play no part in the result. `jnp.isnan` finds the gaps, and `== jnp.nan` does "
        "not. `jnp.where` removes them, and multiplying by a mask does not.",
    },
)
