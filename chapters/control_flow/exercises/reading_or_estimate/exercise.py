from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, NotFinite, Raised, Technique, Values, hard, require


def _reading_cases(rng: np.random.Generator) -> Iterator[Case]:
    mean, history = Arg(jnp.mean, np.mean, "jnp.mean"), np.array([17.0, 18.0, 22.0])
    latest = Arg(lambda history: history[-1], lambda history: history[-1], "lambda history: history[-1]")
    yield (good := Case(reading=np.float64(20.5), estimate=mean, history=history))
    yield (failed := Case(reading=np.float64("nan"), estimate=mean, history=rng.uniform(15, 25, 3)))
    yield Case(reading=np.float64("nan"), estimate=latest, history=np.array([np.nan, 4.0, -2500.5]))
    for reading in (0, -1, 1e30, -np.inf, np.inf):
        yield hard.vary(good, {"reading": np.float64(reading)})
    yield from hard.scales(good, "reading", power=1, factors=[2.0**-34])
    yield from hard.scales(failed, "history", power=1, factors=[2.0**-24])
    yield from hard.masked(good, "history", np.ones(3, bool), [np.nan])
    yield hard.vary(
        failed,
        {"history": np.array([17.0, np.nan, 22.0])},
        "Here the estimate is NaN too. The task asks for `estimate(history)`, whatever it is.",
    )


def _estimates_lazily(answer: Any, _: np.random.Generator) -> None:
    runs: list[None] = []

    def estimate(history: jax.Array) -> jax.Array:
        jax.debug.callback(lambda: runs.append(None))
        return history.mean()

    compiled = jax.jit(lambda reading, history: answer(reading, estimate, history))
    for reading in (20.5, 0.0, -1.0, -3.25, -999.0, -9999.0, np.inf, -np.inf):
        jax.block_until_ready(compiled(np.float64(reading), np.ones(3)))
        jax.effects_barrier()
        require(
            not runs,
            f"The values are right, but the compiled program ran `estimate` for the good reading {reading}.",
            advice="Call `estimate` inside a branch of `jax.lax.cond`, and nowhere else. Do you call it "
            "beforehand, or in an argument of `jnp.where` or `cond`? Python evaluates arguments first.",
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
            think="Any reading but NaN is returned as it is, and NaN gives `estimate(history)`.",
            mistakes=[
                Mistake(
                    lambda reading, estimate, history: reading if np.isnan(reading) else estimate(history),
                    "That is the estimate, although the reading is good. Are your branches swapped? `cond` "
                    "takes the branch for true first.",
                )
            ],
        )
    ],
    advice={
        Raised.matching("TracerBoolConversionError"): "A traced condition has no value for Python's `if`, "
        "`and` or `or` to look at. Give both branches to `jax.lax.cond`.",
        Raised.matching("cond.* should be callable"): "The branches of `cond` are functions, and not "
        "their results. Write each as `lambda: ...`.",
        Raised.matching("positional argument"): "A function got the wrong number of arguments. Is it a "
        "branch of `cond`? Both branches are functions that get all the arguments after them, or none.",
        NotFinite.where(
            lambda failure: failure.inputs.get("reading") == "nan" and np.isnan(failure.returned)
        ): "This reading is NaN, so the result is `estimate(history)`. Do you test with `jnp.isnan`? "
        "A NaN is not equal to anything, even to itself.",
    },
    techniques=[Technique("When the reading is good, `estimate` does not run.", _estimates_lazily)],
)
