from collections.abc import Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard, no_loop

from ..shared import Function, against, decay_model, either, exact_jacobian


def _trial_cases(rng: np.random.Generator) -> Iterator[Case]:
    x = np.array([0.0, 1.0, 2.0, 3.0])
    growth = against(decay_model, "p[0] * jnp.exp(p[1] * x)", x, np.array([2.0, 3.0, 5.0, 9.0]))
    yield (
        first := Case(residuals=growth, params=np.array([0.5, 0.0]), dampings=np.array([0.01, 5.0, 100.0]))
    )
    yield Case(residuals=growth, params=np.array([4.5, -0.5]), dampings=np.array([2.5, 0.5, 0.125]))
    yield hard.vary(
        first,
        {"dampings": np.array([0.1, 0.0, 0.01])},
        "Every one of these steps makes the fit worse, so `params` should come back unchanged.",
    )
    yield hard.vary(
        first,
        {"dampings": np.array([1e6, 2e4, 5e6])},
        "Here every damping is very large, so every step is short.",
    )
    roots = Case(
        residuals=either(
            lambda xp, p: xp.sqrt(xp.append(p, p.sum())), "lambda p: jnp.sqrt(jnp.append(p, p.sum()))"
        ),
        params=rng.uniform(1, 1.5, 3),
        dampings=np.array([10.0, 0.0, 3.5, 100.0]),
    )
    yield hard.vary(
        roots,
        {},
        "With no damping, this step lands where the residuals are NaN. That trial must not win, and the best "
        "of the others must. What does your way of choosing do with a NaN?",
    )
    yield hard.vary(
        roots,
        {"dampings": np.array([0.5, 0.0, 0.25, 0.125])},
        "Every one of these trials has NaN residuals, so `params` should come back unchanged.",
    )
    yield from hard.scales(roots, "params", power=1, factors=(2.0**-40, 2.0**40))
    plateau = either(
        lambda xp, p: xp.where(p.real > 0, p, 1) + xp.arange(2, 4),
        "lambda p: jnp.where(p > 0, p, 1) + jnp.array([2, 3])",
    )
    yield hard.vary(
        first,
        {"residuals": plateau, "params": np.ones(2), "dampings": np.array([0.0, 0.5, 1.0])},
        "Every one of these trials fits exactly as well as `params`, so none improves on it.",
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
        `residuals` maps a vector to a vector; at `params`, its value r is finite, and its Jacobian J has
        independent columns. For the damping λ ≥ 0, the trial is `params + d`, where (JᵀJ + λD) d = −Jᵀr,
        and D is JᵀJ with zeros off the diagonal. Return the trial with the lowest sum of squared residuals,
        or `params` if no trial improves on it. A trial whose residuals are NaN must never win.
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
            think="Each trial is `params + d`. The result is the trial whose `residuals` have the lowest sum "
            "of squares, if that is below the sum at `params`.",
            mistakes=[
                Mistake(
                    lambda f, params, dampings: _lowest(f, [params, *_trials(f, params, dampings, False)]),
                    "That is the result of adding λ times the identity. D has the diagonal of JᵀJ, so that "
                    "each parameter is damped in its own units.",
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
