from collections.abc import Iterator
from functools import partial

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats

from ..shared import (
    SPARSE_SUMS,
    UNCHANGED,
    Stored,
    call_on_a_copy,
    random_matrix,
    stays_sparse,
    stored_matrix,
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
    yield Case(
        matrix=stored_matrix([1, 2, 5, 1, 6, 7], [[0, 0], [0, 1], [1, 3], [0, 0], [0, 3], [2, 0]], (2, 3)),
        readings=readings,
        steps=1,
        think="The 5, the 6 and the 7 are padding, and belong in no sum. So row 1 is empty, and so is "
        "column 2. What are their weights?",
    )
    yield Case(matrix=random_matrix(rng, (7, 5), 18, repeats=True), readings=rng.uniform(1, 3, 7), steps=4)


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        SIRT, the *simultaneous iterative reconstruction technique*, is gradient descent with a step size
        for each ray and each pixel. Let `r` hold 1 over each row's sum, and `c` hold 1 over each column's
        sum, with 0 for an empty row or column. Start from `x = 0` and repeat, `steps` times (at least once),

        `x = x + c * (matrix.T @ (r * (readings - matrix @ x)))`.

        Return `x`, of shape (n,). `matrix` is a BCOO of shape (m, n) with positive entries, and may have
        duplicates, and padding of any finite value. `readings` has shape (m,). When it passes, try it on
        `scanner`.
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
                    "You left out `c`, so a pixel that many rays cross is corrected many times over.",
                ),
                Mistake(
                    lambda matrix, readings, steps: _sirt(matrix, readings, steps - 1),
                    "You took one step too few.",
                ),
                *(
                    Mistake(
                        partial(_sirt, count_padding=axes),
                        "Your sums count padding. An entry is padding if *either* index is too large, and "
                        "a sum that looks at only one of them misses that. A product with a vector of ones "
                        "looks at both.",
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
