from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, hard, ints, no_loop


def _sums(padded: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return np.array([row[:n].sum() for row, n in zip(padded, lengths, strict=True)])


def _ragged_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(padded=np.array([[2.0, 4.0, 0.0, 0.0], [1.0, 2.0, 3.0, 6.0]]), lengths=np.array([2, 4]))
    yield Case(
        padded=np.array([[0.0, 6.0, 9.0], [5.0, 9.0, 9.0], [1.0, 0.0, 2.0]]),
        lengths=np.array([2, 1, 3]),
        think="Only `lengths` says where padding starts. A zero can be data, and padding need not be zero.",
    )
    yield Case(padded=rng.normal(size=(1, 1)), lengths=np.array([1]))
    yield Case(padded=rng.normal(size=(257, 260)), lengths=1 + rng.permutation(260)[:257])
    drawn = Case(padded=rng.normal(size=(2, 4)), lengths=np.array([3, 1]))
    yield from hard.masked(drawn, "padded", np.arange(4) >= drawn.args["lengths"][:, None])
    yield from hard.ties(drawn, "padded")
    yield from hard.negatives(drawn, "padded")
    yield from hard.scales(drawn, "padded", power=1)


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Recordings of different lengths are stored as the rows of `padded`, of shape (b, n). The first
        `lengths[i]` entries of row i are real. They are finite, and there is at least one. The rest can hold
        anything, even NaN. Return the mean of each row's real entries. The starter raises an error: fix it.
    """,
    hints=[
        "What shape would `row[:length]` have? Is it the same for every row?",
        "Keep all n entries. `jnp.arange(len(row)) < length` tells you which are real.",
        "Replace the padding by 0 with `jnp.where`, add up, and divide by `length`.",
    ],
    values=[
        Values(
            _ragged_cases,
            lambda padded, lengths: _sums(padded, lengths) / lengths,
            think="Row i has its real entries at positions 0 to `lengths[i] - 1`.",
            mistakes=[
                Mistake(
                    lambda padded, lengths: _sums(padded, lengths) / padded.shape[1],
                    "That is the sum of the real entries, divided by the padded length. How many entries "
                    "went into the sum?",
                ),
                Mistake(
                    lambda padded, lengths: np.nanmean(padded, axis=1),
                    "That is the mean of the whole row, with its padding. Padding need not be NaN or zero: "
                    "only `lengths` says where it starts.",
                ),
                Mistake(
                    lambda padded, lengths: np.nansum(padded, axis=1) / lengths,
                    "That is the sum of the whole row, divided by the number of real entries. The padding "
                    "need not be zero, so it must stay out of the sum.",
                ),
                Mistake(
                    lambda padded, lengths: _sums(padded, lengths + 1) / lengths,
                    "That sum includes the first entry of the padding. Is position `lengths[i]` real?",
                ),
            ],
        )
    ],
    advice={
        Raised.matching("IndexError.*static|ConcretizationTypeError|NonConcreteBooleanIndexError"): "Each "
        "row has its own length, so no slice or selection of its real entries has one shape. Keep all n "
        "entries, and mask the padding."
    },
    techniques=[no_loop("rows", lambda b: [floats(b, 6), ints(b)])],
)
