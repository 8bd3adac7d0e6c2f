from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Technique, Values, fresh_traces, hard, require
from jaxbook.programs import record_compilations

from ..shared import as_float32, names


def _rise(heights: Any) -> Any:
    return heights - heights[0]


def _rise_cases(rng: np.random.Generator) -> Iterator[Case]:
    f = Arg(jax.jit(_rise), _rise, "jax.jit(lambda heights: heights - heights[0])")
    yield (first := Case(f=f, heights=as_float32([5, 7, 4])))
    yield Case(f=f, heights=as_float32([2, 3, 9, 1]))
    running_total = Arg(jax.jit(jnp.cumsum), np.cumsum, "jax.jit(jnp.cumsum)")
    yield Case(
        f=running_total,
        heights=as_float32(rng.uniform(1, 9, size=3)),
        think="Here the length is the same as in an earlier call, and `f` is another function.",
    )
    yield Case(
        f=f,
        heights=as_float32(rng.integers(0, 99, 70_001)),
        think="Here `heights` is very long. It can have any length, so there can be no largest bucket.",
    )
    yield hard.vary(first, {"heights": as_float32([5])}, "Here there is only one height.")
    for heights in ([0, -2, 0], [5, np.nan, 4], [5, -np.inf, np.inf]):
        yield hard.vary(
            first,
            {"heights": as_float32(heights)},
            "A real height may have any value, even one that looks like padding. Only its position says that "
            "it is real.",
        )
    tiny = as_float32(2.0**-30 * np.array([5, 7, 4]))
    yield hard.vary(first, {"heights": tiny}, "These heights are very small.", scale=2.0**-30)
    for length in (1000, 1024, 1025):
        yield hard.vary(
            first,
            {"heights": as_float32(rng.integers(0, 99, length))},
            f"Here there are {length:,} heights. A length may fill a bucket exactly, so that there is no "
            "padding, or be one too long for it.",
        )


def _few_compilations(answer: Any, _: np.random.Generator) -> None:
    sizes: list[int] = []

    @jax.jit
    def f(heights: Any) -> Any:
        sizes.append(len(heights))
        return _rise(heights)

    # In rising order, each size is first traced for the shortest length that gets it.
    lengths = np.geomspace(130, 1000, 40).astype(int).tolist()
    with fresh_traces(), record_compilations() as compiled:
        for count, length in enumerate(lengths, start=1):
            result = answer(f, np.ones(length, np.float32))
            require(sizes, "The values are right, but `f` was never called as a jitted function.")
            require(
                sizes[-1] <= 2 * length,
                f"For {length} heights, `f` was given {sizes[-1]:,} entries, expected at most {2 * length}.",
                advice="That is more padding than data. Are the sizes that you pad to too far apart?",
            )
            require(
                len(compiled) <= 15,
                f"The values are right, but the first {count} of 40 lengths already cost {len(compiled)} "
                "compilations, and 15 are allowed in all.",
                f"JAX compiled {names(compiled)}.",
                advice="`f` must see only a few different lengths. Is each rounded up to one of a few "
                "buckets?"
                if 2 * len(sizes) > len(compiled)
                else "Many of those are not for a new length of `f`'s argument. Each JAX operation that "
                "meets the true length is compiled for it, even a slice of a result or a `jnp.asarray`, and "
                "so is each new function. Is all the work that involves the true length done in NumPy?",
            )
    require(
        isinstance(result, np.ndarray),
        "The values are right, but the result is not a NumPy array.",
        advice="Leave it in NumPy. Any later operation on a JAX array would be compiled for its length.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        `f` is a jitted function from a vector to one of the same length. Entry i of its result depends only
        on entries 0 to i, as in a running total, so padding at the end needs no mask. `heights` is a NumPy
        float32 vector that is not empty, and may hold NaN or infinity. Return `f(heights)` as a NumPy array.
        The starter pads, and yet it still compiles for every length. Repair it.
    """,
    hints=[
        "Call the starter on a few lengths inside `record_compilations()`. What is being compiled?",
        "Two JAX operations see the true length: one on the way in, and one on the way out.",
        "Pad with `np.pad`, and turn the result into a NumPy array before you slice it.",
    ],
    values=[
        Values(
            _rise_cases,
            lambda f, heights: f(heights),
            jit=False,
            think="The result is that of `f(heights)`, with the same length. Padding must go at the end, and "
            "be cut off the result.",
        )
    ],
    techniques=[
        Technique(
            "Forty lengths from 130 to 1,000 cost at most 15 compilations of any kind, and for none of "
            "those lengths is `f` given more than twice as many entries as `heights` has.",
            _few_compilations,
        )
    ],
)
