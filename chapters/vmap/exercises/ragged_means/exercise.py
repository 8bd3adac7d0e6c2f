from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, ints, no_loop


def _ragged_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(padded=np.array([[2.0, 4.0, 0.0, 0.0], [1.0, 2.0, 3.0, 6.0]]), lengths=np.array([2, 4]))
    yield Case(
        padded=np.array([[0.0, 6.0, 9.0], [5.0, 9.0, 9.0], [1.0, 0.0, 2.0]]),
        lengths=np.array([2, 1, 3]),
        think="Only `lengths` says where padding starts. A zero can be data, and padding need not be zero.",
    )
    lengths = rng.integers(1, 6, size=5)
    yield Case(
        padded=np.where(np.arange(6) < lengths[:, None], rng.normal(size=(5, 6)), np.nan),
        lengths=lengths,
        think="This padding is NaN, and 0 × NaN is NaN. Select the real samples with `jnp.where`.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Recordings of different lengths are stored as the rows of `padded`, of shape (b, n). The first
        `lengths[i]` entries of row i are real, and there is at least one. The rest can hold anything,
        even NaN. Return the mean of each row's real entries. The starter raises an error: repair it.
    """,
    hints=[
        "What shape would `row[:length]` have? Is it the same for every row?",
        "Keep all n entries. `jnp.arange(len(row)) < length` tells you which are real.",
        "Replace the padding by 0 with `jnp.where`, add up, and divide by `length`.",
    ],
    values=[
        Values(
            _ragged_cases,
            lambda padded, lengths: np.array(
                [row[:n].mean() for row, n in zip(padded, lengths, strict=True)]
            ),
            think="Row i has its real entries at positions 0 to `lengths[i] - 1`.",
            mistakes=[
                Mistake(
                    lambda padded, lengths: padded.mean(axis=1),
                    "You divided by the padded length. Divide by the number of real entries.",
                )
            ],
        )
    ],
    advice={
        Raised.matching(
            "IndexError|ConcretizationTypeError|NonConcreteBooleanIndexError"
        ): "Each row has its own length, so "
        "no slice or selection of its real entries has one shape. Keep all n entries, and mask the padding."
    },
    techniques=[no_loop("rows", lambda b: [floats(b, 6), ints(b)])],
)
