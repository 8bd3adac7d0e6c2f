from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, hard


def _swapped(matrix: np.ndarray, i: int, j: int) -> np.ndarray:
    matrix[[i, j]] = matrix[[j, i]]
    return matrix


def _overwritten(matrix: np.ndarray, target: int, source: int) -> np.ndarray:
    matrix[target] = matrix[source]
    return matrix


def _swap_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(matrix=np.array([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]), i=0, j=2))
    yield (drawn := Case(matrix=rng.normal(size=(3, 2)), i=1, j=0))
    yield Case(matrix=rng.normal(size=(3, 2)), i=1, j=1, think="A row swapped with itself stays as it was.")
    yield Case(matrix=rng.normal(size=(257, 4)), i=256, j=3)
    yield Case(
        matrix=np.array([[20_000_001], [-7], [3]]),
        i=2,
        j=1,
        think="This matrix has one column, of integers. They must come back exactly, and float32 cannot hold "
        "20,000,001.",
    )
    yield from hard.zeros(drawn, "matrix")
    yield from hard.ties(drawn, "matrix")
    yield from hard.scales(drawn, "matrix", power=1)
    yield hard.vary(
        first,
        {"matrix": np.array([[1e12, 2.0], [3.0, 4.0], [5.0, -1e12]])},
        "Here the rows differ greatly in size. A swap only moves numbers, so the small ones lose no digits.",
    )
    yield hard.vary(
        first,
        {"matrix": np.array([[np.nan, 2.0], [3.0, np.inf], [5.0, -np.inf]])},
        "Here `matrix` holds NaN and infinity. They move like any other value, and change no other entry.",
    )


_ROW_LOST = (
    "One row now appears twice, and the other is lost. Do two updates reach the result, and do both read "
    "from the matrix as it was before either?"
)


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Return `matrix`, of shape (n, m), with rows `i` and `j` exchanged. Both are from 0 to n − 1, and
        they may be equal. The entries may be any integers or floats, even NaN. The starter runs without an
        error, but swaps nothing. Repair it.
    """,
    hints=[
        "What happens to the array that each `.set` returns?",
        "If you rebind `matrix` on the first line, which row does `matrix[i]` read on the second?",
        "Chain the updates, as in `matrix.at[i].set(...).at[j].set(...)`. Then `matrix` is the old one "
        "throughout.",
    ],
    values=[
        Values(
            _swap_cases,
            _swapped,
            think="Row i should hold the old row j, and row j the old row i.",
            mistakes=[
                Mistake(
                    lambda matrix, i, j: matrix,
                    "The matrix came back unchanged. `.set` returns a new array: do you keep it?",
                ),
                Mistake(_overwritten, _ROW_LOST),
                Mistake(lambda matrix, i, j: _overwritten(matrix, j, i), _ROW_LOST),
            ],
        )
    ],
    advice={
        Raised.matching("non-tuple sequence"): (
            "NumPy takes a Python list as an index, and JAX does not. Make the list an array, as in "
            "`matrix[jnp.array([i, j])]`. The same goes for an index inside `.at[]`."
        )
    },
)
