from collections.abc import Callable, Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, NotFinite, Technique, Values, fresh_traces, require
from jaxbook.programs import record_compilations

from ..shared import as_float32, names, require_one_trace, spy


def _step_cost(before: Any, after: Any) -> Any:
    return 1 + (after - before).clip(0)


def _total(cost: Callable[..., Any], heights: np.ndarray) -> float:
    return float(cost(heights[:-1], heights[1:]).sum())


def _call_total(answer: Any, cost: Any, heights: np.ndarray) -> Any:
    total = answer(cost)
    require(callable(total), "`prepare_total` must return a function, which takes `heights`.")
    return total(heights)


def _total_cases(rng: np.random.Generator) -> Iterator[Case]:
    cost = Arg(_step_cost, _step_cost, "lambda before, after: 1 + (after - before).clip(0)")
    yield Case(cost=cost, heights=as_float32([5, 7, 4]))
    yield Case(cost=cost, heights=as_float32([5]))
    for length in (4097, 10_007):
        yield Case(
            cost=cost,
            heights=as_float32(rng.integers(-4, 5, length)),
            think=f"These {length:,} heights make {length - 1:,} steps, and each must count exactly once. "
            "Check the steps that join two chunks, and the last chunk, which may be full or nearly empty.",
        )
    cost = Arg(jnp.divide, np.divide, "lambda before, after: before / after")
    yield Case(cost=cost, heights=as_float32([6, 3, 1]))


def _compiles_ahead(answer: Any, _: np.random.Generator) -> None:
    with fresh_traces():  # The value cases have compiled whatever small operations `total` uses.
        _require_no_compilation(answer)


def _require_no_compilation(answer: Any) -> None:
    cost, runs = spy(_step_cost)
    total = answer(cost)
    for length in (3, 700, 9000):
        with record_compilations() as compiled:
            total(np.ones(length, np.float32))
        require(
            not compiled,
            f"The values are right, but a call with {length:,} heights compiled {names(compiled)}.",
            advice="Compile one shape before `prepare_total` returns, and call it with exactly those types. "
            "Cut, pad and add up in NumPy or Python, since any other JAX operation must be compiled too.",
        )
    require_one_trace(
        "cost",
        runs,
        "The tracks had 3, 700 and 9,000 heights.",
        "The types never changed, so trace one function once, and keep the result.",
    )
    size = max(arg.size for arg in runs[0])
    require(
        size <= 4096,
        f"`cost` was given {size:,} steps at once, expected at most 4,096.",
        advice="No one size holds every track. Take a long track in several chunks.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Buckets have no upper limit, so one day an ultramarathon will arrive and wait for the compiler.
        Serve *every* length with *one* program. `cost(before, after)` takes two vectors, the heights at
        the start and end of some steps, and works entry by entry to give each step's cost. Return a
        function `total(heights)`, which gives the sum of the costs of the n − 1 steps of a NumPy float32
        vector, for any n ≥ 1. A step of padding may have any cost, even NaN.
    """,
    hints=[
        "A short track can be padded to a fixed size. What can you do with a long one?",
        "Compile a masked sum for one chunk of steps, ahead of time. In NumPy, cut `heights[:-1]` and "
        "`heights[1:]` into chunks, so that no step is lost between two of them.",
        "Compile `jnp.where(mask, cost(before, after), 0).sum()` with `.lower(...).compile()`. In `total`, "
        "pad all three vectors to a multiple of the chunk size, and add up each chunk's sum as a `float`.",
    ],
    values=[
        Values(
            _total_cases,
            _total,
            call=_call_total,
            shown="prepare_total(cost)(heights)",
            jit=False,
            rtol=1e-5,
            think="The result is `cost(heights[:-1], heights[1:]).sum()`, to which padding adds nothing.",
        )
    ],
    advice={
        NotFinite.where(
            lambda failure: np.isnan(failure.returned)
        ): "No real step costs NaN here, but a step of padding can, and 0 × NaN is NaN. So do "
        "not multiply by the mask. Select with `jnp.where`, or cut the padding off before you add up."
    },
    techniques=[
        Technique(
            "`cost` runs only under `jit`, is traced once, and is given at most 4,096 steps at a time. "
            "No call of `total` compiles anything, not even the first.",
            _compiles_ahead,
        )
    ],
)
