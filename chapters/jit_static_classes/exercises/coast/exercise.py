from collections.abc import Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Case, Exercise, Technique, Values, floats, require, require_no_callback
from jaxbook.programs import record_compilations


def _coast(speeds: np.ndarray, drag: float) -> np.ndarray:
    for _ in range(100):
        speeds = speeds - 0.01 * drag * speeds**2
    return speeds


def _coast_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(speeds=np.array([1.0, 2.0]), drag=1.0)
    yield Case(speeds=np.array([1.0, 2.0]), drag=0.25)
    yield Case(speeds=rng.uniform(0, 30, size=5), drag=0.125)


def _coast_compiles_once(answer: Any, _: np.random.Generator) -> None:
    speeds = jnp.array(np.array([1.0, 2.0]))
    answer(speeds, 0.3)
    for drag, think in [
        (0.3, "Nothing changed between the calls. Is a new function made in each, and used in a key?"),
        (0.4, "Only `drag` changed. Is it baked into the program? Let it be traced."),
    ]:
        with record_compilations() as compiled:
            answer(speeds, drag)
        require(
            not compiled,
            f"The values are right, but after `coast(speeds, 0.3)`, `coast(speeds, {drag})` compiled "
            f"{', '.join(f'`{name}`' for name in compiled)} again.\n\n{think}",
        )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        With the engine off, air resistance takes 0.01 · `drag` · v² from a car's speed v in each time
        step. `coast` returns each of `speeds`, of shape (n,), after 100 steps. The starter's values are
        right, but it compiles on every call. Repair it.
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
            think="Is an earlier `drag` baked into the program? If not, count your steps.",
        )
    ],
    techniques=[
        Technique(
            "After one call, another with the same or a new `drag` compiles nothing.", _coast_compiles_once
        ),
        Technique(
            "It works under `jit`, without callbacks to Python.",
            lambda answer, _: require_no_callback(answer, floats(3), floats()),
        ),
    ],
)
