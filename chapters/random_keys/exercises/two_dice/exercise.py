import itertools
from typing import Any

import numpy as np

from jaxbook.chapters.random_keys._statistics import (
    ADVICE,
    RULE,
    Draw,
    Experiment,
    law,
    require_draws,
    surprising,
)
from jaxbook.checking import Exercise, Raised, Technique, require

from ..shared import REUSED


def _judge_dice(answer: Any, rng: np.random.Generator) -> None:
    def rolling(n: int) -> Experiment:
        return Experiment("two_dice", lambda key: answer(key, n), rng, n=str(n))

    for n in (4, 1, 13):
        rolling(n).require_shapes((np.zeros(n), np.zeros(n)), np.zeros((2, n)))
    trial = rolling(4)
    sample = trial.run()
    dice = sample.results if isinstance(sample.results, tuple | list) else sample.results.swapaxes(0, 1)
    for die in dice:
        require(
            die.dtype.kind in "iu",
            f"`two_dice` returned rolls of dtype {die.dtype}, expected integers.",
            sample.example(),
            advice="`jax.random.randint` draws integers.",
        )
    mistakes = [
        (
            law("randint", low, high + 1),
            f"This die has the faces {low} to {high}. Is its range off by one? "
            "`randint(key, shape, low, high)` includes `low` and excludes `high`.",
        )
        for low, high in [(1, 5), (0, 5), (0, 6), (1, 7), (0, 4), (2, 6)]
    ]
    draws = [
        Draw(f"roll {i} of the {which} die", die[:, i], law("randint", 1, 7), mistakes)
        for which, die in zip(("first", "second"), dice, strict=True)
        for i in range(4)
    ]

    def related(i: int, j: int) -> str:
        if j < 4 or i >= 4:
            return (
                "Each roll needs a draw of its own, with replacement. Does the sampler get the shape `(n,)`?"
            )
        if np.array_equal(*dice):
            return f"{REUSED} Split the key, and roll each die with its own part."
        return "Is one die made from the other's rolls, or from the other's key?"

    require_draws(sample, draws, "A fair die shows each of the faces 1 to 6 equally often.", related)
    # Counting all six doubles together finds a weak dependence that no one pair of faces shows.
    doubles = [
        Draw(
            f"{a.name}, compared with {b.name},",
            a.values == b.values,
            law("bernoulli", 1 / 6),
            labels=("different", "the same"),
        )
        for a, b in itertools.combinations(draws, 2)
    ]
    require_draws(
        sample,
        doubles,
        "Two independent rolls are the same one time in six. Do you deal them from a shuffled pool, or "
        "otherwise draw without replacement?",
    )
    _require_no_small_bias(np.ravel(trial.run_more(6)))


def _require_no_small_bias(rolls: np.ndarray) -> None:
    """Counting several faces together finds a bias that is too small to show in any one of them."""
    counts = {face: int((rolls == face).sum()) for face in range(1, 7)}
    for faces in (some for size in (1, 2, 3) for some in itertools.combinations(counts, size)):
        count, chance = sum(counts[face] for face in faces), len(faces) / 6
        require(
            not surprising(count, len(rolls), chance),
            f"In {len(rolls):,} rolls, `two_dice` showed {' or '.join(map(str, faces))} {count:,} times, "
            f"expected about {chance * len(rolls):,.0f}.",
            advice="The dice are slightly unfair. Do you make a face from a number with few values? The 256 "
            "values of a byte cannot be shared equally among six faces. `jax.random.randint` avoids that.",
        )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        While you wait on the platform, roll two fair dice `n` times. Return two integer arrays of
        shape (n,), or one of shape (2, n). The faces are 1 to 6, and all the rolls are independent.
    """,
    hints=[
        "If you roll each die with a call of its own, how many keys do you need?",
        "`jax.random.randint(key, shape, low, high)` includes `low` and excludes `high`.",
        "Split the key in two, and call `jax.random.randint(part, (n,), 1, 7)` with each part.",
    ],
    techniques=[
        Technique(f"`n` is static. {RULE} Further keys are used to look for a small bias.", _judge_dice)
    ],
    advice={
        **ADVICE,
        Raised.matching(
            "Shapes must be"
        ): "A shape is a tuple of whole numbers that are known while tracing, such as `(n,)`. Is the "
        "shape in its right place among the arguments? If you jit the function yourself, is `n` static?",
    },
)
