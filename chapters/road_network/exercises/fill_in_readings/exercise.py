from collections.abc import Iterator

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats

from ..shared import TOY_CONDUCTANCES, TOY_EDGES, laplacian, stays_sparse


def _fill_in(matrix: np.ndarray, known: np.ndarray, readings: np.ndarray) -> np.ndarray:
    equations = np.where(known[:, None], np.eye(len(known)), matrix)
    return np.linalg.solve(equations, np.where(known, readings, 0))


def _neighbours_only(matrix: np.ndarray, known: np.ndarray, readings: np.ndarray) -> np.ndarray:
    given = np.where(known, readings, 0)
    return np.where(known, given, -(matrix @ given) / np.diag(matrix))


def _fill_cases(rng: np.random.Generator) -> Iterator[Case]:
    toy, ends = laplacian(TOY_EDGES, TOY_CONDUCTANCES), np.array([True, False, False, True])
    yield Case(matrix=toy, known=ends, readings=np.array([4.0, np.nan, 7, 1]))
    # A long chain, on which repeated averaging is very slow to settle.
    chain = laplacian(np.stack([np.arange(39), np.arange(1, 40)], axis=1), rng.uniform(0.5, 2, 39))
    yield Case(
        matrix=chain,
        known=np.isin(np.arange(40), [0, 3, 35]),
        readings=rng.uniform(1, 5, 40),
        think="This is one long road, and news travels along it slowly. Has your solver converged? `cg` "
        "needs a symmetric operator: mask its input as well as its output.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        A few junctions have thermometers. Estimate the temperature at the rest. `matrix` is the BCOO
        Laplacian of a connected network, and `known`, of shape (n,), is true at one junction or more.
        Return the x that equals `readings` where `known` is true, and has `matrix @ x` equal to 0 everywhere
        else, so that each estimate is a weighted average of its neighbours. Where `known` is false,
        `readings` may hold anything, even NaN. `jax.scipy.sparse.linalg.cg` solves *symmetric* systems only.
    """,
    hints=[
        "Write x as `given + rest`, where `given` is 0 at the unknown junctions and `rest` is 0 at the known "
        "ones. Which equations must `rest` meet?",
        "At the unknown junctions, `matrix @ rest` equals `-(matrix @ given)`. Under `jit` you cannot cut "
        "out those rows and columns, so keep the shape and set the others to 0.",
        "With `mask = lambda x: jnp.where(known, 0, x)`, give `cg` the function `mask(matrix @ mask(x))` and "
        "the right-hand side `mask(-(matrix @ given))`.",
    ],
    values=[
        Values(
            _fill_cases,
            _fill_in,
            rtol=1e-3,
            atol=1e-3,
            think="Keep the known readings, and solve for all the others together. Move what the known "
            "junctions contribute to the right-hand side. A reading that is not known must play no part: "
            "0 × NaN is NaN, so use `jnp.where`.",
            mistakes=[
                Mistake(
                    lambda matrix, known, readings: (
                        np.where(known, 1, -1) * _fill_in(matrix, known, readings)
                    ),
                    "The estimates have the wrong sign. The known part is negated on the right-hand side.",
                ),
                Mistake(
                    lambda matrix, known, readings: np.where(known, 0, _fill_in(matrix, known, readings)),
                    "The estimates are right. Now put the known readings back.",
                ),
                Mistake(
                    _neighbours_only,
                    "You averaged once, with 0 for unknown neighbours. The estimates depend on each other.",
                ),
            ],
        )
    ],
    techniques=[
        stays_sparse(
            "Give `cg` a function, and mask vectors, not the matrix.",
            lambda: [jax.ShapeDtypeStruct((2000,), bool), floats(2000)],
        )
    ],
)
