from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from flax import nnx

from jaxbook.checking import Case, Exercise, Mistake, Raised, Technique, Values, hard, require

from ..shared import Arrays, arrays_of, require_shapes


def _drawn(rng: np.random.Generator, shape: tuple[int, ...], hidden: int) -> Case:
    width = shape[-1]
    shapes = {"up.kernel": (width, hidden), "up.bias": (hidden,), "down.kernel": (hidden, width)}
    shapes |= {"down.bias": (width,), "gain": (width,)}
    params = {name: rng.normal(size=each).round(2) for name, each in shapes.items()}
    return Case(x=rng.normal(size=shape).round(2), params=params)


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (drawn := _drawn(rng, (4, 2), 2))
    yield _drawn(rng, (2, 3, 5), 4)
    yield _drawn(rng, (3,), 1)
    yield from hard.zeros(drawn, "x")
    yield from hard.negatives(drawn, "x")
    yield from hard.scales(drawn, "x", power=1, factors=[2.0**10])


def _relu(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0)


def _branch(x: np.ndarray, params: Arrays, activation: Callable[..., Any] = _relu) -> np.ndarray:
    return (
        activation(x @ params["up.kernel"] + params["up.bias"]) @ params["down.kernel"] + params["down.bias"]
    )


def _run(answer: Any, x: Any, params: Arrays) -> Any:
    width, hidden = params["up.kernel"].shape
    block = answer(width, hidden, rngs=nnx.Rngs(0))
    require(
        isinstance(block, nnx.Module),
        "A `ScaledResidual` is not a module.",
        advice="Inherit from `nnx.Module`.",
    )
    advice = "Each part needs the name and shape in the task, and an array of your own needs an `nnx.Param`."
    require_shapes(f"The parameters of `ScaledResidual({width}, {hidden})`", arrays_of(block), params, advice)
    by_path: dict[Any, Any] = {tuple(name.split(".")): each for name, each in params.items()}
    nnx.update(block, nnx.from_flat_state(by_path))
    return block(x)


def _starts_well(answer: Any, _: np.random.Generator) -> None:
    rngs = nnx.Rngs(0)
    first, second, again = (arrays_of(answer(2, 2, rngs=each)) for each in (rngs, rngs, nnx.Rngs(0)))
    gain = np.asarray(first["gain"])
    require(np.allclose(gain, 0.1, atol=0), f"A new block's `gain` is {gain}, expected 0.1 in each entry.")
    for name in ("up.kernel", "down.kernel"):
        require(
            not np.array_equal(first[name], second[name]),
            f"Two blocks that were made with one `rngs` start with the same `{name}`.",
            advice="Pass on the `rngs` that you are given. A new `nnx.Rngs(0)` repeats the same keys.",
        )
        require(
            np.array_equal(first[name], again[name]),
            f"Two blocks, each made with a new `nnx.Rngs(0)`, start with different values of `{name}`.",
            advice="Take all your random numbers from `rngs`.",
        )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Deep networks are built from *residual* blocks, which add a correction to their input. Write one as an
        NNX module that returns `x + gain * down(relu(up(x)))`, for `x` of shape (..., width). It has three
        attributes: `up` is a linear layer from `width` to `hidden` numbers, `down` is one from `hidden` back
        to `width`, and `gain` is a parameter of shape (width,). Both layers have a bias. There are no other
        parameters.
    """,
    hints=[
        "Which of the three parts does Flax have ready made, and which is an array of your own?",
        "`nnx.Linear(n_in, n_out, rngs=rngs)` makes a layer. Your own array needs an `nnx.Param` around it.",
        "`self.gain = nnx.Param(jnp.full(width, 0.1))`. In `__call__`, use `self.gain` as if "
        "it were an array.",
    ],
    values=[
        Values(
            _cases,
            lambda x, params: x + params["gain"] * _branch(x, params),
            call=_run,
            shown="block(x)",
            rule="The check writes other values into the parameters before it calls the block.",
            think="The result is `x + gain * down(relu(up(x)))`, with the parameters' present values.",
            mistakes=[
                Mistake(
                    lambda x, params: params["gain"] * _branch(x, params),
                    "That is the correction alone. Add the input `x` to it.",
                ),
                Mistake(
                    lambda x, params: x + params["gain"] * _branch(x, params, np.positive),
                    "That is the result without `relu`. Two linear layers in a row act as one linear layer.",
                ),
                Mistake(
                    lambda x, params: params["gain"] * (x + _branch(x, params)),
                    "There `gain` multiplies the input too. It should scale only the correction.",
                ),
            ],
        )
    ],
    techniques=[
        Technique("Each entry of `gain` starts at 0.1, and both kernels are drawn from `rngs`.", _starts_well)
    ],
    advice={
        Raised.matching(
            "required keyword-only argument: 'rngs'"
        ): "A layer needs keys for its first weights. Give it `rngs=rngs`."
    },
)
