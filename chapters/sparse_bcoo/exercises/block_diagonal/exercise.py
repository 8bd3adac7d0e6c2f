from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.sparse
from jax.experimental.sparse import BCOO

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, ints, no_large_intermediate, no_loop

from ..shared import UNCHANGED, Stored, call_on_a_copy, stored_matrix, stored_scales, with_entries


def _blocks(batch: Stored) -> scipy.sparse.coo_array:
    b, m, n = batch.shape
    dense = np.zeros((b * m, b * n))
    for k, block in enumerate(batch.dense()):
        dense[k * m : (k + 1) * m, k * n : (k + 1) * n] = block
    return scipy.sparse.coo_array(dense)


def _blocks_with_padding(batch: Stored) -> scipy.sparse.coo_array:
    b, m, n = batch.shape
    shifted = batch.indices + np.arange(b)[:, None, None] * [m, n]
    return scipy.sparse.coo_array(Stored(batch.data.ravel(), shifted.reshape(-1, 2), (b * m, b * n)).dense())


def _block_cases(rng: np.random.Generator) -> Iterator[Case]:
    first = Case(batch=stored_matrix([[1, 2], [3, 4]], [[[0, 1], [1, 2]], [[0, 0], [1, 1]]], (2, 2, 3)))
    yield first
    yield Case(
        batch=stored_matrix([[1, 9], [3, 4]], [[[0, 1], [2, 3]], [[0, 1], [1, 1]]], (2, 2, 3)),
        think="The 9 is padding, since [2, 3] is outside its own matrix. Is it outside the large one?",
    )
    yield Case(
        batch=stored_matrix([[8, 9], [3, 4]], [[[0, 3], [2, 0]], [[0, 1], [1, 1]]], (2, 2, 3)),
        think="The 8 and the 9 are both padding: it is enough for one index to be too large.",
    )
    indices = rng.integers((4, 2), size=(17, 16, 2))
    yield Case(batch=stored_matrix(rng.normal(size=(17, 16)), indices, (17, 3, 1)))
    yield with_entries(
        first,
        [[8, -1e30], [3, 9]],
        [[[3, 1], [1, 5]], [[0, 1], [70, 70]]],
        "Only the 3 is inside its matrix. An index of padding may be too large by any amount.",
    )
    yield with_entries(
        first,
        [[5, -2], [0, 4]],
        [[[1, 2], [1, 2]], [[0, 0], [0, 0]]],
        "Each matrix stores one position twice, and the values at one position add up.",
    )
    yield from stored_scales(first, power=1)


def _call_with_batch(answer: Any, data: Any, indices: Any) -> Any:
    return answer(BCOO((data, indices), shape=(len(data), 300, 200)))


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        `batch` is a BCOO of shape (b, m, n) with `n_batch=1`. Return one BCOO of shape (b·m, b·n), with
        matrix k of the batch in the block that starts at [k·m, k·n], and 0 elsewhere. One product with
        it then scans b pictures, each with its own matrix. The batch may have duplicates. It may also
        have padding: entries of any finite value whose row, or column, or both, is too large.
    """,
    hints=[
        "`batch.indices` has shape (b, nse, 2). Where does entry [i, j] of matrix k go?",
        "Add [k·m, k·n] to the indices of matrix k, and flatten the first two axes. Where has the "
        "padding of matrix 0 landed?",
        "Before you shift, find the real entries with `(batch.indices < jnp.array([m, n])).all(axis=-1)`, "
        "and set the other values to 0.",
    ],
    values=[
        Values(
            _block_cases,
            _blocks,
            call=call_on_a_copy,
            rule=UNCHANGED,
            think="Entry [i, j] of matrix k belongs at [k·m + i, k·n + j], unless i ≥ m or j ≥ n.",
            mistakes=[
                Mistake(
                    _blocks_with_padding,
                    "The padding has become part of the result. An index that is outside its own matrix can "
                    "be inside the large one. What should happen to such an entry before it is shifted?",
                )
            ],
        )
    ],
    techniques=[
        no_loop(
            "matrices",
            lambda b: [floats(b, 5), ints(b, 5, 2)],
            call=lambda answer, data, indices: answer(BCOO((data, indices), shape=(len(data), 3, 2))),
            think="Shift all the indices at once, by broadcasting or with `vmap`.",
        ),
        no_large_intermediate(
            "an array of dense size (600,000 entries or more, for ten 300 × 200 matrices with nse = 500)",
            lambda: [floats(10, 500), ints(10, 500, 2)],
            elements=600_000,
            call=_call_with_batch,
            think="The values stay as they are. Only their indices move.",
        ),
    ],
)
