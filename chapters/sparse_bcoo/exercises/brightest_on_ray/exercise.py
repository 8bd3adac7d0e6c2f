from collections.abc import Callable, Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats

from ..shared import Stored, random_matrix, stays_sparse, stored_matrix


def _per_row(reduce: Callable[[list[float]], float], matrix: Stored, pixels: np.ndarray) -> np.ndarray:
    crossed = [list(pixels[row != 0]) for row in matrix.dense()]
    return np.array([reduce(values) if values else 0.0 for values in crossed])


def _brightest_cases(rng: np.random.Generator) -> Iterator[Case]:
    pixels = np.array([5.0, 7.0, 1.0, 6.0])
    yield Case(matrix=stored_matrix([1, 2, 3, 4], [[0, 1], [0, 3], [1, 0], [2, 2]], (3, 4)), pixels=pixels)
    yield Case(
        matrix=stored_matrix([1, 2, 3, 4], [[1, 2], [0, 3], [1, 0], [0, 2]], (3, 4)),
        pixels=pixels,
        think="The last ray crosses no pixel. It still needs a place in the result, holding 0.",
    )
    yield Case(matrix=random_matrix(rng, (7, 5), 14, repeats=False), pixels=rng.uniform(0, 1, 5))


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        `matrix` is a BCOO of shape (m, n), and ray i crosses pixel j if it stores an entry at [i, j].
        Given `pixels`, of shape (n,) and never negative, return the largest pixel that each ray crosses,
        with shape (m,). A ray that crosses none gives 0. The stored values are positive, and play no
        part. The entries come in any order, each at its own position inside the matrix.
    """,
    hints=[
        "Of gather, multiply and scatter-add, which step stays, which goes, and which changes?",
        "`pixels[columns]` is the pixel of each stored entry. `.at[rows]` has other methods besides `add`.",
        "Start from `jnp.zeros(matrix.shape[0])`, and use `.at[rows].max(...)`.",
    ],
    values=[
        Values(
            _brightest_cases,
            lambda matrix, pixels: _per_row(max, matrix, pixels),
            think="Gather by column, and scatter by row. Several entries may share a row.",
            mistakes=[
                Mistake(
                    lambda matrix, pixels: (matrix.dense() * pixels).max(axis=1),
                    "You multiplied by the stored values. Only their positions matter here.",
                ),
                Mistake(
                    lambda matrix, pixels: _per_row(sum, matrix, pixels),
                    "You added up the pixels on each ray. Keep only the largest.",
                ),
            ],
        )
    ],
    techniques=[stays_sparse("Work on `matrix.indices`.", lambda: floats(2000))],
)
