from collections.abc import Iterator

import numpy as np
import scipy.sparse

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard

from ..shared import (
    UNCHANGED,
    Stored,
    call_on_a_copy,
    random_matrix,
    stays_sparse,
    stored_matrix,
    stored_scales,
    with_entries,
)


def _keep(matrix: Stored, kept: np.ndarray) -> scipy.sparse.coo_array:
    return scipy.sparse.coo_array(np.where(kept, matrix.dense(), 0))


def _drop_cases(rng: np.random.Generator) -> Iterator[Case]:
    indices = [[0, 1], [0, 2], [1, 0], [1, 2]]
    yield (first := Case(matrix=stored_matrix([1, 4, 3, 0.5], indices, (2, 3)), threshold=2.0))
    yield Case(matrix=stored_matrix([-5, 2, -1, 3], indices, (2, 3)), threshold=2.0)
    yield Case(matrix=stored_matrix([1, 4, 3, 0.5], indices, (2, 3)), threshold=9.0)
    yield Case(matrix=random_matrix(rng, (1, 300), 257, repeats=False, low=-2), threshold=1.0)
    yield with_entries(
        first,
        [-2, 2 - 2.0**-20, 2 + 2.0**-20, 2.0**-20 - 2],
        indices,
        "The first entry is exactly −2. The second and the last are a millionth nearer to 0 than the "
        "threshold is, and the third is a millionth further away.",
    )
    yield with_entries(
        first,
        [7, -4, 1, 8],
        [[2, 3], [1, 1], [0, 0], [0, 3]],
        "The 7 and the 8 are padding, so they are no part of the matrix, or of the result.",
    )
    yield hard.vary(first, {"threshold": 0.0}, "No absolute value is below 0, so every entry stays.")
    think = "The threshold is negative. No absolute value is below it, so every entry stays."
    yield hard.vary(first, {"threshold": -2.0}, think)
    think = "Two entries equal the threshold in absolute value, so they stay. One stored value is 0."
    yield hard.vary(with_entries(first, [18.1, 0, -18.1, 18], indices, think), {"threshold": 18.1}, think)
    for case in stored_scales(first, power=1):
        yield hard.vary(case, {"threshold": 2 * case.scale}, case.think)


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Return a BCOO like `matrix`, but with 0 wherever its absolute value is below `threshold`. No position
        is stored twice. The starter would be right if it were not for `jit`: repair it.
    """,
    hints=[
        "What is the `nse` of the starter's result? Can JAX know it from shapes alone?",
        "Keep every slot. What can you put in a slot so that it adds nothing to the matrix?",
        "Use `jnp.where(keep, matrix.data, 0)`, and leave the indices as they are.",
    ],
    values=[
        Values(
            _drop_cases,
            lambda matrix, threshold: _keep(matrix, abs(matrix.dense()) >= threshold),
            call=call_on_a_copy,
            rule=UNCHANGED,
            think="An entry stays, unchanged, if its absolute value is at least the threshold.",
            mistakes=[
                Mistake(
                    lambda matrix, threshold: _keep(matrix, matrix.dense() >= threshold),
                    "A large negative entry was dropped. Do you compare absolute values?",
                ),
                Mistake(
                    lambda matrix, threshold: _keep(matrix, abs(matrix.dense()) > threshold),
                    "An entry that equals the threshold is not below it, and should stay.",
                ),
            ],
        )
    ],
    techniques=[stays_sparse("Work on `matrix.data`, which has one number for each stored entry.", floats)],
)
