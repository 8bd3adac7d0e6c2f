from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, NotFinite, Values, hard

from ..shared import Function, decay_model, either, exact_jacobian


def _decay_model() -> Arg:
    return either(decay_model, "lambda p, x: p[0] * jnp.exp(p[1] * x)")


def _weighted_cases(rng: np.random.Generator) -> Iterator[Case]:
    # One shape throughout, because a case that holds a NaN also runs without jit, which compiles for each.
    params, x = np.array([2.0, -1.0]), np.array([0.0, 1.0, 2.0, 3.0])
    y, sigma = np.array([1.0, np.nan, 0.0, 1.0]), np.array([0.5, 1.0, 2.0, 4.0])
    yield (first := Case(model=_decay_model(), params=params, x=x, y=y, sigma=sigma))
    arch = either(
        lambda xp, p, x: p[0] * xp.sqrt(4 - (x - p[1]) ** 2),
        "lambda p, x: p[0] * jnp.sqrt(4 - (x - p[1]) ** 2)",
    )
    yield (
        drawn := Case(
            model=arch,
            params=np.array([rng.uniform(2, 3), rng.uniform(5.9, 6.1)]),
            x=rng.uniform(5, 7, 4) + np.array([np.nan, 0, 0, 0]),
            y=rng.uniform(-2, 0, 4),
            sigma=rng.uniform(0.5, 2, 4) + np.array([0, 0, np.nan, 0]),
        )
    )
    yield hard.vary(
        first, {"x": np.array([2.5, -0.5, 0.0, 1.0]), "y": y[[0, 2, 3, 0]]}, "No reading is missing here."
    )
    gaps = {
        "x": np.array([np.nan, np.nan, 0.0, 2.0]),
        "y": np.array([np.nan, np.nan, 2.0, np.nan]),
        "sigma": np.array([np.nan, 1.0, 0.5, np.nan]),
    }
    yield hard.vary(
        first,
        gaps,
        "Here each missing reading has a NaN in two or three of the arrays. The curve goes exactly through "
        "the whole one, whose residual is 0 although it is not missing.",
    )
    for centre, whole in [(-6.0, 0), (2000.0, 2)]:
        only = np.where(np.arange(4) == whole, centre + 0.5, np.nan)
        yield hard.vary(
            drawn,
            {"params": np.array([-1.5, centre]), "x": only, "sigma": np.array([0.5, np.nan, 2.0, np.nan])},
            "Only one reading is whole here, and the model is NaN a short way from its x.",
        )
    yield from hard.scales(first, "sigma", power=-1)
    tiny = {"params": params * [2.0**-24, 1], "y": 2.0**-24 * y}
    yield hard.vary(first, tiny, "Here the curve and the readings are very small.", scale=2.0**-24)
    yield hard.vary(first, {"y": 2.0**20 * y}, "Here the readings are very large.")


def _weighted(model: Function, params: Any, x: Any, y: Any, sigma: Any) -> np.ndarray:
    readings = zip(x, y, sigma, strict=True)
    return np.array([0 if np.isnan(a + b + s) else (model(params, a) - b) / s for a, b, s in readings])


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Reading i was taken at `x[i]`, has the value `y[i]`, and is uncertain by `sigma[i]` > 0. All three
        have shape (n,), and any can be NaN, but not infinite. Return `(model(params, x) - y) / sigma`, with 0
        for each reading that has a NaN in any of the three. At least one reading is whole, and `params` is a
        vector. `model` treats each x separately. It is smooth from the smallest x given to the largest, but
        may be NaN outside that range.
    """,
    hints=[
        "A `where` at the end gets the values right. On the way back, what multiplies its weight of 0?",
        "It is multiplied by 1 / sigma, and by the model's gradient at x. Both must be finite, even in a "
        "gap.",
        "First replace a missing sigma by 1, and a missing x by `jnp.nanmax(x)`. Mask the result too.",
    ],
    values=[
        Values(
            _weighted_cases,
            _weighted,
            think="A reading is missing if its x, its y or its sigma is NaN, and its residual is then 0. "
            "Every other residual is `(model(params, x) - y) / sigma`.",
            mistakes=[
                Mistake(
                    lambda model, params, x, y, sigma: _weighted(model, params, x, np.nan_to_num(y), sigma),
                    "That is the result if a missing y counts as a reading of 0, which drags the curve down. "
                    "It is the residual that must be 0.",
                ),
                Mistake(
                    lambda model, params, x, y, sigma: _weighted(model, params, x, y, sigma**2),
                    "These are divided by the square of sigma. Divide by sigma: the fit will square the "
                    "residuals.",
                ),
                Mistake(lambda *args: -_weighted(*args), "The sign is wrong: subtract y from the model."),
            ],
        ),
        Values(
            _weighted_cases,
            lambda model, params, *data: exact_jacobian(lambda p: _weighted(model, p, *data), params),
            call=lambda answer, model, params, *data: jax.jacrev(lambda p: answer(model, p, *data))(params),
            shown="jax.jacrev(weighted_residuals, argnums=1)",
            rule="Its Jacobian with respect to `params` is right in reverse mode.",
            think="A whole reading's row of the Jacobian is the model's gradient at its x, divided by its "
            "sigma. A missing reading's row is 0.",
        ),
    ],
    advice={
        NotFinite.where(lambda failure: "jacrev" in failure.subject): "In reverse mode, a missing reading's "
        "weight of 0 is multiplied by 1 / sigma and by the model's gradient at x, and 0 × NaN is NaN. Are "
        "both finite for every missing reading? The model may be NaN outside the range of the x given, so "
        "as a stand-in for x, neither 0 nor 1 need be harmless."
    },
)
