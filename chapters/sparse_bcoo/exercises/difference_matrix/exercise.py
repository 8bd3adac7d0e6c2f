import numpy as np
import scipy.sparse

from jaxbook.checking import Case, Exercise, Mistake, Values, no_large_intermediate


def _differences(n: int) -> np.ndarray:
    dense = np.zeros((n - 1, n))
    for i in range(n - 1):
        dense[i, i], dense[i, i + 1] = -1, 1
    return dense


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
            think="Row i should take pixel i away from pixel i + 1. Build it with "
            "`BCOO((data, indices), shape=...)`.",
            mistakes=[
                Mistake(
                    lambda n: scipy.sparse.coo_array(-_differences(n)),
                    "The signs are swapped: this matrix gives `x[i] - x[i + 1]`.",
                ),
                Mistake(
                    lambda n: scipy.sparse.coo_array(_differences(n).T),
                    "This is the transpose. Each line of `indices` is a row and then a column.",
                ),
            ],
        )
    ],
    techniques=[
        no_large_intermediate(
            "an array of dense size (a million entries or more, for n = 2,000)",
            lambda: [],
            elements=1_000_000,
            call=lambda answer: answer(2000),
            think="`fromdense` needs the dense matrix first. Write down `data` and `indices` directly.",
        )
    ],
)
