from collections.abc import Iterator
from typing import Any

import jax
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
    hard,
    no_large_intermediate,
    require,
)
from jaxbook.programs import measure_jaxpr

from ..shared import distances


def _nearest_cases(rng: np.random.Generator) -> Iterator[Case]:
    queries, points = np.array([[0.0, 0.0], [3.0, 0.0]]), np.array([[0.0, 1.0], [3.0, 2.0], [6.0, 8.0]])
    yield (first := Case(queries=queries, points=points))
    for side in (1, -1):
        yield Case(queries=side * rng.uniform(0.1, 1, (1, 1)), points=-side * rng.uniform(0.1, 1, (1, 1)))
    yield Case(
        queries=rng.uniform(-1, 1, (1009, 3)),
        points=rng.uniform(-1, 1, (263, 3)),
        think="Here there are 1,009 queries and 263 points. Both numbers are prime, so if you split either "
        "into chunks, the last chunk can be shorter than the others. Every query and every point counts.",
    )
    yield hard.vary(
        first,
        {"queries": np.array([[3.0, 2.0], [1.5, 1.5]])},
        "Here the first query is one of the points, and the second is equally near to two of them.",
    )
    yield from hard.scales(first, "queries", "points", power=1, factors=(2.0**-20, 2.0**34))
    drawn = Case(queries=rng.uniform(-1, 1, (2, 2)), points=rng.uniform(-1, 1, (3, 2)))
    yield from hard.offset(drawn, "queries", "points", by=4000)
    near, far = (
        np.array([[100_003.0, 0], [100_000, 1]]),
        np.array([[100_000.0, 0], [100_003, 1], [-300_000, 0]]),
    )
    yield hard.vary(
        first,
        {"queries": near, "points": far},
        "Here one point is far from all the rest. Subtract two points before you square anything.",
    )


def _large_search() -> list[Any]:
    return [floats(20_000, 3), floats(5_000, 3)]


def _takes_few_steps(answer: Any, _: np.random.Generator) -> None:
    steps = measure_jaxpr(answer, *_large_search()).loop_steps
    counted = "an unknown number of" if steps is None else f"{steps:,}"
    require(
        steps is not None and steps <= 1000,
        f"The memory is small enough, but the program takes {counted} sequential steps, and 1,000 are "
        "allowed.",
        advice="Use a loop whose length follows from the shapes, and do a whole chunk in each of its steps.",
    )


def _keeps_full_chunks(answer: Any, _: np.random.Generator) -> None:
    n = 192_000  # A multiple of 300, 500 and 512, and so of nearly every size that anyone picks.
    shape = jax.eval_shape(answer, floats(n, 3), floats(5_000, 3)).shape
    require(
        shape == (n,),
        f"For {n:,} queries, `nearest_distances` returns shape {shape}, expected {(n,)}.",
        advice="Most chunk sizes divide this number exactly. What does your code do when there is no "
        "padding and no remainder? For example, `xs[:-0]` is empty, and `xs[-0:]` is the whole array.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        For each of `queries`, of shape (n, d), return the Euclidean distance to the nearest of `points`, of
        shape (m, d). The result has shape (n,). The numbers may be far from 0. It must work for any sizes,
        and is held to a budget of memory and steps when n = 20,000, m = 5,000 and d = 3. Work out a chunk
        size that meets both.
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
                    "These are the distances from each point to its nearest query. Which axis should go?",
                ),
                Mistake(
                    lambda queries, points: distances(queries, points).argmin(axis=1),
                    "These are the positions of the nearest points. Return how far away they are.",
                ),
                Mistake(
                    lambda queries, points: distances(queries, points).min(axis=1) ** 2,
                    "These are the squares of the distances.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching("same leading|different leading|inconsistent sizes"): "Arrays that are mapped "
        "together must have the same length. `lax.map` maps everything that you give it, and so does `vmap` "
        "unless `in_axes` says otherwise. To share an array, let the mapped function use it from outside."
    },
    techniques=[
        no_large_intermediate(
            "an array of 10 million entries or more",
            _large_search,
            elements=10_000_000,
            think="How many queries fit in the budget at once? Take them in chunks of at most that size.",
        ),
        constant_size(
            "queries",
            lambda n: [floats(n + 1000, 3), floats(5_000, 3)],
            think="`jax.lax.map` loops over chunks without copying the program for each.",
        ),
        Technique("Its loops take at most 1,000 steps.", _takes_few_steps),
        Technique("It also works when the chunk size divides n exactly.", _keeps_full_chunks),
    ],
)
