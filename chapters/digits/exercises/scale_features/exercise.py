from collections.abc import Iterator

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, hard, no_loop


def _scaling_cases(rng: np.random.Generator) -> Iterator[Case]:
    features = np.array([[0.0, 1.0], [2.0, 5.0], [10.0, -3.0]])
    yield Case(features=features, mask=np.array([True, True, False]))
    yield Case(features=rng.normal(1, 2, size=(300, 1)), mask=rng.permutation(300) < 257)
    drawn = Case(
        features=rng.normal(size=(3, 2)) / 4 + [[1, -1], [5, 3], [-1, 1]], mask=np.array([True, False, True])
    )
    yield drawn
    middle = np.array([False, True, False])
    yield (
        one := hard.vary(drawn, {"mask": middle}, "Here there is one training row, so each variance is 0.")
    )
    yield hard.vary(drawn, {"mask": np.ones(3, bool)}, "Here no row is held out.")
    yield from hard.masked(drawn, "features", ~drawn.args["mask"][:, None], values=(np.nan, np.inf, 1e30))
    yield from hard.masked(one, "features", ~middle[:, None], values=(np.nan,))
    yield from hard.scales(drawn, "features", power=1, factors=[2.0**-20])
    yield from hard.scales(drawn, "features", power=0, factors=[2.0**20])
    yield from hard.offset(drawn, "features", by=2000)


def _scaled(features: np.ndarray, for_mean: np.ndarray, for_variance: np.ndarray) -> np.ndarray:
    return (features - for_mean.mean(axis=0)) / np.sqrt(for_variance.var(axis=0) + 0.1)


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Networks learn best from inputs of similar sizes. `features` has shape (n, d), with a row for each
        example. From each column subtract its mean, and divide by √(variance + 0.1), where the variance
        is the mean squared difference from that mean. Return all n rows. The boolean `mask`, of shape
        (n,), is true for the training rows, which are finite, and of which there is at least one. The others
        are held out, and must have no effect on the mean or the variance, even if they hold NaN. The starter
        leaks. Repair it.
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
                    "That is the result if the held-out rows are set to 0, but still count as rows. They "
                    "must be left out of each sum, and out of the count that it is divided by.",
                ),
                Mistake(
                    lambda features, mask: (
                        (features - features[mask].mean(axis=0))
                        / np.sqrt(features[mask].var(axis=0) * mask.sum() / max(mask.sum() - 1, 1) + 0.1)
                    ),
                    "That variance is divided by one less than the number of training rows. The task asks "
                    "for the plain mean of the squared differences.",
                ),
                Mistake(
                    lambda features, mask: _scaled(features, features[~mask], features[~mask]),
                    "That uses the mean and the variance of the held-out rows. `mask` is true for the "
                    "training rows.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "NonConcreteBooleanIndexError"
        ): "Indexing with a boolean mask gives a shape that depends on the data. Keep every "
        "row, and give the mask to the reductions as `where=`."
    },
    techniques=[no_loop("rows", lambda n: [floats(n, 3), jax.ShapeDtypeStruct((n,), bool)])],
)
