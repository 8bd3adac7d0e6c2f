from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, WrongShape, floats, logarithmic_size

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
    yield Case(readings=np.array([20.0, 18.0, 20.0, 22.0, 20.0]), **band)
    yield Case(
        readings=np.array([19.0, 18.0, 20.0, 21.0, 22.0, 19.0]),
        think="A reading that equals `low` or `high` leaves the relay as it was.",
        **band,
    )
    yield Case(readings=np.array([15.0]), **band)
    yield Case(readings=rng.normal(size=40), low=np.float64(-0.5), high=np.float64(1))


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Our thermostat clicks on and off all the time, which wears a boiler out. A real one has a relay that
        starts off, turns on at a reading below `low`, turns off at one above `high`, and otherwise stays as
        it is (`low` < `high`). Return whether it is on after each of `readings`, of shape (n,). The starter
        has the right logic, but JAX objects to it for two reasons: repair it.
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
            rtol=0,
            atol=0,
            think="Entry i is True if reading i is below `low`, False if it is above `high`, and otherwise "
            "the same as the entry before. The relay starts off.",
            mistakes=[
                Mistake(
                    lambda readings, low, high: readings < low,
                    "Your relay has no memory. Between `low` and `high` it must keep its state.",
                ),
                Mistake(
                    lambda readings, low, high: _relay(readings, low, high, on=True),
                    "Your relay starts on. It should start off.",
                ),
                Mistake(
                    lambda readings, low, high: np.append(False, _relay(readings, low, high)[:-1]),
                    "These are the states before each reading. Output the new state.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            r"(?s)carry input.*bool\[1\].*bool\[2\]"
        ): "The carry gets longer in each step, but it must keep its "
        "shape. Carry only the latest state, and return it as the step's output too.",
        WrongShape.where(
            lambda failure: (failure.actual.shape, failure.expected.shape) == ((4,), (5,))
        ): "One state is missing. The outputs of `scan` do not "
        "include the starting carry, so they need no `[1:]`.",
        WrongShape.where(
            lambda failure: failure.actual.shape == (5, 1)
        ): "Each step's output has shape (1,), and `scan` stacks them. Does the "
        "carry start as `jnp.array([False])`? One state is a plain `False`.",
        **LOOP_ADVICE,
    },
    techniques=[logarithmic_size("readings", lambda n: [floats(n), floats(), floats()], think=USE_SCAN)],
)
