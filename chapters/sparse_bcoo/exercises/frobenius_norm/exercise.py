from collections.abc import Iterator

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values

from ..shared import random_matrix, stays_sparse, stored_matrix


def _norm_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(matrix=stored_matrix([1, 4, 2], [[0, 1], [1, 2], [0, 1]], (2, 3)))
    yield Case(matrix=stored_matrix([3, 7, -4], [[1, 0], [2, 3], [0, 2]], (2, 3)))
    yield Case(matrix=random_matrix(rng, (5, 3), 20, repeats=True, low=-2))


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        The *Frobenius norm* of a matrix is the square root of the sum of the squares of its elements.
        Return it for a BCOO that may have duplicates, and padding that holds any finite value. The
        starter raises no error, and is right for `S`, but not for every matrix: repair it.
    """,
    hints=[
        "If 1 and 2 are stored at the same position, what should be squared?",
        "Merge the duplicates before you square. Under `jit`, you must say how many slots the result has.",
        "`matrix.sum_duplicates(nse=matrix.nse)` always has room. It does not clear the padding, so leave "
        "out the entries whose indices are not below `jnp.array(matrix.shape)`.",
    ],
    values=[
        Values(
            _norm_cases,
            lambda matrix: np.linalg.norm(matrix.dense()),
            # Outside jit, `sum_duplicates` takes seconds to compile its many steps one by one.
            call=lambda answer, matrix: jax.jit(answer)(matrix),
            shown="jax.jit(frobenius_norm)",
            think="The result should equal `jnp.linalg.norm(matrix.todense())`. Padding must not count.",
            mistakes=[
                Mistake(
                    lambda matrix: np.linalg.norm([value for _, value in matrix.entries()]),
                    "You squared each stored entry. Duplicates must be added first: (a + b)² is not a² + b².",
                ),
                Mistake(
                    lambda matrix: np.hypot(
                        np.linalg.norm(matrix.dense()), matrix.data[matrix.padding()].sum()
                    ),
                    "You counted the padding. With `nse=`, `sum_duplicates` does not clear it: old padding "
                    "keeps its value. Leave out the entries whose indices are outside the matrix.",
                ),
                Mistake(lambda matrix: np.sum(matrix.dense() ** 2), "The square root is missing."),
            ],
        )
    ],
    techniques=[
        stays_sparse(
            "`todense` builds every element, and `matrix * matrix` compares every entry with every other. "
            "Merge the duplicates instead."
        )
    ],
)
