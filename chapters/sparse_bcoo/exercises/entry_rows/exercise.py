from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, constant_size, hard, ints, no_large_intermediate


def _entry_rows(indptr: np.ndarray, nse: int) -> np.ndarray:
    rows = np.full(nse, len(indptr) - 1)
    for row in range(len(indptr) - 1):
        rows[indptr[row] : indptr[row + 1]] = row
    return rows


def _pointer_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(indptr=np.array([0, 2, 3, 4]), nse=4))
    yield Case(
        indptr=np.array([0, 0, 0, 4]),
        nse=4,
        think="Rows 0 and 1 are empty, so three pointers are equal, and every entry is in row 2.",
    )
    yield Case(
        indptr=np.array([0, 1, 2, 2]),
        nse=4,
        think="The rows end at entry 2, so the last two entries are padding. Their row is m.",
    )
    lengths = np.concatenate([rng.integers(0, 4, 9), [257], np.zeros(260, int), rng.integers(1, 4, 9)])
    yield Case(
        indptr=np.append(0, lengths.cumsum()),
        nse=int(lengths.sum()) + 1,
        think="Row 9 has 257 entries, and 260 empty rows follow it. The last entry is padding.",
    )
    yield Case(indptr=np.array([0, 1]), nse=1, think="There is one row, and it has the only entry.")
    for pointers, think in [
        ([0, 1, 1, 4], "Row 1 is empty, so the row numbers skip it."),
        ([0, 4, 4, 4], "Row 0 has every entry. The last two rows are empty, and there is no padding."),
        ([0, 1, 1, 1], "Only the first entry is in a row. The rest are padding, and their row is m."),
        ([0, 0, 0, 0], "Every row is empty, so all the entries are padding, and their row is m."),
    ]:
        yield hard.vary(first, {"indptr": np.array(pointers)}, think)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Undo BCSR's compression. Given the m + 1 row pointers `indptr` and the number of stored entries
        `nse`, return the row of each entry, with shape (nse,). So `[0, 2, 3, 4]` and 4 give
        `[0, 0, 1, 2]`. Rows may be empty. Entries from `indptr[-1]` onwards are padding: give them row m.
    """,
    hints=[
        "Entry k is in row 2. How many rows have ended at or before k?",
        "The row number goes up by one at each of `indptr[1:]`, and by two where two of them are equal.",
        "Scatter-add a 1 at each of `indptr[1:]` into `nse` zeros, and take `jnp.cumsum`.",
    ],
    values=[
        Values(
            _pointer_cases,
            _entry_rows,
            static=["nse"],
            think="Row i owns the entries from `indptr[i]` up to, but not including, `indptr[i + 1]`. "
            "Any entries after the last row get row m.",
            mistakes=[
                Mistake(
                    lambda indptr, nse: _entry_rows(indptr, nse) + 1,
                    "Every row is one too high. Do you count the first pointer, 0, as the end of a row?",
                )
            ],
        )
    ],
    techniques=[
        constant_size(
            "rows",
            lambda m: [ints(m + 1)],
            call=lambda answer, indptr: answer(indptr, 50),
            think="Handle all the pointers in one operation.",
        ),
        no_large_intermediate(
            "a table of rows against entries (4 million cells or more, for 3,000 rows and 10,000 entries)",
            lambda: [ints(3001)],
            elements=4_000_000,
            call=lambda answer, indptr: answer(indptr, 10_000),
            think="That can be larger than the dense matrix. Mark where each row ends, and count the marks.",
        ),
    ],
)
