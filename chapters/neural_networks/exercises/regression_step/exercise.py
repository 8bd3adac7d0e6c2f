from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from flax import nnx

from jaxbook.checking import Case, Exercise, Mistake, Raised, Technique, Values, hard, require

from ..shared import Arrays, arrays_of, gradients, linear_from

_RATE, _MOMENTUM, _STEPS = 0.05, 0.5, 3
_SGD = optax.sgd(_RATE, _MOMENTUM)


class _Network(nnx.Module):
    def __init__(self, params: Arrays, activation: Callable[..., Any] = jnp.tanh) -> None:
        self.hidden = linear_from(params["hidden.kernel"])
        self.head = linear_from(params["head.kernel"], params["head.bias"])
        self.activation = activation

    def __call__(self, xs: jax.Array) -> jax.Array:
        return self.head(self.activation(self.hidden(xs)))


def _drawn(rng: np.random.Generator, count: int) -> Case:
    shapes = {"hidden.kernel": (3, 2), "head.kernel": (2, 1), "head.bias": (1,)}
    params = {name: rng.uniform(-1, 1, shape).round(2) for name, shape in shapes.items()}
    return Case(params=params, xs=rng.normal(size=(count, 3)).round(2), ys=rng.normal(size=count).round(2))


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (drawn := _drawn(rng, 4))
    yield _drawn(rng, 1)
    yield from hard.zeros(drawn, "ys")
    yield from hard.negatives(drawn, "xs", "ys")
    yield hard.vary(
        drawn, {"ys": drawn.args["ys"] + 6}, "Here the errors, and so the gradients, are large.", scale=10
    )
    perfect = {"params": jax.tree.map(np.zeros_like, drawn.args["params"]), "ys": np.zeros(4)}
    yield hard.vary(drawn, perfect, "This model fits perfectly, so its loss and gradients are 0.", scale=1e-4)


def _mean_square(predictions: np.ndarray, ys: np.ndarray) -> float:
    return np.mean((predictions[:, 0] - ys) ** 2)


def _trained(
    params: Arrays,
    xs: np.ndarray,
    ys: np.ndarray,
    error: Callable[..., float] = _mean_square,
    rate: float = _RATE,
    momentum: float = _MOMENTUM,
) -> Arrays:
    def loss(p: Arrays) -> float:
        return error(np.tanh(xs @ p["hidden.kernel"]) @ p["head.kernel"] + p["head.bias"], ys)

    returned, velocity = [], dict.fromkeys(params, 0.0)
    for _ in range(_STEPS):
        grads = gradients(loss, params, params)
        returned.append((loss(params), np.sqrt(sum(np.sum(each**2) for each in grads.values()))))
        velocity = {name: momentum * velocity[name] + grads[name] for name in params}
        params = {name: params[name] - rate * velocity[name] for name in params}
    return {"returned": returned, "params": params}


def _take_steps(answer: Any, params: Arrays, xs: Any, ys: Any) -> Arrays:
    model = _Network(params)
    optimiser = nnx.Optimizer(model, _SGD, wrt=nnx.Param)
    return {"returned": [answer(model, optimiser, xs, ys) for _ in range(_STEPS)], "params": arrays_of(model)}


def _is_compiled(answer: Any, rng: np.random.Generator) -> None:
    runs = []

    def counted(x: jax.Array) -> jax.Array:
        runs.append(x.shape)
        return jnp.tanh(x)

    model = _Network(_drawn(rng, 4).for_answer()["params"], counted)
    optimiser = nnx.Optimizer(model, _SGD, wrt=nnx.Param)
    for _ in range(3):
        runs.clear()
        args = _drawn(rng, 4).for_answer()
        answer(model, optimiser, args["xs"], args["ys"])
    require(
        not runs,
        "The model's Python code still ran in the third step, although no shape had changed.",
        advice="Compile the step once, outside any function. A function that is defined and jitted inside "
        "the step is a new function in every call.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Write a compiled training step for a model that predicts a number. `model(xs)` has shape (n, 1), and
        the targets `ys` have shape (n,). The loss is the mean of the n squared errors. Update `model` and its
        `nnx.Optimizer` in place. Return the pair `(loss, norm)`, both from before the update. `norm` is the
        length of the whole gradient: the square root of the sum of all its squared entries. People watch it
        to see whether training is stable.
    """,
    hints=[
        "Which `jit` lets a change to its arguments reach the caller? And what shape has (n, 1) minus (n,)?",
        "Take column 0 of the predictions. The gradients are a pytree, so `jax.tree.leaves` "
        "lists their arrays.",
        "Under `@nnx.jit`, get `loss, grads` from `nnx.value_and_grad`, and call "
        "`optimiser.update(model, grads)`. Add up `jnp.sum(g**2)` over the leaves, and take the root.",
    ],
    values=[
        Values(
            _cases,
            _trained,
            call=_take_steps,
            shown="three_steps",
            rule="The check takes three steps with an optimiser that has state, and adds no `jit` of its "
            "own. It compares what each step returned, and then the parameters.",
            jit=False,
            think="Each step returns the mean squared error and the gradient's length, and "
            "updates the model once.",
            mistakes=[
                Mistake(
                    partial(_trained, rate=0),
                    "The model never changed. Do you call `optimiser.update`? Under `jax.jit`, that changes "
                    "only a copy.",
                ),
                Mistake(
                    partial(_trained, momentum=0),
                    "The model changed, but the optimiser forgot its history between steps. Its state must "
                    "get out of `jit` too.",
                ),
                Mistake(
                    partial(_trained, error=lambda predictions, ys: np.mean((predictions - ys) ** 2)),
                    "Shapes (n, 1) and (n,) broadcast to (n, n), so every prediction was compared with every "
                    "target. Give both the same shape first.",
                ),
                Mistake(
                    partial(_trained, error=lambda predictions, ys: _mean_square(predictions, ys) / 2),
                    "That loss is half the mean squared error, as `optax.l2_loss` gives.",
                ),
                Mistake(
                    partial(_trained, error=lambda predictions, ys: _mean_square(predictions, ys) * len(ys)),
                    "That loss is the sum of the squared errors. Take their mean.",
                ),
            ],
        )
    ],
    techniques=[
        Technique("Later steps on the same shapes do not run the model's Python code again.", _is_compiled)
    ],
    advice={
        Raised.matching("Missing required argument `grads`"): "The optimiser does not hold the model. Call "
        "`optimiser.update(model, grads)`."
    },
)
