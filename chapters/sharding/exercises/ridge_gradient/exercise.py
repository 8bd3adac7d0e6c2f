from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.chapters.sharding._abstract_mesh import run_on_mesh, trace_on_mesh
from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, hard

from ..shared import ANY_MESH, AXIS_ADVICE, SPLIT, WHOLE, device_count, mapped, small_messages

_RIDGE_SPECS = (WHOLE, SPLIT, SPLIT, SPLIT)


def _ridge_cases(rng: np.random.Generator) -> Iterator[Case]:
    xs, ys = np.array([[1.0], [2.0], [3.0], [4.0]]), np.array([1.0, 0.0, 2.0, 1.0])
    yield (first := Case(w=np.array([1.0]), xs=xs, ys=ys, weights=np.ones(4), devices=device_count(2)))
    uneven = Case(
        w=rng.uniform(0.5, 1, 2),
        xs=rng.uniform(0.5, 1, (6, 2)),
        ys=rng.uniform(-2, 0, 6),
        weights=rng.uniform(0.5, 1, 6) * [1, 1, 3, 3, 9, 9],
        devices=device_count(3),
        think="Here some devices have more weight than others. The mean is over all the rows at once.",
    )
    yield uneven
    think = "Here one device has no weight. Its own mean would be 0/0, but that of all the rows is a number."
    yield hard.vary(first, {"weights": np.array([0.0, 0.0, 0.5, 2.0])}, think)
    think = "Here `w` is 0, and one device's rows are fitted exactly. The loss is still smooth there."
    yield hard.vary(first, {"w": np.zeros(1), "ys": np.array([1.0, -2.0, 0.0, 0.0])}, think)
    signed = {
        "w": np.array([-1.5]),
        "xs": xs * [[1], [-1], [1], [-1]],
        "ys": np.array([1.0, -0.5, 2.0, -1.0]),
    }
    signed["weights"] = np.array([3.0, 1.0, 0.5, 2.0])
    yield from hard.scales(hard.vary(first, signed), "w", "ys", "weights", power=1)
    yield from hard.scales(first, "xs", power=2, factors=[2.0**20])


def _ridge_on_mesh(answer: Any, w: Any, xs: Any, ys: Any, weights: Any, devices: int) -> Any:
    return run_on_mesh(mapped(answer, _RIDGE_SPECS, WHOLE), [w, xs, ys, weights], _RIDGE_SPECS, devices)


def _trace_ridge(answer: Any, rows: int) -> Any:
    args = [floats(3), floats(rows, 3), floats(rows), floats(rows)]
    return trace_on_mesh(mapped(answer, _RIDGE_SPECS, WHOLE), args, _RIDGE_SPECS, 4)[0]


def _misfit_slope(w: np.ndarray, xs: np.ndarray, ys: np.ndarray, weights: np.ndarray) -> np.ndarray:
    slopes = [2 * (x @ w - y) * x for x, y in zip(xs, ys, strict=True)]
    return np.average(slopes, axis=0, weights=weights)


def _mean_of_slopes(w: Any, xs: Any, ys: Any, weights: Any, devices: int) -> np.ndarray:
    blocks = zip(*(np.split(array, devices) for array in (xs, ys, weights + 1e-30)), strict=True)
    return np.mean([_misfit_slope(w, *block) for block in blocks], axis=0) + w


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        A linear model's loss is a weighted mean over all the rows, plus a penalty:
        `sum(weights * (xs @ w - ys) ** 2) / sum(weights) + sum(w**2) / 2`. Return its gradient with respect
        to `w`, from inside `shard_map`. `w`, of shape (d,), and the result have the spec `P()`. `xs` (n, d),
        `ys` (n,) and `weights` (n,) have `P("batch")`, so you get a block of each. No weight is negative and
        some are positive, but a whole block's may be zero. The starter is right on one device. On several it
        runs without complaint, and is wrong in more than one way. Repair it.
    """,
    hints=[
        "All the devices share `w`. What does `grad` do about that, before the `psum` is reached?",
        "Make `loss` return the loss of the whole data set, the same on every device. Then its gradient "
        "needs nothing more.",
        "Inside `loss`, `psum` the weighted errors and the weights separately, divide, and add the penalty "
        "once. Remove the `psum` around the gradient.",
    ],
    values=[
        Values(
            _ridge_cases,
            lambda w, xs, ys, weights, devices: _misfit_slope(w, xs, ys, weights) + w,
            call=_ridge_on_mesh,
            shown="shard_map(ridge_gradient)(w, xs, ys, weights)",
            rule=ANY_MESH,
            think="The result is the gradient of one loss: the weighted mean over all the rows, plus one "
            "penalty.",
            mistakes=[
                Mistake(
                    lambda w, xs, ys, weights, devices: (
                        devices * _mean_of_slopes(w, xs, ys, weights, devices)
                    ),
                    "That is the sum of the gradients of each device's own loss. The gradient for a shared "
                    "`w` is already summed over the devices, and a `pmean` of it changes nothing. The task "
                    "asks for one loss, over all the rows.",
                ),
                Mistake(
                    lambda w, xs, ys, weights, devices: (
                        devices**2 * _mean_of_slopes(w, xs, ys, weights, devices)
                    ),
                    "That is the sum of the gradients of each device's own loss, times the number of "
                    "devices. `grad` has already added up their gradients. Does a `psum` add that up again?",
                ),
                Mistake(
                    lambda w, xs, ys, weights, devices: devices * (_misfit_slope(w, xs, ys, weights) + w),
                    "This is too large by the number of devices. Do you `psum` a gradient? That for a shared "
                    "`w` is already summed over the devices, so a `psum` multiplies it.",
                ),
                Mistake(
                    lambda w, xs, ys, weights, devices: devices * _misfit_slope(w, xs, ys, weights) + w,
                    "The penalty's part is right, and the rest is too large by the number of devices. The "
                    "gradient for a shared `w` is already summed over them, so it needs no `psum`. And do "
                    "you divide by the weight of all the rows?",
                ),
                Mistake(
                    lambda w, xs, ys, weights, devices: _misfit_slope(w, xs, ys, weights) + devices * w,
                    "The penalty is counted once for each device. Is it added to something that differs "
                    "between the devices? Add it once, after the sum over them.",
                ),
                Mistake(
                    _mean_of_slopes,
                    "That is the gradient of the mean of the devices' means, but their weights are unequal. "
                    "Add up the errors and the weights separately, and then divide.",
                ),
            ],
        )
    ],
    advice={
        **AXIS_ADVICE,
        Raised.matching(
            "require replication"
        ): "The result must be the same on every device, and JAX must be able to tell. Does something that "
        "comes from a block reach it without a `psum`?",
    },
    techniques=[small_messages(_trace_ridge, "Leave the rows where they are, and send only sums.")],
)
