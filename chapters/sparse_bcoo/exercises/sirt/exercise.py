from collections.abc import Iterator
from functools import partial

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard

from ..shared import (
    SPARSE_SUMS,
    UNCHANGED,
    Stored,
    call_on_a_copy,
    random_matrix,
    stays_sparse,
    stored_matrix,
    stored_scales,
    with_entries,
)


def _sirt(
    matrix: Stored,
    readings: np.ndarray,
    steps: int,
    *,
    by_pixel: bool = True,
    count_padding: tuple[int, ...] = (),
) -> np.ndarray:
    """`count_padding` makes a mistake: it adds the padding to the sums of rows (0) or of columns (1)."""
    dense = matrix.dense()
    sums = [dense.sum(axis=1), dense.sum(axis=0)]
    for axis in count_padding:
        counted = matrix.padding() & (matrix.indices[:, axis] < matrix.shape[axis])
        np.add.at(sums[axis], matrix.indices[counted, axis], matrix.data[counted])
    r, c = (np.array([1 / total if total else 0 for total in totals]) for totals in sums)
    x = np.zeros(matrix.shape[1])
    for _ in range(steps):
        x = x + (c if by_pixel else 1) * (dense.T @ (r * (readings - dense @ x)))
    return x


def _sirt_cases(rng: np.random.Generator) -> Iterator[Case]:
    readings = np.array([4.0, 8.0])
    yield Case(
        matrix=stored_matrix([1, 1, 1, 3], [[0, 0], [0, 1], [1, 1], [1, 2]], (2, 3)),
        readings=readings,
        steps=1,
    )
    indices = [[1, 2], [0, 0], [1, 1], [0, 1], [1, 2], [0, 0]]
    full = Case(matrix=stored_matrix([1, 2, 1, 3, 4, 0.5], indices, (2, 3)), readings=readings, steps=2)
    yield full
    yield Case(
        matrix=stored_matrix([1, 2, 5, 1, 6, 7], [[0, 0], [0, 1], [1, 3], [0, 0], [0, 3], [2, 0]], (2, 3)),
        readings=readings,
        steps=2,
        think="The 5, the 6 and the 7 are padding, and belong in no sum. So row 1 is empty, and so is "
        "column 2. What are their weights?",
    )
    yield Case(
        matrix=random_matrix(rng, (257, 5), 400, repeats=True), readings=rng.uniform(1, 3, 257), steps=4
    )
    yield hard.vary(
        full, {"readings": np.array([-4.0, 8.0])}, "Noise can make a reading negative, and so a pixel too."
    )
    yield from hard.zeros(full, "readings")
    yield from hard.scales(full, "readings", power=1, factors=(2.0**-40, 2.0**20))
    yield from stored_scales(full, power=-1)
    yield with_entries(
        full,
        [1, 2, 1, 3, 4, 0.5],
        [[1, 0], [1, 2]] * 3,
        "Row 0 and column 1 are empty. Their sums are 0, and their weights must be 0 too.",
    )
    yield with_entries(
        full,
        [2.0**-30, 2, 2.0**-30, 3, 2.0**-29, 0.5],
        indices,
        "The entries of row 1 are tiny beside those of row 0. The row is not empty, and counts as any other.",
    )
    yield with_entries(
        full,
        [1, 2, 1, 3, 1e30, -2],
        [*indices[:4], [0, 9], [7, 0]],
        "The last two entries are padding. One is huge and one is negative, and neither belongs in any sum.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        SIRT, the *simultaneous iterative reconstruction technique*, is gradient descent with a step size
        for each ray and each pixel. Let `r` hold 1 over each row's sum, and `c` hold 1 over each column's
        sum, with 0 for an empty row or column. Start from `x = 0` and repeat, `steps` times (at least once),

        `x = x + c * (matrix.T @ (r * (readings - matrix @ x)))`.

        Return `x`, of shape (n,). `matrix` is a BCOO of shape (m, n) with positive entries, and may have
        duplicates, and padding: entries of any finite value with an index that is too large. `readings` has
        shape (m,). When it passes, try it on `scanner`.
    """,
    hints=[
        "Which vector can you multiply a matrix by to get its row sums? And its column sums?",
        "`matrix @ jnp.ones(n)` and `matrix.T @ jnp.ones(m)` are dense, and leave out the padding. Some of "
        "their entries may be 0.",
        "Invert with `jnp.where(sums > 0, 1 / sums, 0)`, once, and then use a Python `for` loop.",
    ],
    values=[
        Values(
            _sirt_cases,
            _sirt,
            call=call_on_a_copy,
            rule=UNCHANGED,
            static=["steps"],
            think="`r` weights the rays and `c` the pixels. Each step starts from the last.",
            mistakes=[
                Mistake(
                    lambda matrix, readings, steps: _sirt(matrix, readings, steps, by_pixel=False),
                    "That is the result without `c`: a pixel that many rays cross is corrected many times "
                    "over.",
                ),
                Mistake(
                    lambda matrix, readings, steps: _sirt(matrix, readings, steps - 1),
                    "That is `x` after one step too few.",
                ),
                *(
                    Mistake(
                        partial(_sirt, count_padding=axes),
                        "That is the result if the sums count padding. An entry is padding if *either* index "
                        "is too large. Does one of your sums look at only one index? A product with a vector "
                        "of ones looks at both.",
                    )
                    for axes in [(0,), (1,), (0, 1)]
                ),
            ],
        )
    ],
    techniques=[
        stays_sparse(
            "Keep `r` and `c` as vectors, and multiply the matrix only by vectors.",
            lambda: floats(3000),
            static=(2,),
        )
    ],
    advice=SPARSE_SUMS,
)
