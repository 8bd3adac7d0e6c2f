from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values


def _gauge_residuals(volts: np.ndarray, depths: np.ndarray) -> np.ndarray:
    return np.polyval(np.polyfit(volts, depths, 1), volts) - depths


def _gauge_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(volts=np.array([0.0, 1.0, 2.0, 3.0]), depths=np.array([1.0, 2.0, 2.0, 5.0]))
    yield Case(volts=np.array([0.0, 1.0, 2.0]), depths=np.array([1.0, 2.0, 3.0]))
    volts = rng.uniform(0, 5, 20)
    yield Case(volts=volts, depths=0.6 * volts + rng.normal(0, 0.2, 20))


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        A gauge gives `volts` at known `depths`, both of shape (n,), and the volts are not all equal. Fit a
        straight line from volts to depth by least squares, and return the root mean square of its errors.
        The starter condemns every gauge, and `diagnose` finds nothing. Try a case whose answer you know.
    """,
    hints=[
        "What should three points on a perfect line give? Which is the first value to surprise you?",
        'Print the shape of `errors`, or run it inside `with jax.numpy_rank_promotion("raise"):`.',
        "`design @ line` has shape (n, 1), and `depths` (n,). Pass `depths` to `lstsq` as it is.",
    ],
    values=[
        Values(
            _gauge_cases,
            lambda volts, depths: np.sqrt(np.mean(_gauge_residuals(volts, depths) ** 2)),
            think="Fit the depth from the volts. There is one error for each of the n points: square them, "
            "take the mean, and then the root.",
            mistakes=[
                Mistake(
                    lambda volts, depths: np.sqrt(
                        np.mean(((_gauge_residuals(volts, depths) + depths)[:, None] - depths) ** 2)
                    ),
                    "Every prediction is compared with every depth: (n, 1) and (n,) broadcast to (n, n).",
                ),
                Mistake(
                    lambda volts, depths: np.linalg.norm(_gauge_residuals(volts, depths)),
                    "That is the root of the sum of the squares. Take their mean.",
                ),
            ],
        )
    ],
)
