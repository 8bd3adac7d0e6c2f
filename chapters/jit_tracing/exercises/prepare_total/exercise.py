from collections.abc import Callable, Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, NotFinite, Technique, Values, fresh_traces, hard, require
from jaxbook.programs import record_compilations

from ..shared import as_float32, names, require_one_trace, spy


def _step_cost(before: Any, after: Any) -> Any:
    return 1 + (after - before).clip(0)


def _cost_per_rise(before: Any, after: Any) -> Any:
    return before / (after - before)


def _total(cost: Callable[..., Any], heights: np.ndarray) -> float:
    return float(cost(heights[:-1], heights[1:]).sum())


def _call_total(answer: Any, cost: Any, heights: np.ndarray) -> Any:
    total = answer(cost)
    require(callable(total), "`prepare_total` must return a function, which takes `heights`.")
    return total(heights)


def _total_cases(rng: np.random.Generator) -> Iterator[Case]:
    cost = Arg(_step_cost, _step_cost, "lambda before, after: 1 + (after - before).clip(0)")
    yield (first := Case(cost=cost, heights=as_float32([5, 7, 4])))
    yield Case(cost=cost, heights=as_float32([5]))
    for length in (4096, 4097, 4098, 10_001):
        yield Case(
            cost=cost,
            heights=as_float32(rng.integers(-4, 5, length)),
            think=f"These {length:,} heights make {length - 1:,} steps, and each must count exactly once. "
            "Does that hold for the steps that join two chunks, and for a last chunk that is full or nearly "
            "empty?",
        )
    yield Case(
        cost=Arg(_cost_per_rise, _cost_per_rise, "lambda before, after: before / (after - before)"),
        heights=as_float32(rng.uniform(1, 2, 4).cumsum()),
        think="With this cost, a level step costs infinity or NaN. No real step is level, and a step of "
        "padding must add nothing.",
    )
    tiny = 2.0**-30
    by_direction = Arg(
        lambda before, after: jnp.where(after > before, tiny, -tiny),
        lambda before, after: np.where(after > before, tiny, -tiny),
        "lambda before, after: jnp.where(after > before, 2**-30, -(2**-30))",
    )
    yield hard.vary(
        first,
        {"cost": by_direction, "heights": as_float32([5, 7, 7, 4])},
        "This cost is tiny, and is negative unless the step rises. It is never 0 or NaN, whatever the "
        "heights are, and a step of padding must still add nothing.",
        scale=tiny,
    )
    yield hard.vary(
        first,
        {"heights": as_float32([5, np.nan, 4])},
        "Here two real steps cost NaN, so the sum is NaN. Only the steps of padding are left out.",
    )


def _compiles_ahead(answer: Any, _: np.random.Generator) -> None:
    with fresh_traces():  # The value cases have compiled whatever small operations `total` uses.
        _require_no_compilation(answer)


def _require_no_compilation(answer: Any) -> None:
    cost, runs = spy(_step_cost)
    total = answer(cost)
    for length in (3, 9000, 700):
        with record_compilations() as compiled:
            result = total(np.ones(length, np.float32))
        require(
            np.isclose(result, length - 1, rtol=1e-5),
            f"One `total` was called on level tracks of 3, 9,000 and 700 heights in turn, where each step "
            f"costs 1. For {length:,} heights it returned {float(result):g}, expected {length - 1:,}.",
            advice="Each result depends on its own track alone. Is anything left over from an earlier call?",
        )
        require(
            not compiled,
            f"The values are right, but a call with {length:,} heights compiled {names(compiled)}.",
            advice="Is one shape compiled before `prepare_total` returns, and then called with exactly those "
            "types? Is the cutting, padding and adding up done in NumPy or Python? Any other JAX operation "
            "must be compiled too.",
        )
    require_one_trace(
        "cost",
        runs,
        "The tracks had 3, 9,000 and 700 heights.",
        "The types never changed. Can you trace one function once, and keep the result?",
    )
    size = max(arg.size for arg in runs[0])
    require(
        size <= 4096,
        f"`cost` was given {size:,} steps at once, expected at most 4,096.",
        advice="Take a long track in several chunks, each within that limit.",
    )
    _require_own_cost(answer, total)


def _require_own_cost(answer: Any, total: Any) -> None:
    other = answer(spy(lambda before, after: before + after)[0])  # A spy shares its code with the first.
    results = [float(each(np.ones(3, np.float32))) for each in (total, other)]
    require(
        np.allclose(results, [2, 4]),
        "`prepare_total` was called with one cost, and then with another. On a level track of two steps, "
        f"the two functions gave {results[0]:g} and {results[1]:g}, expected 2 and 4.",
        advice="Each `total` needs the program for its own `cost`. Is one kept in a global variable or a "
        "cache?",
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
        ): "No real step costs NaN here, but a step of padding can. Does its cost reach the sum? Multiplying "
        "by a mask is no sure way to stop it, because 0 × NaN is NaN. Select with `jnp.where`, or cut the "
        "padding off before you add up."
    },
    techniques=[
        Technique(
            "`cost` runs only under `jit`, is traced once, and is given at most 4,096 steps at a time. "
            "No call of `total` compiles anything, not even the first.",
            _compiles_ahead,
        )
    ],
)
