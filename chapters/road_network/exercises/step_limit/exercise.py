from collections.abc import Iterator
from typing import Any

import numpy as np
from jax.experimental.sparse import BCOO

from jaxbook.checking import Case, Exercise, Mistake, Values, constant_size, floats, hard, ints

from ..shared import TOY_CONDUCTANCES, TOY_EDGES, laplacian, laplacian_by_roads, network, stays_sparse


def _direction(matrix: Any, x: np.ndarray, steps: int) -> np.ndarray:
    for _ in range(steps):
        x = matrix @ (x / np.linalg.norm(x))
    return x / np.linalg.norm(x)


def _step_limit(matrix: Any, start: np.ndarray, steps: int) -> float:
    x = _direction(matrix, start, steps)
    return float(2 / (x @ (matrix @ x)))


def _limit_cases(rng: np.random.Generator) -> Iterator[Case]:
    start = np.array([1.0, 0, 0, 2])
    yield (first := Case(matrix=laplacian(TOY_EDGES, TOY_CONDUCTANCES), start=start, steps=1))
    yield Case(matrix=laplacian_by_roads(*network(rng, 257, 40)), start=rng.normal(size=257), steps=3)
    yield hard.vary(
        first,
        {
            "matrix": laplacian(TOY_EDGES, np.array([10, 1 / 64, 1 / 64, 10.125])),
            "start": np.array([1, 0, 0, 1 / 16]),
            "steps": 400,
        },
        "Each product makes this x about 20 times larger, and float32 ends at 3 × 10³⁸. Only the direction "
        "of x matters, and here it is still changing after hundreds of steps.",
    )
    yield hard.vary(first, {"start": -start}, "Here no entry of `start` is positive.")
    yield hard.vary(
        first,
        {"matrix": laplacian(TOY_EDGES, 2.0**20 * TOY_CONDUCTANCES), "steps": 400},
        "Each product makes this x millions of times larger, so a few in a row overflow. Only the direction "
        "of x matters.",
        scale=2.0**-20,
    )
    for factor, size, steps in [(2.0**-24, "small", 400), (2.0**20, "large", 1)]:
        yield hard.vary(
            first,
            {
                "matrix": laplacian(TOY_EDGES, factor * TOY_CONDUCTANCES),
                "start": factor * start,
                "steps": steps,
            },
            f"Here the numbers in `matrix` and `start` are very {size}, as they are in some units. Only the "
            "direction of x matters, and a fixed epsilon, threshold or limit suits only numbers of one size.",
            scale=1 / factor,
        )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Diffusion blows up at a step of 2 / λ, where λ is the Laplacian's largest eigenvalue. Estimate that
        step by *power iteration*. Multiply `start`, of shape (n,), by that Laplacian, the BCOO `matrix`,
        `steps` times, to get x. The fastest-growing pattern takes over, so λ is about
        `(x @ (matrix @ x)) / (x @ x)`. Return 2 over that. `steps` is at least 1, and may be so large that x,
        as described, would overflow. The first product is not 0.
    """,
    hints=[
        "Does the estimate change if you multiply x by a number?",
        "It does not, so you may divide x by its norm after every product. Carry only x through the loop.",
        "The body of a `fori_loop` is `y = matrix @ x`, then `return y / jnp.linalg.norm(y)`. After the "
        "loop, one more product gives the estimate.",
    ],
    values=[
        Values(
            _limit_cases,
            _step_limit,
            static=["steps"],
            think="The result is `2 * (x @ x) / (x @ (matrix @ x))`, where x has the direction of `start` "
            "after `steps` products.",
            mistakes=[
                Mistake(
                    lambda matrix, start, steps: 2 / _step_limit(matrix, start, steps),
                    "That is the eigenvalue. The step is 2 over it.",
                ),
                Mistake(
                    lambda matrix, start, steps: _step_limit(matrix, start, steps - 1),
                    "That is the estimate for an x that has had one product too few. The product in the "
                    "estimate is an extra one.",
                ),
                Mistake(
                    lambda matrix, start, steps: _step_limit(matrix, start, steps + 1),
                    "That is the estimate for an x that has had one product too many.",
                ),
                *(
                    Mistake(
                        lambda matrix, start, steps, fewer=fewer: (
                            2 / np.linalg.norm(matrix @ _direction(matrix, start, steps - fewer))
                        ),
                        "That takes λ to be the factor by which a product lengthens x. It tends to the same "
                        "limit, but the task asks for another estimate: `(x @ (matrix @ x)) / (x @ x)`.",
                    )
                    for fewer in (0, 1)
                ),
            ],
        )
    ],
    techniques=[
        constant_size(
            "steps",
            lambda steps: [floats(8), ints(8, 2), floats(4), floats(steps)],
            call=lambda answer, data, indices, start, count: answer(
                BCOO((data, indices), shape=(4, 4)), start, len(count)
            ),
            think="Use `scan` or `fori_loop`.",
        ),
        stays_sparse(
            "You need only products of the matrix with a vector, and only the latest x.",
            lambda: [floats(2000)],
            static=(1000,),
        ),
    ],
)
