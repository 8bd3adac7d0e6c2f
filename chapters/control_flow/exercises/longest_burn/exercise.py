import itertools
from collections.abc import Iterator

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, logarithmic_size

from ..shared import LOOP_ADVICE, USE_SCAN


def _burns(burning: np.ndarray) -> list[int]:
    return [len(list(run)) for on, run in itertools.groupby(burning) if on] or [0]


def _burn_cases(rng: np.random.Generator) -> Iterator[Case]:
    for pattern in ("1011100110", "0110111111", "0000000000", "1111111111", "1110100011"):
        yield Case(burning=np.array([digit == "1" for digit in pattern]))
    burning, stop = rng.random(420) < 0.8, int(rng.integers(290, 390))
    burning[30:stop], burning[[29, stop]] = True, False
    yield Case(
        burning=burning,
        think="The longest run is in the middle of this array. A run can have any length, even one that is "
        "too large for an 8-bit integer.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        `burning` is a boolean array of shape (n,), with n ≥ 1, that says whether the boiler was on in each
        step. Return the length of its longest unbroken run of True, or 0 if there is none.
    """,
    hints=[
        "If you read the steps one at a time, which two numbers would you keep in your head?",
        "Carry the pair `(current, best)`. A False sets `current` back to 0.",
        "In the body of a `fori_loop`, compute `current = jnp.where(burning[i], current + 1, 0)`, and return "
        "`current, jnp.maximum(best, current)`.",
    ],
    values=[
        Values(
            _burn_cases,
            lambda burning: max(_burns(burning)),
            rtol=0,
            atol=0,
            think="A run is a stretch of True with no False in it. It may touch either end of the array.",
            mistakes=[
                Mistake(np.sum, "That is the number of all the True entries. A False must end a run."),
                Mistake(
                    lambda burning: max(_burns(burning)[: -1 if burning[-1] else None], default=0),
                    "The last run was missed. It reaches the end of the array, so no False closes it.",
                ),
            ],
        )
    ],
    advice=LOOP_ADVICE,
    techniques=[logarithmic_size("steps", lambda n: [jax.ShapeDtypeStruct((n,), bool)], think=USE_SCAN)],
)
