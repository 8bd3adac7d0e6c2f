import math
from collections.abc import Callable, Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values


def _traffic_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(
        text: str, fn: Callable[..., Any], x: Any, described: str, result_bytes: int, **more: Any
    ) -> Case:
        return Case(fn=Arg(fn, result_bytes, text), x=Arg(x, x, described), **more)

    n = int(rng.integers(5, 1000))
    yield case("lambda x: x[:2]", lambda x: x[:2], jnp.ones(3, "float32"), "float32[3]", 8)
    yield case(
        'lambda x: (x > 0, x.max(axis=0).astype("float32"))',
        lambda x: (x > 0, x.max(axis=0).astype("float32")),
        jnp.ones((n, 3), "int16"),
        f"int16[{n}, 3]",
        3 * n + 12,
    )
    yield case(
        'lambda x: x["gain"] * x["signal"]',
        lambda x: x["gain"] * x["signal"],
        {
            name: jax.ShapeDtypeStruct(shape, "float32")
            for name, shape in (("gain", ()), ("signal", (n, 10**12)))
        },
        f'{{"gain": float32[], "signal": float32[{n}, 10**12]}}, as ShapeDtypeStructs',
        4 * n * 10**12,
    )


def _bytes_in(x: Any) -> int:
    return sum(math.prod(leaf.shape) * np.dtype(leaf.dtype).itemsize for leaf in jax.tree.leaves(x))


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Estimate the floor of a job before you run it. Return, as an integer, the bytes in `x` plus the bytes
        in `fn(x)`. Each may be any pytree of arrays, of any dtypes. The leaves of `x` may also be
        `jax.ShapeDtypeStruct`s, for a job that is too large for any machine, so you cannot run `fn`.
    """,
    hints=[
        "Which step of `jit` knows the shapes of the results, but computes nothing?",
        "`jax.eval_shape(fn, x)` gives a pytree of shapes and dtypes. `jax.tree.leaves` lists the leaves "
        "of any pytree.",
        "Add up `leaf.size * leaf.dtype.itemsize` over the leaves of `(x, jax.eval_shape(fn, x))`.",
    ],
    values=[
        Values(
            _traffic_cases,
            lambda fn, x: fn + _bytes_in(x),
            jit=False,
            rtol=0,
            atol=0,
            think="Count every leaf of the input and of the result: its number of entries, times the bytes "
            "in its dtype.",
            mistakes=[
                Mistake(lambda fn, x: _bytes_in(x), "That is what is read. The result must be written too."),
                Mistake(lambda fn, x: fn, "That is what is written. The input must be read too."),
                Mistake(lambda fn, x: 2 * _bytes_in(x), "The result need not be as large as the input."),
            ],
        )
    ],
    advice={
        Raised.matching(
            "nbytes"
        ): "A `ShapeDtypeStruct` has `.size` and `.dtype.itemsize`, but no `.nbytes`.",
        Raised.matching(
            "ShapeDtypeStruct|RESOURCE_EXHAUSTED|MemoryError"
        ): "This input has no values, and would not fit in "
        "memory. `jax.eval_shape` finds the result's shapes without running anything.",
    },
)
