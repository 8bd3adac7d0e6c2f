from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx

from jaxbook.checking import Case, Exercise, Mistake, Values, WrongValues, hard, require

from ..shared import Arrays, arrays_of, gradients, linear_from

_BLOCKS, _MOMENTUM, _EPSILON = ("body", "neck"), 0.5, 0.1
_WEIGHTS = (nnx.Param, nnx.BatchStat)


class _Block(nnx.Module):
    def __init__(self, arrays: Arrays, name: str) -> None:
        self.linear = linear_from(arrays[f"{name}.linear.kernel"])
        self.norm = nnx.BatchNorm(2, momentum=_MOMENTUM, epsilon=_EPSILON, use_bias=False, rngs=nnx.Rngs(0))
        nnx.update(self.norm, {each: arrays[f"{name}.norm.{each}"] for each in ("scale", "mean", "var")})

    def __call__(self, x: jax.Array) -> jax.Array:
        return jnp.tanh(self.norm(self.linear(x)))


class _Model(nnx.Module):
    def __init__(self, arrays: Arrays) -> None:
        self.body, self.neck = _Block(arrays, "body"), _Block(arrays, "neck")
        self.dropout = nnx.Dropout(0.5, rngs=nnx.Rngs(0))
        self.linear = linear_from(arrays["linear.kernel"], arrays["linear.bias"])

    def __call__(self, x: jax.Array) -> jax.Array:
        return self.linear(self.dropout(self.neck(self.body(x))))


def _drawn(rng: np.random.Generator, name: str, mode: str) -> Case:
    def draw(*shape: int, low: float = -1.5) -> np.ndarray:
        return rng.uniform(low, 1.5, shape).round(2)

    arrays = {"linear.kernel": draw(2, 2), "linear.bias": draw(2)}
    for block in _BLOCKS:
        arrays |= {f"{block}.linear.kernel": draw(2, 2), f"{block}.norm.mean": draw(2) / 4}
        arrays |= {f"{block}.norm.{each}": draw(2, low=0.5) for each in ("scale", "var")}
    return Case(arrays=arrays, mode=mode, name=name, xs=draw(5, 2), ys=draw(5, 2), rate=draw(1, low=0.3)[0])


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (drawn := _drawn(rng, "neck", "training"))
    yield _drawn(rng, "body", "evaluation")
    yield _drawn(rng, "linear", "training")
    yield hard.vary(
        drawn, {"rate": np.float64(0)}, "With a rate of 0, only the part's running averages change."
    )


def _forward(arrays: Arrays, xs: np.ndarray, training: str) -> tuple[np.ndarray, Arrays]:
    stats = {}
    for block in _BLOCKS:
        xs = xs @ arrays[f"{block}.linear.kernel"]
        names = f"{block}.norm.mean", f"{block}.norm.var"
        mean, var = (xs.mean(axis=0), xs.var(axis=0)) if block == training else map(arrays.__getitem__, names)
        for name, value in zip(names, (mean, var), strict=True):
            stats[name] = _MOMENTUM * arrays[name] + (1 - _MOMENTUM) * value
        xs = np.tanh(arrays[f"{block}.norm.scale"] * (xs - mean) / np.sqrt(var + _EPSILON))
    return xs @ arrays["linear.kernel"] + arrays["linear.bias"], stats


def _tuned(
    arrays: Arrays,
    mode: str,
    name: str,
    xs: np.ndarray,
    ys: np.ndarray,
    rate: float,
    searched: slice = slice(1),
    trains_in: Callable[[str], bool] = lambda mode: True,
) -> Arrays:
    training = name if trains_in(mode) else ""
    chosen = [
        path for path in arrays if name in path.split(".")[searched] and not path.endswith(("mean", "var"))
    ]
    grads = gradients(lambda each: np.mean((_forward(each, xs, training)[0] - ys) ** 2), arrays, chosen)
    stepped = {path: arrays[path] - rate * gradient for path, gradient in grads.items()}
    return {"original": arrays, "copy": arrays | _forward(arrays, xs, training)[1] | stepped}


@partial(jax.jit, static_argnames=["answer", "mode", "name"])
def _run(answer: Any, arrays: Arrays, mode: str, name: str, xs: Any, ys: Any, rate: Any) -> Arrays:
    model = _Model(arrays)
    if mode == "evaluation":
        model.eval()
    copy = answer(model, name, xs, ys, rate)
    require(
        isinstance(copy, _Model), f"`tune_part` returned {type(copy).__name__}, expected a copy of the model."
    )
    flags = {
        model.dropout.deterministic,
        model.body.norm.use_running_average,
        model.neck.norm.use_running_average,
    }
    require(
        flags == {mode == "evaluation"},
        f"The original model was in {mode} mode, and some of its layers no longer are.",
        advice="Make a copy with `nnx.clone` first, and switch the modes of the copy.",
    )
    return {"original": arrays_of(model, _WEIGHTS), "copy": arrays_of(copy, _WEIGHTS)}


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Return a copy of the NNX `model` in which only one part has been trained, by one step of plain
        gradient descent with the learning rate `rate`, which in Optax is `optax.sgd(rate)`. That part is the
        attribute `getattr(model, name)`. A layer deeper inside the model may have the same name, and is not
        meant. The loss is the mean of all the entries of `(model(xs) - ys) ** 2`, where both have the same
        shape.

        Call the model once, with that part in training mode and everything else frozen, in evaluation mode.
        The part's running averages should move as usual. `model` may arrive in either mode. Its variables and
        its mode must stay as they were. The copy may be in any mode.
    """,
    hints=[
        "Three things must be kept apart: the original and the copy, the modes of the parts, and which "
        "parameters the step changes. Which tool controls each?",
        "Use `nnx.clone`, put all of the copy in evaluation mode, and then the one part in training mode. "
        "`nnx.PathContains` matches at any depth, so write a filter that looks only at the "
        "start of the path.",
        "With `wrt = nnx.All(nnx.Param, lambda path, variable: path[0] == name)`, make "
        "`nnx.Optimizer(copy, optax.sgd(rate), wrt=wrt)`, and update once with the gradients "
        "from `nnx.grad`.",
    ],
    values=[
        Values(
            _cases,
            _tuned,
            call=_run,
            shown="variables",
            rule="It is called under `jit`, where `name` is static.",
            jit=False,
            think="Only the named part may change, and each of its parameters by −`rate` times its gradient. "
            "Everything else, dropout included, must be in evaluation "
            "mode, and the model must be called only once.",
            mistakes=[
                Mistake(
                    partial(_tuned, searched=slice(None)),
                    "Layers of the same name inside the other parts were trained too. `nnx.PathContains` "
                    "matches at any depth. Look only at `path[0]`.",
                ),
                Mistake(
                    partial(_tuned, trains_in=lambda mode: False),
                    "The part itself ran in evaluation mode. Call its `train()`, after the "
                    "whole copy's `eval()`.",
                ),
                Mistake(
                    partial(_tuned, trains_in=lambda mode: mode == "training"),
                    "This model arrived in evaluation mode, and the part stayed in it. Call "
                    "the part's `train()`.",
                ),
            ],
        )
    ],
    advice={
        WrongValues.where(
            lambda failure: failure.path[:1] == ("original",)
        ): "The original changed. `split` and "
        "`merge` keep the same variables, so use `nnx.clone` for the copy."
    },
)
