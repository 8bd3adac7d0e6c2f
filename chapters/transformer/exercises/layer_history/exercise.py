from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, constant_size, floats, hard


def _history(blocks: dict[str, np.ndarray], xs: np.ndarray, keep: np.ndarray, add: bool = True) -> np.ndarray:
    history = [xs]
    for weight, bias, kept in zip(blocks["weight"], blocks["bias"], keep, strict=True):
        if kept:
            xs = add * xs + np.tanh(xs @ weight + bias)
        history.append(xs)
    return np.array(history)


def _draw(rng: np.random.Generator, keep: Any, count: int = 2, width: int = 3) -> Case:
    # Small weights, so that many layers do not magnify rounding.
    weight, bias = rng.normal(size=(len(keep), width, width)) / len(keep), rng.normal(size=(len(keep), width))
    xs = rng.normal(size=(count, width))
    return Case(blocks={"weight": weight, "bias": bias}, xs=xs, keep=np.array(keep, bool))


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (drawn := _draw(rng, [1, 0, 1, 1]))
    yield _draw(rng, [0, 1, 1, 0])
    yield hard.vary(drawn, {"keep": np.zeros(4, bool)}, "Here every layer is skipped.")
    yield _draw(rng, [1], count=1, width=1)
    yield _draw(rng, rng.permutation(18) > 4, count=3, width=2)
    yield from hard.zeros(drawn, "blocks", "xs")
    yield from hard.scales(drawn, "blocks", "xs", power=1, factors=[2.0**-24])
    yield from hard.scales(drawn, "xs", power=0, factors=[2.0**20])


def _shapes(layers: int) -> list[Any]:
    blocks = {"weight": floats(layers, 3, 3), "bias": floats(layers, 3)}
    return [blocks, floats(2, 3), jax.ShapeDtypeStruct((layers,), bool)]


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        To learn what a layer does, you can skip it, and watch the residual stream. Here a layer is only `xs +
        tanh(xs @ weight + bias)`, for `xs` of shape (t, w). The dict `blocks` holds n ≥ 1 stacked layers:
        `"weight"` has shape (n, w, w), and `"bias"` has shape (n, w). Where the boolean array `keep`, of
        shape (n,), is `False`, that layer leaves the stream as it is. Return the stream before the first
        layer and after each layer, in shape (n + 1, t, w).
    """,
    hints=[
        "What is carried from layer to layer, what differs for each layer, and what must be recorded?",
        "`scan` slices any pytree, so it can take `(blocks, keep)`. Each flag is traced, so `if` cannot "
        "test it.",
        "In the body, choose the new stream with `jnp.where`, and return it as both the carry and the "
        "output. Afterwards, put `xs[None]` in front of the outputs.",
    ],
    values=[
        Values(
            _cases,
            _history,
            atol=1e-4,
            think="Entry 0 is `xs`. Entry i + 1 is layer i applied to entry i, or entry i again if it is "
            "skipped.",
            mistakes=[
                Mistake(
                    lambda blocks, xs, keep: _history(blocks, xs, keep)[1:],
                    "The stream before the first layer is missing. `scan` stacks only n outputs.",
                ),
                Mistake(
                    lambda blocks, xs, keep: _history(blocks, xs, keep)[:-1],
                    "The stream after the last layer is missing. It is the final carry.",
                ),
                Mistake(
                    lambda blocks, xs, keep: _history(blocks, xs, keep)[-1],
                    "That is only the final carry. Return the stream as the output of each step too.",
                ),
                Mistake(
                    lambda blocks, xs, keep: _history(blocks, xs, np.ones_like(keep)),
                    "You ran every layer. Skip those for which `keep` is `False`.",
                ),
                Mistake(
                    lambda blocks, xs, keep: _history(blocks, xs, keep, add=False),
                    "Your layers replace the stream. They should add to it.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "TracerBoolConversionError"
        ): "The flags in `keep` are traced, so Python cannot branch "
        "on them. Choose with `jnp.where` or `jax.lax.cond`."
    },
    techniques=[constant_size("layers", _shapes, think="`jax.lax.scan` compiles one layer for all of them.")],
)
