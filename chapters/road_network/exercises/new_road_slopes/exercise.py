from collections.abc import Iterator
from typing import Any

import numpy as np
from jax.experimental.sparse import BCOO

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard, ints, no_large_intermediate

from ..shared import (
    LONG,
    TOY_CONDUCTANCES,
    TOY_EDGES,
    laplacian,
    laplacian_by_roads,
    long_road,
    network,
    solve_holding,
)


def _drops(matrix: Any, source: int, target: int, candidates: np.ndarray) -> np.ndarray:
    junctions = np.arange(matrix.shape[0])
    # Holding the target at 0 makes the solution unique, and changes no difference of voltages.
    voltages = solve_holding(matrix, junctions == target, 1.0 * (junctions == source))
    return np.array([voltages[a] - voltages[b] for a, b in candidates])


def _candidate_cases(rng: np.random.Generator) -> Iterator[Case]:
    toy, pairs = laplacian(TOY_EDGES, TOY_CONDUCTANCES), np.array([[1, 0]])
    yield (first := Case(matrix=toy, source=np.int64(0), target=np.int64(3), candidates=pairs))
    source, target = rng.choice(10, 2, replace=False)
    candidates = np.array([rng.choice(10, 2, replace=False) for _ in range(16)])
    yield Case(
        matrix=laplacian_by_roads(*network(rng, 10, 3)),
        source=source,
        target=target,
        candidates=np.vstack([candidates, candidates[0]]),  # One is listed twice.
    )
    # Each candidate's ends are far apart, so that no drop is a small difference of large voltages.
    far_apart = rng.permuted(rng.integers(0, LONG // 3, (257, 2)) + [0, 2 * LONG // 3], axis=1)
    yield Case(
        matrix=long_road(),
        source=np.int64(LONG - 1),
        target=np.int64(0),
        candidates=far_apart,
        think="This is one long road with many candidates, and a solver needs 600 steps or more. Has your "
        "solver converged, and on the matrix as it is given? Even a tiny number added to its diagonal "
        "changes these voltages. So does the rounding in a solve with a dense matrix, which is too large to "
        "be allowed anyway.",
    )
    yield hard.vary(
        first,
        {"source": np.int64(2), "target": np.int64(0), "candidates": np.array([[2, 3]])},
        "Here the candidate joins two junctions that have the same voltage.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Where should a new road go? `matrix` is the BCOO Laplacian of a connected network, with conductances
        near 1. The effective resistance between two different junctions is `v[source] - v[target]`, where
        `matrix @ v` is 1 at `source`, −1 at `target` and 0 elsewhere. Each row of `candidates`, of shape
        (k, 2), names two junctions that a new road might join. For each, return the derivative of the
        resistance with respect to that road's conductance, at a conductance of 0. The result has shape (k,).
    """,
    hints=[
        "A road that does not exist is a road with a conductance of 0. Do the voltages change if you add it?",
        "The derivative for any road depends only on the voltages at its two ends, so one solve serves every "
        "candidate. Or add all the candidates to the product, with conductances of 0, and call `jax.grad`.",
        "Solve with `jax.scipy.sparse.linalg.cg(lambda v: matrix @ v, current)`. The derivative is minus the "
        "square of the difference between the voltages at a candidate's ends.",
    ],
    values=[
        Values(
            _candidate_cases,
            lambda *args: -(_drops(*args) ** 2),
            rtol=1e-3,
            atol=1e-4,
            think="Find the voltages in the network as it is, and look at the two ends of each candidate.",
            mistakes=[
                Mistake(
                    lambda *args: _drops(*args) ** 2,
                    "The sign is wrong. A new road can only lower the resistance.",
                ),
                *(
                    Mistake(
                        lambda *args, finish=finish: finish(_drops(*args)),
                        "That is the drop in voltage, not its square. The current that a new road attracts "
                        "grows with the drop, and so does the saving on each unit of it.",
                    )
                    for finish in (np.positive, np.negative, np.abs, lambda drops: -np.abs(drops))
                ),
            ],
        )
    ],
    techniques=[
        no_large_intermediate(
            "an array of a million entries or more, for 2,000 junctions, 3,000 roads and 1,000 candidates",
            lambda: [floats(8000), ints(8000, 2), ints(), ints(), ints(1000, 2)],
            elements=1_000_000,
            call=lambda answer, data, indices, *rest: answer(
                BCOO((data, indices), shape=(2000, 2000)), *rest
            ),
            think="You need no dense matrix, and no solve for each candidate: they all share one.",
        )
    ],
)
