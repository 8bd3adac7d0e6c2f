from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Technique, Values, hard, require

_RATE = 2.0**-15


def _linear(params: dict[str, Any], xs: Any) -> Any:
    return xs @ params["w"] + params["b"]


def _look_up(params: list[Any], xs: Any) -> Any:
    return params[0][xs]


def _take_step(answer: Any, predict: Any, params: Any, xs: Any, ys: Any, rate: Any) -> dict[str, Any]:
    """The change is divided by the rate, so that the tolerance cannot hide a small update."""
    before = jax.tree.map(jnp.copy, params)
    after, loss = answer(predict, params, xs, ys, rate)
    return {"loss": loss, "(old - new) / rate": jax.tree.map(lambda a, b: (a - b) / rate, before, after)}


def _step(model: str, params: Any, xs: np.ndarray, ys: np.ndarray, rate: float) -> dict[str, Any]:
    grads: Any
    if model == "linear":
        errors = xs @ params["w"] + params["b"] - ys
        grads = {"w": 2 * errors @ xs / len(ys), "b": 2 * errors.mean()}
    else:
        errors = params[0][xs] - ys
        grads = [np.bincount(xs, 2 * errors / len(ys), minlength=len(params[0]))]
    return {"loss": np.mean(errors**2), "(old - new) / rate": grads}


def _rounded(values: Any) -> np.ndarray:
    return np.asarray(values).astype(jnp.bfloat16).astype(float)


def _stored_as(store: Any) -> Any:
    """The result if the new weights are `store(old, update)`."""

    def step(model: str, params: Any, xs: np.ndarray, ys: np.ndarray, rate: float) -> dict[str, Any]:
        right = _step(model, params, xs, ys, rate)
        changes = jax.tree.map(
            lambda p, g: (p - store(p, -rate * g)) / rate, params, right["(old - new) / rate"]
        )
        return right | {"(old - new) / rate": changes}

    return step


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    # The errors have one sign, so that no gradient is a small difference of rounded numbers.
    first = Case(
        predict=Arg(_linear, "linear", 'lambda params, xs: xs @ params["w"] + params["b"]'),
        params={"w": np.array([1.0, 2.0]), "b": np.array(1.0)},
        xs=np.array([[1.0, 0.5], [0.5, 1.0], [1.0, 1.0]]),
        ys=np.array([1.0, 2.0, -2.0]),
        rate=_RATE,
    )
    yield first
    drawn = {
        "params": {"w": rng.uniform(-1, -0.5, 2), "b": np.array(rng.uniform(0.5, 1))},
        "xs": rng.uniform(0.5, 1, (3, 2)) * [1, -1],
        "ys": rng.uniform(8, 12, 3),
    }
    yield hard.vary(
        first, drawn, "Here the weights have more digits than bfloat16 holds, and must keep them."
    )
    yield hard.vary(first, {"rate": 0.5}, "Here the rate is large.")
    large = {name: 2.0**17 * first.args[name] for name in ("xs", "ys")}
    yield hard.vary(first, large, "Here the data is too large for float16, but not for bfloat16.")
    yield hard.vary(
        first,
        {
            "params": {"w": np.array([0.0, 0.0]), "b": np.array(256.0)},
            "ys": np.array([256.5, 256.75, 256.25]),
            "rate": 0.5,
        },
        "Here the predictions are 256, and bfloat16 would round the targets to that too. Compute the loss "
        "in float32.",
    )
    yield Case(
        predict=Arg(_look_up, "table", "lambda params, xs: params[0][xs]"),
        params=[rng.uniform(0.5, 1, 300)],
        xs=np.array([257, 3, 299]),
        ys=rng.uniform(8, 12, 3),
        rate=_RATE,
        think="Here `xs` holds indices, which must stay as they are. bfloat16 would round 257 to 256.",
    )


def _has_the_right_dtypes(answer: Any, _: np.random.Generator) -> None:
    def predict(params: Any, xs: Any) -> Any:
        for name, tree in {"params": params, "xs": xs}.items():
            for leaf in jax.tree.leaves(tree):
                require(
                    leaf.dtype == jnp.bfloat16,
                    f"`predict` got `{name}` in {leaf.dtype}, expected bfloat16.",
                    advice="Convert both `params` and `xs`. If either is float32, so is their product.",
                )
        return _linear(params["layer"], xs)

    def array(*shape: int) -> jax.ShapeDtypeStruct:
        return jax.ShapeDtypeStruct(shape, jnp.float32)

    params = {"layer": {"w": array(2), "b": array()}}
    result = jax.eval_shape(lambda *args: answer(predict, *args, 0.1), params, array(3, 2), array(3))
    for leaf in jax.tree.leaves(result):
        require(
            leaf.dtype == jnp.float32,
            f"`bfloat16_step` returned an array in {leaf.dtype}, expected float32.",
            advice="Only the model's own computation is in bfloat16.",
        )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Do by hand what a layer's `dtype` does. `predict(params, xs)` returns predictions of shape (n,), and
        computes in whatever dtype it is given. `params` is any pytree of float32 master weights. Take one
        step of gradient descent, `weight - rate * gradient`, on the mean of `(prediction - y) ** 2`. Return
        the new parameters and the loss from before the step, as a pair.

        The model must run in bfloat16, and the loss and the update in float32. `xs` is one array. It holds
        either floats, or integer indices, which must stay as they are.
    """,
    hints=[
        "If you convert the parameters before you call `grad`, what dtype do the gradients have?",
        "Convert inside the loss function, with `jax.tree.map` and `.astype(jnp.bfloat16)`. Convert the "
        "predictions back.",
        "Convert `xs` only if `jnp.issubdtype(xs.dtype, jnp.floating)`. Subtract the update from the "
        "original `params`.",
    ],
    values=[
        Values(
            _cases,
            _step,
            call=_take_step,
            shown="outcome(bfloat16_step(...))",
            rtol=0.03,
            atol=0.01,
            rule="The loss is compared, and so is each weight's change divided by `rate`.",
            think="Each master weight must move by `-rate` times its gradient, however small that is.",
            mistakes=[
                Mistake(
                    _stored_as(lambda old, update: _rounded(_rounded(old) + update)),
                    "Your new weights were rounded to bfloat16, which loses a small update. Add it to the "
                    "float32 ones.",
                ),
                Mistake(
                    _stored_as(lambda old, update: _rounded(old) + update),
                    "You added the update to the bfloat16 copy, so the master weights lost their extra "
                    "digits.",
                ),
                Mistake(
                    _stored_as(lambda old, update: old - update),
                    "Your step goes uphill. Subtract the gradient.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "[Ii]ndex.*integer"
        ): "Here `xs` holds indices, and you made them floats. Convert `xs` only if "
        "`jnp.issubdtype(xs.dtype, jnp.floating)`."
    },
    techniques=[
        Technique(
            "`predict` gets all its floats in bfloat16, and all that you return is float32.",
            _has_the_right_dtypes,
        )
    ],
)
