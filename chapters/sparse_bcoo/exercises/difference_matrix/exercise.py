import tracemalloc
from typing import Any

import jax
import numpy as np
import scipy.sparse

from jaxbook.checking import (
    Case,
    Exercise,
    Mistake,
    Technique,
    Values,
    no_large_intermediate,
    require,
    trace_answer,
)


def _differences(n: int) -> np.ndarray:
    dense = np.zeros((n - 1, n))
    for i in range(n - 1):
        dense[i, i], dense[i, i + 1] = -1, 1
    return dense


_DIRECTLY = "Write down `data` and `indices` directly. They have only two entries for each row."

_NOT_DENSE = no_large_intermediate(
    "an array of dense size (a million entries or more, for n = 2,000)",
    lambda: [],
    elements=1_000_000,
    call=lambda answer: answer(2000),
    think=_DIRECTLY,
)


def _test_not_dense_in_numpy(answer: Any, _: np.random.Generator) -> None:
    """`n` is static, so NumPy can build the dense matrix without leaving a trace in the program."""

    def trace() -> int:
        return trace_answer(answer, [], lambda answer: answer(2000)).size

    if trace() > 200:  # A long program takes megabytes by itself.
        return
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before = tracemalloc.get_traced_memory()[0]
        trace()
        megabytes = (tracemalloc.get_traced_memory()[1] - before) / 1e6
    finally:
        if not was_tracing:
            tracemalloc.stop()
    require(
        megabytes < 8,
        f"The values are right, but for n = 2,000 it uses {megabytes:.0f} MB of memory outside JAX.",
        advice=f"Does it build the dense matrix in NumPy or in lists? {_DIRECTLY}",
    )


def _test_wide_indices(answer: Any, _: np.random.Generator) -> None:
    dtype = jax.eval_shape(lambda: answer(70_000).indices).dtype
    require(
        np.iinfo(dtype).max >= 70_000,
        f"For n = 70,000, the indices have the dtype {dtype}, which cannot hold them.",
        advice="An index that is too large for its dtype wraps round, with no error.",
    )
    differences = jax.jit(lambda x: answer(70_000) @ x)(np.arange(70_000, dtype=np.float32))
    require(
        np.array_equal(differences, np.ones(69_999)),
        "For n = 70,000 and x = 0, 1, 2, …, some entries of `D @ x` are not 1.",
        advice="Is there a number such as row × n on the way? Past 2³¹, an int32 wraps round with no error.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        An edge in a picture is a difference between neighbouring pixels. Return the BCOO `D`, of shape
        (n − 1, n), for which `(D @ x)[i]` is `x[i + 1] - x[i]`. n is at least 2.
    """,
    hints=[
        "Write out the dense matrix for n = 3. Which two entries does row i have?",
        "Row i has −1 at [i, i] and +1 at [i, i + 1]. Entries may come in any order, so list all the −1s "
        "and then all the +1s.",
        "With `i = jnp.arange(n - 1)`, the rows are `i` twice over, and the columns are `i` and then "
        "`i + 1`. Stack them with `axis=1`, and call `BCOO((data, indices), shape=(n - 1, n))`.",
    ],
    values=[
        Values(
            lambda rng: [Case(n=n) for n in (3, 2, int(rng.integers(8, 60)))],
            lambda n: scipy.sparse.coo_array(_differences(n)),
            static=["n"],
            think="The result is a BCOO whose row i has −1 in column i, +1 in column i + 1, and 0 elsewhere.",
            mistakes=[
                Mistake(
                    lambda n: scipy.sparse.coo_array(-_differences(n)),
                    "The signs are swapped: this matrix gives `x[i] - x[i + 1]`.",
                ),
                Mistake(
                    lambda n: scipy.sparse.coo_array(_differences(n).T),
                    "This is the transpose. Does each line of `indices` give the row first, and then the "
                    "column?",
                ),
            ],
        )
    ],
    techniques=[
        _NOT_DENSE,
        Technique(_NOT_DENSE.rule, _test_not_dense_in_numpy),
        Technique("It works for n = 70,000.", _test_wide_indices),
    ],
)
