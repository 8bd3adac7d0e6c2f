from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard

from ..shared import LONG, TOY_CONDUCTANCES, TOY_EDGES, laplacian, long_road, solve_holding, stays_sparse


def _fill_in(matrix: Any, known: np.ndarray, readings: np.ndarray) -> np.ndarray:
    return solve_holding(matrix, known, np.where(known, readings, 0))


def _neighbours_only(matrix: Any, known: np.ndarray, readings: np.ndarray) -> np.ndarray:
    given = np.where(known, readings, 0)
    return np.where(known, given, -(matrix @ given) / matrix.diagonal())


def _fill_cases(rng: np.random.Generator) -> Iterator[Case]:
    toy, ends = laplacian(TOY_EDGES, TOY_CONDUCTANCES), np.array([True, False, False, True])
    yield (first := Case(matrix=toy, known=ends, readings=np.array([4.0, np.nan, 7, 1])))
    yield Case(
        matrix=long_road(),
        known=np.isin(np.arange(LONG), [0, LONG - 1]),
        readings=np.append(0, rng.uniform(1, 5, LONG - 1)),
        think="This is one long road, on which a solver needs over a thousand steps to get from one "
        "thermometer to the next. Has your solver converged?",
    )
    yield hard.vary(
        first,
        {"readings": 2.0**-20 * np.array([-0.25, np.inf, 1e30, 0])},
        "Here one known reading is 0 and the other is very small, so a fixed epsilon or threshold does not "
        "suit them. The readings that must play no part are huge or infinite.",
        scale=2.0**-22,
    )
    yield hard.vary(
        first,
        {"known": np.ones(4, bool), "readings": np.array([3000.0, -1.5, 0, 2])},
        "Here every junction has a thermometer, so nothing is left to estimate.",
    )
    yield hard.vary(
        first,
        {"known": np.array([False, False, True, False]), "readings": np.array([np.nan, 0, -7.5, 2])},
        "Here there is only one thermometer, and its reading is negative.",
    )
    yield hard.vary(
        first,
        {"known": np.array([True, True, False, True]), "readings": 2.0**20 * rng.uniform(1, 5, 4)},
        "Here two thermometers are neighbours, and the readings are very large.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        A few junctions have thermometers. Estimate the temperature at the rest. `matrix` is the BCOO
        Laplacian of a connected network, with conductances near 1. `known`, of shape (n,), is true at one
        junction or more. Return the x that equals `readings` where `known` is true, and has `matrix @ x`
        equal to 0 everywhere else, so that each estimate is a weighted average of its neighbours. The known
        readings are finite. Where `known` is false, `readings` may hold anything, even NaN.
        `jax.scipy.sparse.linalg.cg` solves *symmetric* systems only.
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
                    "The estimates have the wrong sign. Did you negate the known part when you moved it to "
                    "the right-hand side?",
                ),
                Mistake(
                    lambda matrix, known, readings: np.where(known, 0, _fill_in(matrix, known, readings)),
                    "The estimates are right. Now put the known readings back.",
                ),
                Mistake(
                    _neighbours_only,
                    "That is one round of averaging, with 0 for the unknown neighbours. The estimates depend "
                    "on each other.",
                ),
            ],
        )
    ],
    techniques=[
        stays_sparse(
            "`cg` accepts a function in place of a matrix, and that function needs to mask only vectors.",
            lambda: [jax.ShapeDtypeStruct((2000,), bool), floats(2000)],
        )
    ],
)
