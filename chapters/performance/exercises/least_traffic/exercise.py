import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values, require


class Inputs(NamedTuple):
    left: Any
    right: Any
    mask: Any


@jax.tree_util.register_dataclass
@dataclass
class Report:
    values: Any


def _first_entries(count: int) -> Callable[..., Any]:
    return lambda x: Report(x.left[:count])


def _traffic_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(
        text: str, fn: Callable[..., Any], x: Any, described: str, result_bytes: int, **more: Any
    ) -> Case:
        return Case(fn=Arg(fn, result_bytes, text), x=Arg(x, x, described), **more)

    def ones(*shape: int, dtype: Any) -> jax.Array:
        return jax.device_put(np.ones(shape, dtype))

    n = int(rng.integers(5, 1000))
    yield case("lambda x: x[:2]", lambda x: x[:2], ones(3, dtype="float32"), "float32[3]", 8)
    yield case(
        'lambda x: (x > 0, x.max(axis=0).astype("float32"))',
        lambda x: (x > 0, x.max(axis=0).astype("float32")),
        ones(n, 3, dtype="int16"),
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
        think="This input has no values, and its size is far too large for a 32-bit integer.",
    )
    yield case(
        'lambda x: {"same": x, "more": [None, x[0][:0]]}',
        lambda x: {"same": x, "more": [None, x[0][:0]]},
        (ones(n, dtype="complex64"), [ones(2, 3, dtype=jnp.bfloat16), ones(dtype="uint8")]),
        f"(complex64[{n}], [bfloat16[2, 3], uint8[]])",
        8 * n + 13,
        think="Here `x` is one tuple, with leaves of three dtypes. They count once in the input, and again "
        "in the result. `None` and an empty array have no bytes.",
    )
    table: Any = np.ones(50, "float32")
    yield case(
        "lambda x: jnp.outer(x[0] + x[1], table).sum()",
        lambda x: jnp.outer(x[0] + x[1], table).sum(),
        [ones(n, dtype="float32"), ones(n, dtype="float32")],
        f"[float32[{n}], float32[{n}]]",
        4,
        think="Only the leaves of `x` and of the result count, and not what `fn` makes or uses on the way.",
    )
    for count in (2, 3):
        yield case(
            f"lambda x: Report(x.left[:{count}])",
            _first_entries(count),
            Inputs(ones(n, dtype="int32"), ones(1, dtype="bool"), None),
            f"Inputs(left=int32[{n}], right=bool[1], mask=None)",
            4 * count,
            think="Here `x` is a named tuple, and `Report` is a registered dataclass. Both are pytrees.",
        )
    yield case("lambda x: {}", lambda x: {}, ones(n, dtype="float32"), f"float32[{n}]", 0)


def _call_for_an_integer(answer: Any, fn: Callable[..., Any], x: Any) -> Any:
    result = answer(fn, x)
    require(
        not isinstance(result, float | np.floating),
        f"`least_traffic` returned the float {result}, expected an integer.",
        advice="Where does a float come in? `/` always gives one, and so does `np.prod` of the shape `()`.",
    )
    return result


def _needed_values(failure: Raised) -> bool:
    error = f"{type(failure.error).__name__}: {failure.error}"
    pattern = "unsupported operand.*'ShapeDtypeStruct' and 'ShapeDtypeStruct'|RESOURCE_EXHAUSTED|MemoryError"
    return "ShapeDtypeStructs" in failure.inputs and bool(re.search(pattern, error))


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
            call=_call_for_an_integer,
            think="Count every leaf of the input and of the result: its number of entries, times the bytes "
            "in its dtype.",
            mistakes=[
                Mistake(lambda fn, x: _bytes_in(x), "That is what is read. The result must be written too."),
                Mistake(lambda fn, x: fn, "That is what is written. The input must be read too."),
                Mistake(
                    lambda fn, x: 2 * _bytes_in(x),
                    "That is twice the input. The result need not be as large as the input.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching("'ShapeDtypeStruct' object has no attribute '(nbytes|itemsize)'"): "A "
        "`ShapeDtypeStruct` has `.size` and `.dtype.itemsize`, but no `.nbytes` or `.itemsize` of its own.",
        Raised.where(_needed_values): "This input has no values, and would not fit in memory. "
        "`jax.eval_shape` finds the result's shapes without running anything.",
    },
)
