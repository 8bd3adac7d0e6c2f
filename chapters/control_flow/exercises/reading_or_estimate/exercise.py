from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Raised, Technique, Values, require


def _reading_cases(rng: np.random.Generator) -> Iterator[Case]:
    mean, history = Arg(jnp.mean, np.mean, "jnp.mean"), np.array([17.0, 18.0, 22.0])
    yield Case(reading=np.float64(20.5), estimate=mean, history=history)
    yield Case(
        reading=np.float64("nan"),
        estimate=Arg(jnp.max, np.max, "jnp.max"),
        history=rng.uniform(15, 25, 3),
        think="This reading is NaN, so the result is `estimate(history)`. Test with `jnp.isnan`: "
        "a NaN is not equal to anything, even to itself.",
    )
    yield Case(reading=np.float64(0), estimate=mean, history=history)
    yield Case(reading=np.float64("-inf"), estimate=mean, history=rng.normal(size=5))


def _estimates_lazily(answer: Any, _: np.random.Generator) -> None:
    runs: list[None] = []

    def estimate(history: jax.Array) -> jax.Array:
        jax.debug.callback(lambda: runs.append(None))
        return history.mean()

    compiled = jax.jit(lambda reading, history: answer(reading, estimate, history))
    jax.block_until_ready(compiled(jnp.array(20.5), jnp.ones(3)))
    jax.effects_barrier()
    require(
        not runs,
        "The values are right, but the compiled program ran `estimate` for the good reading 20.5.",
        advice="Python evaluates arguments before a call, so `jnp.where` gets both results ready-made. "
        "`estimate` must be called inside a branch of `jax.lax.cond`, and nowhere else.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        The thermometer sometimes fails, and its `reading`, one float, is then NaN. In that case return
        `estimate(history)`, which is one float too, and is slow. Otherwise return the reading. The starter
        is right until you put it under `jit`: repair it.
    """,
    hints=[
        "Which way of choosing runs only the side that it chooses?",
        "`jax.lax.cond` takes a condition and two functions. Both get the same arguments, or none at all.",
        "One branch is `lambda: estimate(history)`, and the other is `lambda: reading`.",
    ],
    values=[
        Values(
            _reading_cases,
            lambda reading, estimate, history: estimate(history) if np.isnan(reading) else reading,
            static=["estimate"],
            think="Any reading but NaN is returned as it is. `cond` takes the branch for true first.",
        )
    ],
    advice={
        Raised.matching(
            "TracerBoolConversionError"
        ): "A traced reading has no value for an `if` to look at. Give both branches to `jax.lax.cond`.",
        Raised.matching(
            "callable|positional argument"
        ): "The branches of `cond` are functions, and each is called with all "
        "the arguments that follow them. With no such arguments, write each as `lambda: ...`.",
    },
    techniques=[Technique("When the reading is good, `estimate` does not run.", _estimates_lazily)],
)
