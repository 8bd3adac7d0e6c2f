from collections.abc import Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np
import optax
from flax import nnx

from jaxbook.checking import (
    Case,
    Exercise,
    Mistake,
    Raised,
    Values,
    constant_size,
    floats,
    hard,
    ints,
    no_large_intermediate,
)


class _Network(nnx.Module):
    """tanh(xs @ w) @ v. It counts its calls, as dropout does."""

    def __init__(self, weights: dict[str, Any]) -> None:
        self.w, self.v = nnx.Param(weights["w"]), nnx.Param(weights["v"])
        self.calls = nnx.Variable(jnp.zeros((), int))

    def __call__(self, xs: Any) -> Any:
        self.calls[...] += 1
        return jnp.tanh(xs @ self.w[...]) @ self.v[...]


def _take_step(answer: Any, weights: dict[str, Any], xs: Any, ys: Any, real: Any) -> dict[str, Any]:
    model = _Network(weights)
    optimiser = nnx.Optimizer(model, optax.sgd(0.5), wrt=nnx.Param)
    loss = answer(model, optimiser, xs, ys, real.astype(bool))
    return {
        "loss": loss,
        "model calls": model.calls[...],
        "updates": optimiser.step[...],
        "weights": {"w": model.w[...], "v": model.v[...]},
    }


def _weighted(weights: dict[str, Any], xs: np.ndarray, ys: np.ndarray, shares: np.ndarray) -> dict[str, Any]:
    """A step on the loss in which each example's squared error has its own share."""
    w, v = weights["w"], weights["v"]
    loss, grad_w, grad_v = 0.0, np.zeros_like(w), np.zeros_like(v)
    for index in np.ndindex(ys.shape):
        hidden = np.tanh(xs[index] @ w)
        error = hidden @ v - ys[index]
        loss += shares[index] * error**2
        grad_v += shares[index] * 2 * error * hidden
        grad_w += shares[index] * 2 * error * np.outer(xs[index], v * (1 - hidden**2))
    new = {"w": w - 0.5 * grad_w, "v": v - 0.5 * grad_v}
    return {"loss": loss, "model calls": len(xs), "updates": 1, "weights": new}


def _step(weights: dict[str, Any], xs: np.ndarray, ys: np.ndarray, real: np.ndarray) -> dict[str, Any]:
    return _weighted(weights, xs, ys, real / real.sum())


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    drawn = Case(
        weights={"w": rng.normal(size=(2, 2)), "v": rng.normal(size=2)},
        xs=rng.normal(size=(3, 4, 2)),
        ys=rng.normal(size=(3, 4)),
        real=np.array([[1, 1, 1, 1], [0, 1, 0, 1], [1, 0, 0, 0]], bool),
    )
    yield drawn
    think = "Here one micro-batch is all padding, and the whole batch has one real example."
    yield hard.vary(drawn, {"real": np.arange(12).reshape(3, 4) == 6}, think)
    think = "Here some real examples have a target of 0. Only `real` says which are padding."
    yield hard.vary(drawn, {"ys": drawn.args["ys"] * [0, 1, 0, 1]}, think)
    weights = drawn.args["weights"] | {"w": drawn.args["weights"]["w"] / 4096}
    yield hard.vary(
        drawn,
        {"weights": weights, "xs": 4096 * drawn.args["xs"]},
        "Here `xs` is large.",
        scale={"loss": 1, "model calls": 1, "updates": 1, "weights": 4096},
    )
    yield Case(
        weights={"w": rng.normal(size=(1, 2)), "v": rng.normal(size=2)},
        xs=rng.normal(size=(1, 3, 1)),
        ys=rng.normal(size=(1, 3)),
        real=np.ones((1, 3), bool),
    )


def _stand_ins(k: int, m: int = 3, d: int = 2, hidden: int = 2) -> list[Any]:
    return [{"w": floats(d, hidden), "v": floats(hidden)}, floats(k, m, d), floats(k, m), ints(k, m)]


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Write a whole training step with gradient accumulation, for micro-batches that hold different numbers
        of examples. `xs` has shape (k, m, d): k micro-batches, each padded to m rows. The targets `ys` and
        the boolean `real` have shape (k, m). The padding is finite. A micro-batch may be all padding, but the
        whole batch is not.

        `model` is an NNX module that maps (m, d) to (m,). The loss is the mean of `(prediction - y) ** 2`
        over all the real examples. Update the model once, with the `nnx.Optimizer`, and return the loss from
        before the update. Like dropout, the model changes its state whenever it is called. Call it once for
        each micro-batch, and keep those changes. The check builds it from `weights`, and uses gradient
        descent with a rate of 0.5.
    """,
    hints=[
        "If one micro-batch has four real examples and another has one, should their gradients count "
        "equally?",
        "Differentiate each micro-batch's *sum* of squared errors, with 0 for the padding. Divide by "
        "`real.sum()` once.",
        "Scan over `(xs, ys, real)` with the model and the total gradient as the carry, and "
        "`nnx.value_and_grad` in the body. Afterwards call `nnx.update` with the carried model's state, and "
        "then `optimiser.update`.",
    ],
    values=[
        Values(
            _cases,
            _step,
            call=_take_step,
            shown="outcome(uneven_step(...))",
            think="The step must be the one that all the real examples would give in a single batch, "
            "with one call of the model for each micro-batch, and one update.",
            mistakes=[
                Mistake(
                    lambda weights, xs, ys, real: _weighted(
                        weights, xs, ys, real / np.maximum(real.sum(axis=1, keepdims=True), 1) / len(real)
                    ),
                    "That is the mean of the micro-batches' means, so an example in a small one counts for "
                    "more. Add up sums, and divide once by the number of real examples.",
                ),
                Mistake(
                    lambda weights, xs, ys, real: _weighted(weights, xs, ys, real / real.size),
                    "You divided by the number of rows, which includes the padding.",
                ),
                Mistake(
                    lambda weights, xs, ys, real: (
                        _step(weights, xs, ys, real)
                        | {"weights": _weighted(weights, xs, ys, 1.0 * real)["weights"]}
                    ),
                    "The loss is right, but the update used the sum of the gradients. Divide that too.",
                ),
                Mistake(
                    lambda weights, *batch: (
                        _step(weights, *batch) | {"model calls": 0, "updates": 0, "weights": weights}
                    ),
                    "The loss is right, but neither the model nor the optimiser has changed. Under `jax.jit` "
                    "the step changes only copies of them, so compile it with `nnx.jit`.",
                ),
                Mistake(
                    lambda *args: _step(*args) | {"model calls": 0},
                    "The model's state has not moved on, so dropout would repeat its masks in every step. "
                    "Carry the model through the loop, and put its final state back with `nnx.update`.",
                ),
                Mistake(
                    lambda *args: _step(*args) | {"model calls": 1},
                    "The model's state shows only one call. Call it on one micro-batch at a time, and carry "
                    "its state from each to the next.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "TraceContextError|trace level"
        ): "The loop's body changes a model that comes from outside "
        "it. Put the model in the carry, and use the one that the body receives."
    },
    techniques=[
        constant_size("micro-batches", _stand_ins, call=_take_step, think="Loop over them with `scan`."),
        no_large_intermediate(
            "an array with the activations or the gradients of all the micro-batches",
            lambda: _stand_ins(32, 8, 8, 64),
            elements=32 * 8 * 64,
            call=_take_step,
            think="Take the gradient inside the loop, and add it to a total in the carry.",
        ),
    ],
)
