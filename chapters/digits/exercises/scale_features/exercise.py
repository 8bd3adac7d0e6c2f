from collections.abc import Iterator

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, no_loop


def _scaling_cases(rng: np.random.Generator) -> Iterator[Case]:
    features = np.array([[0.0, 1.0], [2.0, 5.0], [10.0, -3.0]])
    yield Case(features=features, mask=np.array([True, True, False]))
    yield Case(features=rng.normal(size=(4, 4)), mask=np.array([False, False, True, False]))
    yield Case(features=rng.normal(1, 2, size=(12, 5)), mask=rng.permutation(12) < 8)


def _scaled(features: np.ndarray, for_mean: np.ndarray, for_variance: np.ndarray) -> np.ndarray:
    return (features - for_mean.mean(axis=0)) / np.sqrt(for_variance.var(axis=0) + 0.1)


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Networks learn best from inputs of similar sizes. `features` has shape (n, d), with a row for each
        example. From each column subtract its mean, and divide by √(variance + 0.1), where the variance
        is the mean squared difference from that mean. Return all n rows. The boolean `mask`, of shape
        (n,), is true for the training rows, of which there is at least one. The others are held out, and
        must have no effect on the mean or the variance. The starter leaks. Repair it.
    """,
    hints=[
        "If you changed a held-out row, which of the starter's three lines would notice?",
        "`features[mask]` has a shape that depends on the data. Keep every row, and leave some out "
        "of the sums.",
        "`mean` and `var` both take `where=`, which must broadcast to (n, d): pass `mask[:, None]`.",
    ],
    values=[
        Values(
            _scaling_cases,
            lambda features, mask: _scaled(features, features[mask], features[mask]),
            atol=1e-4,  # Admits mean(x²) − mean(x)², which cancels.
            think="Take the mean and the variance of the rows where `mask` is true, and apply them "
            "to every row.",
            mistakes=[
                Mistake(
                    lambda features, mask: _scaled(features, features[mask], features),
                    "The mean is right, but the variance still sees the held-out rows.",
                ),
                Mistake(
                    lambda features, mask: _scaled(features, features, features),
                    "The mean and the variance both see the held-out rows.",
                ),
                Mistake(
                    lambda features, mask: _scaled(features, *[features * mask[:, None]] * 2),
                    "You set the held-out rows to 0, but they still count as rows. Divide by `mask.sum()`.",
                ),
                Mistake(
                    lambda features, mask: _scaled(features, features[~mask], features[~mask]),
                    "You learnt from the held-out rows. `mask` is true for the training rows.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "NonConcreteBooleanIndexError"
        ): "`features[mask]` has a shape that depends on the data. Keep every "
        "row, and give the mask to the reductions as `where=`."
    },
    techniques=[no_loop("rows", lambda n: [floats(n, 3), jax.ShapeDtypeStruct((n,), bool)])],
)
