from collections.abc import Iterator
from functools import partial
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Technique, Values, hard, require

from ..shared import require_one_trace, spy


def _make_score(rate: int) -> Arg:
    """All of these share their code, so only `rate` tells them apart."""

    def score(km: Any, bonus: Any) -> Any:
        return rate * km + bonus

    return Arg(score, score, f"lambda km, bonus: {rate} * km + bonus")


def _score_converted(score: Any, entries: list[Any], bonus: Any, km_as: type, bonus_as: type) -> np.ndarray:
    return np.array([score(km_as(km), bonus_as(bonus)) for km in entries], float)


def _score_cases(rng: np.random.Generator) -> Iterator[Case]:
    score = _make_score(10)
    yield (first := Case(score=score, entries=[5, 2.5], bonus=1))
    entries = [np.float32(0.25), 3, np.int32(7)]
    yield Case(score=score, entries=Arg(entries, [0.25, 3, 7], repr(entries)), bonus=0.5)
    score = Arg(lambda km, bonus: jnp.max(km) * bonus, np.multiply, "lambda km, bonus: jnp.max(km) * bonus")
    yield Case(score=score, entries=[rng.uniform(1, 3), rng.uniform(4, 9)], bonus=3.0)
    yield hard.vary(
        first,
        {"score": _make_score(3)},
        "Here the numbers are those of an earlier call, with another `score`.",
    )
    yield hard.vary(
        first, {"entries": [42.195], "bonus": -2.5}, "Here there is one entry, and `bonus` is negative."
    )
    yield hard.vary(
        first,
        {"entries": [5, 0, 5.0, 100_000, 5, 0.0], "bonus": 0},
        "Here some entries repeat, and some are 0, as `bonus` is. Each entry has its own item in the result.",
    )
    yield from hard.scales(
        hard.vary(first, {"entries": [5.0, -2.5], "bonus": 1.0}), "entries", "bonus", power=1
    )


def _score_as_list(answer: Any, *args: Any) -> Any:
    result = answer(*args)
    return np.array(result) if isinstance(result, list | tuple) else result


def _scores_share_a_trace(answer: Any, _: np.random.Generator) -> None:
    score, runs = spy(_make_score(10).for_answer)
    calls: list[Any] = [
        ([5, 2.5, np.float32(3)], 1),
        ([np.int32(8), np.float64(4), np.int64(6)], np.float32(0.5)),
        ([5, 3], 2.0),
        ([1.5], np.float64(2)),
        ([1.5], np.int64(2)),
    ]
    for entries, bonus in calls:
        answer(score, list(entries), bonus)
    require_one_trace(
        "score",
        runs,
        f"The entries and bonus were {', then '.join(map(str, calls))}.",
        "The types that `score` saw never changed. Is `jit` given a new function, or a whole list at once? "
        "Each `lambda`, `def` or `vmap` that runs makes a new function, and each length of list needs its "
        "own trace. `score` itself is the same object every time.",
    )
    # This comes last, since an answer that compiles for each entry would take seconds on it.
    count = len(answer(score, [1.5] * 257, 1))
    require(
        count == 257, f"For 257 entries, it returned {count} scores.", advice="The list can have any length."
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Runners may also type in a distance by hand. `entries` is a list of them, which is not empty.
        Return the list of `score(km, bonus)` for each. `score` takes two single numbers. An entry, and
        `bonus`, may be an integer or a float, from Python or from NumPy. The starter gives the right
        values, but traces `score` for every entry. Repair it.
    """,
    hints=[
        "Go through the causes of a new trace. Which of them can differ between two entries, or two calls?",
        "There are two faults. The `lambda` is a new function each time, and the numbers have several types.",
        "Apply `jax.jit` to `score` itself, and convert both of its arguments with `np.float32`.",
    ],
    values=[
        Values(
            _score_cases,
            lambda score, entries, bonus: np.array([score(float(km), bonus) for km in entries]),
            call=_score_as_list,
            jit=False,
            think="Item i is `score(entries[i], bonus)`, for that one entry alone.",
            mistakes=[
                Mistake(
                    partial(_score_converted, km_as=km_as, bonus_as=bonus_as),
                    "These scores come from numbers that have lost the fractions. Is an entry, or `bonus`, "
                    "converted to an integer? Choose a type that holds them all.",
                )
                for km_as, bonus_as in ((int, int), (int, float), (float, int))
            ],
        )
    ],
    techniques=[
        Technique("`score` runs only under `jit`, and is traced once for all calls.", _scores_share_a_trace)
    ],
)
