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
    hard,
    no_large_intermediate,
)

from ..shared import Layer


def _move(params: Any, batch: Any) -> Any:
    return jax.tree.map(lambda leaf: 0.5 * leaf + batch.mean(), params)


_STEP = Arg(_move, _move, "lambda params, batch: 0.5 * params + batch.mean(), for each leaf")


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
    yield (first := _stopping_case(np.array([8.0]), [0, -0.5, 3, 0, 2]))
    yield _stopping_case(
        np.array([-0.5]),
        [3, 1.125, 4, 0, 3],
        "Here no step improves on the starting parameters, and one ties with them. In a tie the earlier win.",
    )
    # Every entry stays above 10 until the last step brings it near 1, so that no other score comes close.
    layer = Layer(rng.uniform(20, 30, (2, 3)), rng.uniform(20, 30, 2))
    tree = {"layers": [layer], "gains": (np.float64(25), rng.uniform(20, 30, 1)), "frozen": {}}
    yield _stopping_case(
        tree,
        np.vstack([rng.uniform(5, 6, (256, 3)), rng.uniform(-4, -3, 3)]),
        "Here `params` is a nested pytree, and each batch is a vector. After a long time with no progress, "
        "the last step's result is the best.",
    )
    yield hard.vary(
        first,
        {"batches": np.array([-2.0, 3, -2, 3, 1])},
        "Here the first and the third step tie for the lowest score. In a tie the earlier win.",
    )
    yield hard.vary(
        first,
        {"params": np.array([0.0]), "batches": np.array([3.0, -0.5, 0.75, 2, 0])},
        "Here the second step's score is exactly 0, and no later one is as low.",
    )
    blown_up = hard.vary(
        first,
        {
            "score": Arg(
                lambda params: jnp.where(params[0] < -10, jnp.nan, params[0]),
                lambda params: np.nan if params[0] < -10 else params[0],
                "params[0], but NaN where that is below -10",
            ),
            "batches": np.array([0, -14, 12, -2, np.nan]),
        },
        "Training blew up here, recovered, and blew up again. A score of NaN never wins, and a later score "
        "still can. What does your way of choosing do with a NaN?",
    )
    yield blown_up
    yield from hard.scales(blown_up, "params", "batches", power=1, factors=(2.0**-40, 2.0**40))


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
                    "These are the last parameters to improve on the step before. Do you compare each score "
                    "with the one before, and not with the lowest so far?",
                ),
                Mistake(
                    lambda step, score, params, batches: _lowest(score, _visited(step, params, batches)[1:]),
                    "These are the best of the steps' results. The starting parameters count too.",
                ),
                Mistake(
                    lambda step, score, params, batches: _lowest(
                        score, _visited(step, params, batches)[::-1]
                    ),
                    "These are the last parameters with the lowest score. In a tie the earlier win.",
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
            think="Do you return the parameters as an output of `scan`, which stacks them? Keep only the "
            "best so far in the carry.",
        ),
    ],
)
