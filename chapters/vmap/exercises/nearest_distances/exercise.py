from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import (
    Case,
    Exercise,
    Mistake,
    Raised,
    Technique,
    Values,
    constant_size,
    floats,
    no_large_intermediate,
    require,
)
from jaxbook.programs import measure_jaxpr

from ..shared import distances


def _nearest_cases(rng: np.random.Generator) -> Iterator[Case]:
    queries, points = np.array([[0.0, 0.0], [3.0, 0.0]]), np.array([[0.0, 1.0], [3.0, 2.0], [6.0, 8.0]])
    yield Case(queries=queries, points=points)
    yield Case(queries=rng.uniform(-1, 1, (3, 1)), points=rng.uniform(-1, 1, (1, 1)))
    yield Case(
        queries=rng.uniform(-1, 1, (701, 3)),
        points=rng.uniform(-1, 1, (11, 3)),
        think="701 is prime. Does your answer handle a last chunk that is shorter than the others?",
    )


def _large_search() -> list[Any]:
    return [floats(20_000, 3), floats(5_000, 3)]


def _takes_few_steps(answer: Any, _: np.random.Generator) -> None:
    steps = measure_jaxpr(answer, *_large_search()).loop_steps
    counted = "an unknown number of" if steps is None else f"{steps:,}"
    require(
        steps is not None and steps <= 1000,
        f"The memory is small enough, but the program takes {counted} sequential steps, and 1,000 are "
        "allowed. Handle more queries in each step.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        For each of `queries`, of shape (n, d), return the Euclidean distance to the nearest of `points`,
        of shape (m, d). The result has shape (n,). It must work for any sizes, and is held to a budget
        of memory and steps when n = 20,000, m = 5,000 and d = 3. Work out a chunk size that meets both.
    """,
    hints=[
        "What is the largest array that one query needs? How many such arrays fit in the budget?",
        "One query makes 5,000 × 3 differences, so a chunk must hold fewer than 667 queries. To finish "
        "in 1,000 steps it must hold at least 20.",
        "Write `nearest(query)`, and call `jax.lax.map(nearest, queries, batch_size=256)`.",
    ],
    values=[
        Values(
            _nearest_cases,
            lambda queries, points: distances(queries, points).min(axis=1),
            atol=5e-3,  # As for pairwise_distances.
            think="Entry i is the least of `sqrt(sum((queries[i] - point) ** 2))` over all the points.",
            mistakes=[
                Mistake(
                    lambda queries, points: distances(queries, points).min(axis=0),
                    "You found the nearest query to each point. Which axis should `min` remove?",
                ),
                Mistake(
                    lambda queries, points: distances(queries, points).argmin(axis=1),
                    "These are the positions of the nearest points. Return how far away they are.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "same leading|different leading|inconsistent sizes"
        ): "`lax.map` maps everything that you give it. "
        "Give it only the queries, and let your function use `points` from around it."
    },
    techniques=[
        no_large_intermediate(
            "an array of 10 million entries or more",
            _large_search,
            elements=10_000_000,
            think="`vmap` holds all its differences at once. Take the queries in chunks, or in smaller ones.",
        ),
        constant_size(
            "queries",
            lambda n: [floats(n + 1000, 3), floats(5_000, 3)],
            think="`jax.lax.map` loops over chunks without copying the program for each.",
        ),
        Technique("Its loops take at most 1,000 steps.", _takes_few_steps),
    ],
)
