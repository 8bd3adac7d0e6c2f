from collections.abc import Callable, Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard

from ..shared import Stored, random_matrix, stays_sparse, stored_matrix, stored_scales, with_entries


def _per_row(reduce: Callable[[list[float]], float], matrix: Stored, pixels: np.ndarray) -> np.ndarray:
    crossed = [list(pixels[row != 0]) for row in matrix.dense()]
    return np.array([reduce(values) if values else 0.0 for values in crossed])


def _brightest_cases(rng: np.random.Generator) -> Iterator[Case]:
    pixels = np.array([5.0, 7.0, 1.0, 6.0])
    first = Case(matrix=stored_matrix([1, 2, 3, 4], [[0, 1], [0, 3], [1, 0], [2, 2]], (3, 4)), pixels=pixels)
    yield first
    yield Case(
        matrix=stored_matrix([1, 2, 3, 4], [[1, 2], [0, 3], [1, 0], [0, 2]], (3, 4)),
        pixels=pixels,
        think="The last ray crosses no pixel. It still needs a place in the result, holding 0.",
    )
    yield Case(matrix=random_matrix(rng, (257, 5), 600, repeats=False), pixels=rng.uniform(0, 1, 5))
    yield with_entries(
        first,
        [1, 2, 3, 4],
        [[1, 3], [1, 1], [1, 0], [1, 2]],
        "Ray 1 crosses every pixel, and the others none.",
    )
    yield from hard.ties(first, "pixels")
    yield from hard.zeros(first, "pixels")
    yield from hard.scales(first, "pixels", power=1, factors=(2.0**-40, 2.0**40))
    yield from stored_scales(first, power=0)


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        `matrix` is a BCOO of shape (m, n), and ray i crosses pixel j if it stores an entry at [i, j]. Given
        `pixels`, of shape (n,) and never negative, return the largest pixel that each ray crosses, with shape
        (m,). A ray that crosses none gives 0. The stored values are positive, and play no part. The entries
        come in any order, each at its own position inside the matrix.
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
            think="Result i is the largest `pixels[j]` among the stored positions [i, j], or 0 if row i has "
            "none.",
            mistakes=[
                Mistake(
                    lambda matrix, pixels: (matrix.dense() * pixels).max(axis=1),
                    "These are the largest of the pixels multiplied by the stored values. Only the positions "
                    "of the entries matter here.",
                ),
                Mistake(
                    lambda matrix, pixels: _per_row(sum, matrix, pixels),
                    "These are the sums of the pixels on each ray. Keep only the largest.",
                ),
            ],
        )
    ],
    techniques=[stays_sparse("Work on `matrix.indices`.", lambda: floats(2000))],
)
