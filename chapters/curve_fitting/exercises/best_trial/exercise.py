from collections.abc import Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, no_loop

from ..shared import Function, against, decay_model, exact_jacobian


def _trial_cases(rng: np.random.Generator) -> Iterator[Case]:
    x = np.array([0.0, 1.0, 2.0, 3.0])
    growth = against(decay_model, "p[0] * jnp.exp(p[1] * x)", x, np.array([2.0, 3.0, 5.0, 9.0]))
    yield Case(residuals=growth, params=np.array([0.5, 0.0]), dampings=np.array([0.01, 5.0, 100.0]))
    yield Case(
        residuals=growth,
        params=np.array([0.5, 0.0]),
        dampings=np.array([0.1, 0.0, 0.01]),
        think="Every one of these steps makes the fit worse, so `params` should come back unchanged.",
    )
    yield Case(
        residuals=against(
            lambda xp, p, x: p[0] * x + xp.sqrt(p[1]), "p[0] * x + jnp.sqrt(p[1])", x - 1.5, x / 2 - 0.5
        ),
        params=np.array([rng.uniform(0.8, 1.2), rng.uniform(8, 10)]),
        dampings=np.array([10.0, 0.0, 2.0, 100.0]),
        think="With no damping, this step lands where the residuals are NaN. `argmin` picks a NaN if there "
        "is one, and no comparison with NaN is true. Count it as infinitely bad.",
    )


def _trials(residuals: Function, params: np.ndarray, dampings: np.ndarray, scaled: bool = True) -> list[Any]:
    jacobian = exact_jacobian(residuals, params)
    normal, downhill = jacobian.T @ jacobian, -jacobian.T @ residuals(params)
    scale = np.diag(np.diag(normal)) if scaled else np.eye(len(params))
    return [params + np.linalg.solve(normal + damping * scale, downhill) for damping in dampings]


def _lowest(residuals: Function, candidates: list[Any]) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return candidates[np.nanargmin([np.sum(residuals(each) ** 2) for each in candidates])]


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Levenberg–Marquardt tries one damping at a time. Try all of `dampings`, of shape (k,), at once.
        `residuals` maps a vector to a vector; at `params`, its value is r and its Jacobian is J. For the
        damping λ, the trial is `params + d`, where (JᵀJ + λD) d = −Jᵀr, and D is JᵀJ with zeros off
        the diagonal. Return the trial with the lowest sum of squared residuals, or `params` if no trial
        improves on it. A trial whose residuals are NaN must never win.
    """,
    hints=[
        "Which parts of the work are the same for every damping, and which must be mapped?",
        "Compute r and J once. Map a function from one damping to its trial and that trial's sum of squares.",
        "Turn each NaN sum into `jnp.inf`, take the `argmin`, and choose between that trial and `params` "
        "with `jnp.where`.",
    ],
    values=[
        Values(
            _trial_cases,
            lambda f, params, dampings: _lowest(f, [params, *_trials(f, params, dampings)]),
            rtol=1e-3,
            atol=1e-4,
            think="Judge each trial by calling `residuals` on it, and return the winner's parameters.",
            mistakes=[
                Mistake(
                    lambda f, params, dampings: _lowest(f, [params, *_trials(f, params, dampings, False)]),
                    "You added λ times the identity. D has the diagonal of JᵀJ, so that each parameter is "
                    "damped in its own units.",
                ),
                Mistake(
                    lambda f, params, dampings: _lowest(f, [params, *_trials(f, params, dampings)]) - params,
                    "This is the step d. Return `params + d`.",
                ),
            ],
        )
    ],
    techniques=[
        no_loop(
            "dampings",
            lambda k: [floats(2), floats(k)],
            call=lambda answer, params, dampings: answer(
                lambda p: decay_model(jnp, p, jnp.arange(4.0)) - 1, params, dampings
            ),
            think="No trial depends on another, so `vmap` can make them all.",
        )
    ],
)
