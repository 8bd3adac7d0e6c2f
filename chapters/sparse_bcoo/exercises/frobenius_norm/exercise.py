from collections.abc import Iterator
from typing import Any

import jax
import numpy as np
from jax.experimental.sparse import BCOO

from jaxbook.checking import Case, Exercise, Mistake, Values

from ..shared import random_matrix, stays_sparse, stored_matrix, stored_scales, with_entries


def _norm_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(matrix=stored_matrix([1, 4, 2], [[0, 1], [1, 2], [0, 1]], (2, 3))))
    yield Case(matrix=stored_matrix([3, 7, -4], [[1, 0], [2, 3], [0, 2]], (2, 3)))
    yield Case(matrix=random_matrix(rng, (5, 3), 257, repeats=True, low=-2))
    for data, indices, think in [
        (
            [3, 7, 5],
            [[1, 0], [0, 3], [2, 1]],
            "The 7 and the 5 are padding: one index that is too large is enough.",
        ),
        (
            [3, -1e30, 4],
            [[1, 0], [9, 9], [0, 2]],
            "The huge value is padding, and must not affect the result.",
        ),
        ([6, 7, 5], [[2, 3], [2, 3], [2, 3]], "Every entry is padding, so the matrix is 0 throughout."),
        ([5, 0, -5], [[1, 1], [0, 0], [1, 1]], "The 5 and the −5 cancel, so the matrix is 0 throughout."),
        ([1, 2, -7], [[0, 0], [0, 0], [0, 0]], "All three entries are at one position."),
    ]:
        yield with_entries(first, data, indices, think)
    yield from stored_scales(first, power=1)


def _call_compiled(answer: Any, matrix: BCOO) -> Any:
    """Outside `jit`, `sum_duplicates` takes seconds to compile its many steps one by one."""
    with jax.disable_jit(False):
        return jax.jit(answer)(matrix)


_SQUARED_FIRST = (
    "That is the result of squaring each stored entry by itself. Duplicates must be added first: (a + b)² is "
    "not a² + b²."
)

EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        The *Frobenius norm* of a matrix is the square root of the sum of the squares of its elements. Return
        it for a BCOO that may have duplicates, and padding: entries of any finite value with an index that is
        too large. The matrix has under a billion elements. The starter raises no error, and is right for `S`,
        but not for every matrix: repair it.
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
            call=_call_compiled,
            shown="jax.jit(frobenius_norm)",
            think="The result should equal `jnp.linalg.norm(matrix.todense())`. Padding must not count.",
            mistakes=[
                Mistake(
                    lambda matrix: np.linalg.norm([value for _, value in matrix.entries()]),
                    _SQUARED_FIRST,
                ),
                Mistake(lambda matrix: np.linalg.norm(matrix.data), _SQUARED_FIRST),
                Mistake(
                    lambda matrix: np.hypot(
                        np.linalg.norm(matrix.dense()), matrix.data[matrix.padding()].sum()
                    ),
                    "That result includes the padding. Do you rely on `sum_duplicates` to clear it? With "
                    "`nse=`, old padding keeps its value. Leave out the entries whose indices are outside "
                    "the matrix.",
                ),
                Mistake(
                    lambda matrix: np.sum(matrix.dense() ** 2),
                    "That is the sum of the squares. The norm is its square root.",
                ),
            ],
        )
    ],
    techniques=[
        stays_sparse(
            "Does it call `todense`, which builds every element, or compare every entry with every other, as "
            "`matrix * matrix` does? Merging the duplicates needs neither."
        )
    ],
)
