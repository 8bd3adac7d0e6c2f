from collections.abc import Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, NotFinite, Raised, Values, floats, hard, ints, no_loop

from ..shared import Function, against, decay_model, either, exact_jacobian


def _pinned_cases(rng: np.random.Generator) -> Iterator[Case]:
    x = np.array([0.0, 1.0, 2.0, 3.0])
    line = against(lambda _, p, x: p[0] + p[1] * x, "p[0] + p[1] * x", x, np.array([1.0, 3.0, 4.0, 8.0]))
    first = Case(residuals=line, params=np.array([0.0, 0.0]), index=np.int64(0), values=np.array([0.0, 1, 3]))
    yield first
    x = np.linspace(0, 4, 9)
    y = 1 + 4 * np.exp(-x) + 0.2 * (-1) ** np.arange(9) + rng.uniform(-0.05, 0.05, 9)
    decay = against(lambda xp, p, x: p[0] * xp.exp(p[2] * x) + p[1], "p[0] * jnp.exp(p[2] * x) + p[1]", x, y)
    # Far enough from the minimum that the third step still matters.
    params = np.array([2.0, 0.01, -0.2])
    yield Case(residuals=decay, params=params, index=np.int64(1), values=rng.uniform(0.6, 1.2, 4))
    yield Case(residuals=decay, params=params, index=np.int64(2), values=rng.uniform(-1.5, -0.5, 4))
    # From above, each step shrinks an exponential by only a fixed factor, so every count of steps differs.
    growth = against(lambda xp, p, x: p[0] + xp.exp(p[1] * x), "p[0] + jnp.exp(p[1] * x)", x, y)
    yield Case(residuals=growth, params=np.array([2.0, 1.5]), index=np.int64(0), values=rng.uniform(0, 1, 1))
    yield hard.vary(
        first,
        {"index": np.int64(1), "values": np.array([2000.0, -1.5, 0.25])},
        "Here the pinned parameter is the last, and the values are far apart.",
    )
    yield hard.vary(
        first,
        {
            "residuals": either(lambda xp, p: p / xp.sqrt(1 + p**2), "lambda p: p / jnp.sqrt(1 + p**2)"),
            "params": np.array([0.0, 1.02]),
        },
        "Here each step overshoots, and makes the sum of squares larger. The task asks for all three.",
    )
    small = either(
        lambda xp, p: xp.append(p, p.sum() - 1) / 2**16, "lambda p: jnp.append(p, p.sum() - 1) / 2**16"
    )
    yield hard.vary(
        first,
        {"residuals": small},
        "Here the residuals and their Jacobian are very small, as they are in some units. A fixed epsilon or "
        "threshold suits only numbers of one size.",
        scale=2.0**-32,
    )


def _pinned(
    residuals: Function,
    params: np.ndarray,
    index: int,
    values: Any,
    *,
    steps: int = 3,
    solve_all: bool = False,
) -> np.ndarray:
    free, misfits = np.arange(len(params)) != index, []
    for value in values:
        point = np.where(free, params, value)
        for _ in range(steps):
            jacobian = exact_jacobian(residuals, point)
            if solve_all:
                point[free] -= np.linalg.lstsq(jacobian, residuals(point))[0][free]
            else:
                point[free] -= np.linalg.lstsq(jacobian[:, free], residuals(point))[0]
        misfits.append(np.sum(residuals(point) ** 2))
    return np.array(misfits)


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        How much worse is the fit if one parameter is forced to a value, and the rest make up for it?
        `residuals` maps `params`, of shape (p,) with p ≥ 2, to a vector r of at most 100 entries. The
        columns of its Jacobian have similar sizes, and are far from being dependent. For each of `values`, of
        shape (k,), start from `params` with entry `index` set to that value. Take exactly three Gauss–Newton
        steps in the *other* parameters: each adds the d that makes r + J d shortest, where J has only their
        columns. Return the k final sums of squared residuals. `index` is traced, and from 0 to p − 1.
    """,
    hints=[
        "Solve it for one value. You cannot slice at a traced `index`, but how many parameters are free?",
        "Always p − 1, so an array of their positions has a fixed shape: count from 0 to p − 2, and add 1 "
        "from `index` onwards.",
        "With those in `free`, a step is `point.at[free].add(jnp.linalg.lstsq(J[:, free], -r, rcond=0)[0])`. "
        "Take three, and `vmap` over the values.",
    ],
    values=[
        Values(
            _pinned_cases,
            _pinned,
            rtol=1e-3,
            atol=1e-4,
            think="Entry `index` must keep its value through all three steps, and r and J are computed "
            "afresh for each. The result is the sum of the squared residuals after the third.",
            mistakes=[
                Mistake(
                    lambda *args: _pinned(*args, steps=0),
                    "These are the sums before the other parameters have moved. Let them make up for the "
                    "pinned one.",
                ),
                Mistake(
                    lambda *args: _pinned(*args, solve_all=True),
                    "That is the result of solving for every parameter, and then dropping the pinned one's "
                    "move. The others' moves counted on it. Take its column out before you solve.",
                ),
                Mistake(lambda *args: _pinned(*args, steps=1), "That is one step. Take three."),
                Mistake(lambda *args: _pinned(*args, steps=2), "That is two steps. Take three."),
                Mistake(lambda *args: _pinned(*args, steps=4), "That is four steps. Take three."),
            ],
        )
    ],
    advice={
        Raised.matching("NonConcreteBooleanIndex|TracerIntegerConversion|IndexError.*static"): "`index` is "
        "traced, like every array here, so no shape may depend on it. To leave out the pinned parameter, "
        "make the p − 1 free positions by arithmetic, or keep all p columns and zero one.",
        NotFinite: "Does each step's system of equations have one solution? If the pinned column of J is "
        "zero, JᵀJ has no inverse until you put a 1 at that place on its diagonal.",
    },
    techniques=[
        no_loop(
            "values",
            lambda k: [floats(2), ints(), floats(k)],
            call=lambda answer, *args: answer(lambda p: decay_model(jnp, p, jnp.arange(4.0)) - 1, *args),
            think="Every value starts from `params`, so `vmap` can take them all at once.",
        )
    ],
)
