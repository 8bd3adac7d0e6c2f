from collections.abc import Iterator

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values


def _gappy_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(levels=np.array([1.0, 2.0, 3.0]), readings=np.array([2.0, np.nan, 1.0]))
    yield Case(levels=np.array([1.0, 0.5, 0.0]), readings=np.array([0.0, 1.5, 0.0]))
    yield Case(
        levels=rng.uniform(0, 3, 12), readings=np.where(np.arange(12) % 3, rng.uniform(0, 3, 12), np.nan)
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        The logger writes NaN when it misses a reading, though never for all of them. Return the mean of
        (level − reading)² over the hours that have one. Both arguments have shape (n,). The starter's value
        is right, but one step of gradient descent on it ruins a model. Repair it.
    """,
    hints=[
        "Print `jax.grad(gappy_misfit)` for three hours with one gap. Which entry is NaN?",
        "`nanmean` sends back 0 for a gap, and the square multiplies that by twice the difference: 0 × NaN.",
        "Replace the gaps' differences by 0 with `jnp.where` *before* squaring, and divide by the number "
        "of readings.",
    ],
    values=[
        Values(
            _gappy_cases,
            lambda levels, readings: np.nanmean((levels - readings) ** 2),
            think="Only a NaN is a gap: a reading of 0 is an empty tower. Average over the other hours. "
            "NaN is unequal even to itself, so find it with `jnp.isnan`.",
            mistakes=[
                Mistake(
                    lambda levels, readings: np.nansum((levels - readings) ** 2) / len(levels),
                    "You divided by the number of hours. Divide by the number of readings.",
                ),
                Mistake(
                    lambda levels, readings: np.mean((levels - np.nan_to_num(readings)) ** 2),
                    "The NaN has gone, but each gap now counts as a reading of 0. Leave those hours out.",
                ),
            ],
        ),
        Values(
            _gappy_cases,
            lambda levels, readings: np.nan_to_num(2 * (levels - readings)) / np.isfinite(readings).sum(),
            call=lambda answer, levels, readings: jax.grad(answer)(levels, readings),
            shown="jax.grad(gappy_misfit)",
            rule="The gradient with respect to `levels` is right, and is 0 at a gap.",
            think="Masking after the square is too late: on the way back, its slope is NaN, and 0 × NaN is "
            "NaN. Mask what goes into it.",
        ),
    ],
)
