import itertools
from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import (
    Arg,
    Case,
    Exercise,
    Mistake,
    Values,
    constant_size,
    floats,
    no_large_intermediate,
)


def _move(params: Any, batch: Any) -> Any:
    return jax.tree.map(lambda leaf: 0.5 * leaf + batch, params)


_STEP = Arg(_move, _move, "lambda params, batch: 0.5 * params + batch, for each leaf")


def _distance_from_one(params: Any) -> Any:
    return sum(((leaf - 1) ** 2).sum() for leaf in jax.tree.leaves(params))


def _stopping_case(params: Any, batches: Any, think: str = "") -> Case:
    return Case(
        step=_STEP,
        score=Arg(_distance_from_one, _distance_from_one, "the sum of (params - 1) ** 2"),
        params=params,
        batches=np.array(batches, float),
        think=think,
    )


def _stopping_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield _stopping_case(np.array([8.0]), [0, -0.5, 3, 0, 2])
    yield _stopping_case(
        np.array([0.0]),
        [3, 0.5, 4, 0],
        "Here no step improves on the starting parameters, and one ties with them. Keep the earlier.",
    )
    yield Case(
        step=_STEP,
        score=Arg(
            lambda params: jnp.where(params[0] < 0, jnp.nan, _distance_from_one(params)),
            lambda params: np.nan if params[0] < 0 else _distance_from_one(params),
            "the sum of (params - 1) ** 2, but NaN where params < 0",
        ),
        params=np.array([8.0]),
        batches=np.array([0, -3, 4, -0.25, np.nan, 0]),
        think="Training blew up here, recovered, and blew up again. Every comparison with NaN is false, "
        "but `minimum` and `argmin` pick it.",
    )
    # Every entry falls towards 1 at every step, so that no two scores come close.
    tree = {"w": rng.uniform(20, 30, (2, 3)), "b": rng.uniform(20, 30, 2)}
    yield _stopping_case(tree, rng.uniform(0.5, 0.6, 4), "Here the last step's result is the best.")


def _visited(step: Any, params: Any, batches: np.ndarray) -> list[Any]:
    return list(itertools.accumulate(batches, step, initial=params))


def _lowest(score: Any, candidates: list[Any]) -> Any:
    return candidates[int(np.nanargmin([score(candidate) for candidate in candidates]))]


def _last_improvement(step: Any, score: Any, params: Any, batches: np.ndarray) -> Any:
    pairs = itertools.pairwise(_visited(step, params, batches))
    return [params, *(new for old, new in pairs if score(new) < score(old))][-1]


def _stop_early(answer: Any, params: Any, batches: Any) -> Any:
    return answer(_move, _distance_from_one, params, batches)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        `step(params, batch)` returns new parameters, and `score(params)` returns their validation loss.
        Starting from `params`, any pytree of float arrays, take one step for each row of the array
        `batches`. Return the parameters that had the lowest score. The starting ones count, and their
        score is finite. In a tie the earlier win, and a score of NaN never wins. Training always goes on
        from the latest parameters. A real network is too large to keep a copy from every step.
    """,
    hints=[
        "What must the loop remember, besides the latest parameters?",
        "Carry three things through a `scan`: the latest parameters, the best so far, and the best score.",
        "After each step, let `better = score(params) < lowest`. Select the best parameters leaf by leaf "
        "with `jax.tree.map` and `jnp.where(better, ...)`, and the best score with another `where`.",
    ],
    values=[
        Values(
            _stopping_cases,
            lambda step, score, params, batches: _lowest(score, _visited(step, params, batches)),
            think="Score the starting parameters and the result of each step, and return the best "
            "parameters.",
            mistakes=[
                Mistake(
                    lambda step, score, params, batches: _visited(step, params, batches)[-1],
                    "These are the last parameters, and not the best. Carry both.",
                ),
                Mistake(
                    _last_improvement,
                    "You compared each score with the one before. Compare it with the lowest so far.",
                ),
            ],
        )
    ],
    techniques=[
        constant_size("batches", lambda n: [floats(2), floats(n)], call=_stop_early, think="Use `scan`."),
        no_large_intermediate(
            "an array that holds the parameters of every step",
            lambda: [floats(1000), floats(2000)],
            elements=1000 * 2000,
            call=_stop_early,
            think="`scan` stacks whatever you return as its output. Keep the best so far in the carry.",
        ),
    ],
)
