from collections.abc import Iterator

import numpy as np
from jax.experimental.sparse import BCOO

from jaxbook.checking import Case, Exercise, Mistake, Values, constant_size, floats, ints

from ..shared import TOY_CONDUCTANCES, TOY_EDGES, laplacian, network, stays_sparse


def _step_limit(matrix: np.ndarray, start: np.ndarray, steps: int) -> float:
    x = np.linalg.matrix_power(matrix, steps) @ start
    return float(2 * (x @ x) / (x @ matrix @ x))


def _limit_cases(rng: np.random.Generator) -> Iterator[Case]:
    start = np.array([1.0, 0, 0, 2])
    yield Case(matrix=laplacian(TOY_EDGES, TOY_CONDUCTANCES), start=start, steps=1)
    yield Case(matrix=laplacian(*network(rng, 9, 4)), start=rng.normal(size=9), steps=3)
    yield Case(
        matrix=laplacian(TOY_EDGES, 10 * TOY_CONDUCTANCES),
        start=start,
        steps=40,
        think="Each product makes this x about 50 times larger, and float32 ends at 3 × 10³⁸. Only the "
        "direction of x matters, so rescale it at every step.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Diffusion blows up at a step of 2 / λ, where λ is the Laplacian's largest eigenvalue. Estimate that
        step by *power iteration*. Multiply `start`, of shape (n,), by the BCOO `matrix`, `steps` times, to
        get x. The fastest-growing pattern takes over, so λ is about `(x @ (matrix @ x)) / (x @ x)`. Return 2
        over that. `steps` is at least 1, and may be so large that x, as described, would overflow.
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
            think="Take exactly `steps` products to get x, and one more for the estimate.",
            mistakes=[
                Mistake(
                    lambda matrix, start, steps: 2 / _step_limit(matrix, start, steps),
                    "That is the eigenvalue. The step is 2 over it.",
                ),
                Mistake(
                    lambda matrix, start, steps: _step_limit(matrix, start, steps - 1),
                    "Your x has had one product too few. The product in the estimate is an extra one.",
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
            "Multiply the matrix only by vectors, and do not keep the x of every step.",
            lambda: [floats(2000)],
            static=(1000,),
        ),
    ],
)
