from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import (
    Case,
    Exercise,
    Mistake,
    Raised,
    Values,
    WrongShape,
    floats,
    hard,
    logarithmic_size,
)

from ..shared import LOOP_ADVICE, USE_SCAN


def _relay(readings: np.ndarray, low: float, high: float, on: bool = False) -> np.ndarray:
    states = []
    for reading in readings:
        if reading < low:
            on = True
        elif reading > high:
            on = False
        states.append(on)
    return np.array(states)


def _relay_cases(rng: np.random.Generator) -> Iterator[Case]:
    band: dict[str, Any] = {"low": np.float64(19), "high": np.float64(21)}
    yield (first := Case(readings=np.array([20.0, 18.0, 20.0, 22.0, 20.0]), **band))
    tie = "A reading that equals `low` or `high` leaves the relay as it was."
    narrow: dict[str, Any] = {"low": np.float64(18.1), "high": np.float64(20.2)}
    yield Case(readings=np.array([18.1, 18.0, 20.2, 20.3, 18.1]), think=tie, **narrow)
    yield Case(readings=np.array([21.0, 18.0, 19.0, 22.0, 21.0]), think=tie, **band)
    yield Case(readings=np.array([15.0]), **band)
    wide: dict[str, Any] = {"low": np.float64(-0.5), "high": np.float64(1.25)}
    yield Case(readings=rng.normal(size=513), **wide)
    yield Case(
        readings=np.append(-1, rng.uniform(-0.4, 0.9, 512)),
        think="After the first, all 512 readings are between `low` and `high`, so the relay stays on.",
        **wide,
    )
    for low, high in [(0.1, 0.7), (17.3, 21.9), (-4.7, 19.6)]:
        readings = np.resize([low, low - 1, high, high + 1], 513)
        yield Case(readings=readings, low=np.float64(low), high=np.float64(high), think=tie)
    yield from hard.scales(first, "readings", "low", "high", power=0, factors=[2.0**-30, 2.0**20])
    frozen = {"readings": np.array([-2.0, -4, -2, 0, -2]), "low": np.float64(-3), "high": np.float64(-1)}
    yield hard.vary(first, frozen, "Here `low` and `high` are negative, and one reading is 0.")
    infinite = {"readings": np.array([-np.inf, 20, np.inf, 20, 18])}
    yield hard.vary(first, infinite, "Minus infinity is below `low`, and infinity is above `high`.")


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Our thermostat clicks on and off all the time, which wears a boiler out. A real one has a relay that
        starts off, turns on at a reading below `low`, turns off at one above `high`, and otherwise stays as
        it is (`low` < `high`). Return whether it is on after each of `readings`, of shape (n,), with n ≥ 1.
        No reading is NaN. The starter has the right logic, but JAX objects to it for two reasons: repair it.
    """,
    hints=[
        "The body is traced, so what becomes of its `if`? And what is the carry's shape after each step?",
        "A step needs only the latest state. Carry that one boolean, and let `scan` collect the history.",
        "Compute `on = jnp.where(reading < low, True, jnp.where(reading > high, False, on))`, return "
        "`on, on`, and start from `False`.",
    ],
    values=[
        Values(
            _relay_cases,
            _relay,
            think="Entry i is True if reading i is below `low`, False if it is above `high`, and otherwise "
            "the same as the entry before. The relay starts off.",
            mistakes=[
                Mistake(
                    lambda readings, low, high: readings < low,
                    "This relay has no memory: it is on only while the reading is below `low`. What keeps "
                    "its state between `low` and `high`?",
                ),
                Mistake(
                    lambda readings, low, high: _relay(readings, low, high, on=True),
                    "These are the states of a relay that starts on. What is yours before the first reading?",
                ),
                Mistake(
                    lambda readings, low, high: np.append(False, _relay(readings, low, high)[:-1]),
                    "These are the states before each reading. Does each step output the new state?",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            r"(?s)carry input.*bool\[1\].*bool\[2\]"
        ): "The carry gets longer in each step, but it must keep its "
        "shape. Carry only the latest state, and return it as the step's output too.",
        WrongShape.where(lambda failure: failure.actual.shape == (len(failure.expected) - 1,)): "One state "
        "is missing. Did you keep the starter's `[1:]`? The outputs of `scan` do not include the starting "
        "carry, so they need no `[1:]`.",
        WrongShape.where(lambda failure: failure.actual.shape == (len(failure.expected), 1)): "Each state "
        "has shape (1,). Does the carry start as `jnp.array([False])`? One state is a plain `False`.",
        **LOOP_ADVICE,
    },
    techniques=[logarithmic_size("readings", lambda n: [floats(n), floats(), floats()], think=USE_SCAN)],
)
