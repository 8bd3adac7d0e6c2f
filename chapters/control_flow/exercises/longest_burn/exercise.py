import itertools
from collections.abc import Iterator

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, logarithmic_size

from ..shared import LOOP_ADVICE, USE_SCAN


def _burns(burning: np.ndarray) -> list[int]:
    return [len(list(run)) for on, run in itertools.groupby(burning) if on] or [0]


def _burn_cases(rng: np.random.Generator) -> Iterator[Case]:
    patterns = "01110110 10011111 00000000 11111111 11101011 11011011 1 0"
    for pattern in patterns.split():
        yield Case(burning=np.array([digit == "1" for digit in pattern]))
    burning, stop = rng.random(513) < 0.8, int(rng.integers(290, 390))
    burning[30:stop], burning[[29, stop]] = True, False
    yield Case(burning=burning, think="The longest run is in the middle, and has several hundred steps.")
    yield Case(burning=np.ones(513, bool), think="Here the whole array is one run.")
    steps = np.arange(513)
    yield Case(burning=steps % 2 == 0, think="Here there are 257 runs, of one step each.")
    yield Case(
        burning=(steps % 2 == 0) | (steps > 510), think="Here the longest run is the last of 256 runs."
    )
    yield from (Case(burning=steps == end, think="Here only one end is True.") for end in (0, 512))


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
            think="A run is a stretch of True with no False in it. It may touch either end of the array.",
            mistakes=[
                Mistake(np.sum, "That is the number of all the True entries. Does a False end a run?"),
                Mistake(
                    lambda burning: max(_burns(burning)[: -1 if burning[-1] else None], default=0),
                    "That is the longest run that a False follows. Is the last run missed when it reaches "
                    "the end of the array?",
                ),
                Mistake(
                    lambda burning: _burns(burning)[-1] * int(burning[-1]),
                    "That is the length of the run at the very end. Do you also keep the longest so far?",
                ),
                *(
                    Mistake(
                        lambda burning, most=most: min(max(_burns(burning)), most),
                        f"Your result is never above {most}. Do you count in an 8-bit integer?",
                    )
                    for most in (127, 255)
                ),
            ],
        )
    ],
    advice=LOOP_ADVICE,
    techniques=[logarithmic_size("steps", lambda n: [jax.ShapeDtypeStruct((n,), bool)], think=USE_SCAN)],
)
