from collections.abc import Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import (
    Case,
    Exercise,
    Mistake,
    Technique,
    Values,
    floats,
    hard,
    require,
    require_no_callback,
)
from jaxbook.programs import record_compilations


def _coast(speeds: np.ndarray, drag: float, steps: int = 100) -> np.ndarray:
    for _ in range(steps):
        speeds = speeds - 0.01 * drag * speeds**2
    return speeds


def _coast_cases(rng: np.random.Generator) -> Iterator[Case]:
    speeds = np.array([1.0, 3.0, 2.0])
    yield (first := Case(speeds=speeds, drag=1.0))
    yield Case(speeds=speeds, drag=0.25)
    yield Case(speeds=rng.uniform(0, 30, size=3), drag=0.125)
    yield Case(speeds=np.array([12.5]), drag=0.125)
    yield Case(speeds=rng.uniform(0, 30, size=257), drag=0.125)
    yield hard.vary(first, {"drag": 0.0}, "With no drag, the speeds do not change.")
    yield from hard.zeros(first, "speeds")
    for unit in (2.0**-20, 2.0**20):
        yield hard.vary(
            first,
            {"speeds": speeds * unit, "drag": 1 / unit},
            "These are ordinary cars in other units, so one argument is tiny and the other is huge.",
            scale=unit,
        )


def _coast_compiles_once(answer: Any, _: np.random.Generator) -> None:
    speeds, others = jnp.array(np.array([[1.0, 3.0, 2.0], [4.0, 5.0, 6.5]]))
    answer(speeds, 0.3)
    for name, given, drag, think in [
        (
            "speeds",
            speeds,
            0.3,
            "Nothing changed between the calls. Is a new function made in each, and used in a key?",
        ),
        ("speeds", speeds, 0.4, "Only `drag` changed. Is it baked into the program? Let it be traced."),
        (
            "other_speeds",
            others,
            0.3,
            "Only the values of the speeds changed. Are they baked into the program?",
        ),
    ]:
        with record_compilations() as compiled:
            answer(given, drag)
        require(
            not compiled,
            f"The values are right, but after `coast(speeds, 0.3)`, `coast({name}, {drag})` compiled "
            f"{', '.join(f'`{each}`' for each in compiled)} again.\n\n{think}",
        )
    require_no_callback(answer, floats(3), floats())


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        With the engine off, air resistance takes 0.01 · `drag` · v² from a car's speed v in each time step.
        `coast` returns each of `speeds`, of shape (n,), after 100 steps. No number is negative. The starter's
        values are right, but it compiles on every call. Repair it.
    """,
    hints=[
        "What is in the key of `repeat`? Which part of it is different on each call of `coast`?",
        "The `lambda` is made anew whenever the body of `coast` runs. So make that body run only once, "
        "or move the function out and pass `drag` beside it.",
        "Put `@jax.jit` on `coast`. Then `drag` is traced, and the `lambda` is made only during the trace.",
    ],
    values=[
        Values(
            _coast_cases,
            _coast,
            jit=False,
            think="Each of the 100 steps replaces v by v − 0.01 · `drag` · v², with the `drag` of this call.",
            mistakes=[
                Mistake(
                    lambda speeds, drag: _coast(speeds, 1.0),
                    "These are the speeds for a `drag` of 1, which the first call had. Is an earlier `drag` "
                    "baked into the program?",
                ),
                *(
                    Mistake(
                        lambda speeds, drag, steps=steps: _coast(speeds, drag, steps),
                        f"These are the speeds after {steps} steps. Where does your loop start and stop?",
                    )
                    for steps in (99, 101)
                ),
            ],
        )
    ],
    techniques=[
        Technique(
            "After one call, another with as many speeds compiles nothing, whatever the values of `speeds` "
            "and `drag`. Under `jit`, both are traced.",
            _coast_compiles_once,
        )
    ],
)
