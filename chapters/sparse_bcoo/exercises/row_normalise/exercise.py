from collections.abc import Iterator

import numpy as np
import scipy.sparse

from jaxbook.checking import Case, Exercise, Mistake, Values

from ..shared import (
    SPARSE_SUMS,
    UNCHANGED,
    call_on_a_copy,
    stays_sparse,
    stored_matrix,
    stored_scales,
    with_entries,
)


def _normalised(dense: np.ndarray) -> scipy.sparse.coo_array:
    return scipy.sparse.coo_array(np.array([row / row.sum() if row.any() else row for row in dense]))


def _normalise_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(matrix=stored_matrix([1, 3, 2, 6], [[0, 0], [0, 1], [1, 1], [1, 2]], (2, 3))))
    yield Case(
        matrix=stored_matrix([1, 2, 4, 1], [[0, 2], [0, 0], [0, 2], [0, 1]], (2, 3)),
        think="Position [0, 2] is stored twice, and row 1 is empty. An empty row must stay 0, not 0 / 0.",
    )
    indices = np.stack([np.resize([260, 1, 299], 257), rng.integers(3, size=257)], axis=1)
    yield Case(
        matrix=stored_matrix(rng.uniform(0.5, 2, 257), indices, (300, 3)),
        think="This matrix has 300 rows and 257 stored entries. Most rows are empty, and the last is not.",
    )
    yield with_entries(
        first,
        [3e-9, 2e6, 1e-9, 6e6],
        [[1, 2], [0, 0], [1, 0], [0, 1]],
        "One row is huge, and the other is tiny. Each is divided by its own sum, however small that is.",
    )
    yield with_entries(
        first, [1, 0.25, 2, 4], [[1, 1], [0, 2], [1, 1], [1, 1]], "Each row uses only one position."
    )
    yield from stored_scales(first, power=0, factors=(2.0**-70, 2.0**70))


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        If each row of the scanner summed to 1, a reading would be the *average* pixel on its ray. Given
        a BCOO of shape (m, n), divide each row by its sum, and return a BCOO. Empty rows stay empty. The
        stored entries are positive, and may be of any size, unsorted or repeated. None is padding.
    """,
    hints=[
        "Which of `data` and `indices` has to change? What must each stored entry be divided by?",
        "The row sums are `matrix @ jnp.ones(n)`, or a scatter-add of `data`. Both add up duplicates.",
        "Gather each entry's own sum with `sums[matrix.indices[:, 0]]`, divide `data` by that, and build a "
        "BCOO with the same indices.",
    ],
    values=[
        Values(
            _normalise_cases,
            lambda matrix: _normalised(matrix.dense()),
            call=call_on_a_copy,
            rule=UNCHANGED,
            think="The result is a BCOO in which each entry is divided by the sum of its own row. An empty "
            "row has no entries to divide.",
            mistakes=[
                Mistake(
                    lambda matrix: _normalised(matrix.dense().T).T,
                    "Here the columns sum to 1, and not the rows. The row of each entry is "
                    "`matrix.indices[:, 0]`.",
                ),
                Mistake(
                    lambda matrix: scipy.sparse.coo_array(matrix.dense() / matrix.dense().sum()),
                    "These entries are divided by the sum of the whole matrix. Each row has its own sum.",
                ),
            ],
        )
    ],
    techniques=[
        stays_sparse(
            "You need one sum for each row, and one division for each stored entry. Does it call `todense` "
            "on the matrix, or multiply two sparse matrices?"
        )
    ],
    advice=SPARSE_SUMS,
)
