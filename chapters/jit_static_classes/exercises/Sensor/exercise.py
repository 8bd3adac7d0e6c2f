from collections.abc import Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.chapters.jit_static_classes._methods import Method
from jaxbook.checking import Case, Exercise, Technique, Values, hard

from ..shared import ORDINARY

_READ = Method(
    "Sensor", "read", "`stride` decides the length of the result. Can it be a tracer?", explains=IndexError
)


def _sensor_cases(rng: np.random.Generator) -> Iterator[Case]:
    mean, rise = np.array([0.5, 0.5]), np.array([-1.0, 1.0])
    yield Case(settings=[(mean, 2), (rise, 2), (rise, 1)], signal=np.array([0.0, 2.0, 6.0, 12.0, 20.0]))
    yield (drawn := Case(settings=[(rng.normal(size=4), 3)], signal=rng.normal(size=14)))
    weights = np.array([3.0, 0.0, -1.0, 0.5])
    yield hard.vary(
        drawn,
        {"settings": [(2.0**-30 * weights, 3), (2.0**-29 * weights, 3)]},
        "These two sensors have different weights, although all of them are tiny.",
        scale=2.0**-30,
    )
    yield from hard.scales(drawn, "settings", "signal", power=2, factors=[2.0**20])


def _weights_are_traced(answer: Any, _: np.random.Generator) -> None:
    settings = [(jnp.array(np.array(weights)), 2) for weights in ([0.5, 0.5], [-1.0, 1.0])]
    think = "Are the weights static, perhaps as a tuple? Then they are in the cache's key. Make them a leaf."
    _READ.require_one_trace(answer, settings, np.ones(5), think)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        A height sensor smooths a signal with an array of `weights`, and reports every `stride`-th
        result. `read` is right, but the class fails under `jit`. Repair it without changing `read`.
    """,
    hints=[
        "For each field, ask: must its value be known to work out the shape of the result?",
        "Only the *length* of `weights` matters to the shape, and a leaf's shape is in the key already. "
        "The value of `stride` matters.",
        "Move `= field(metadata={'static': True})` from `weights` to `stride`.",
    ],
    values=[
        Values(
            _sensor_cases,
            lambda settings, signal: [
                np.correlate(signal, weights)[::stride] for weights, stride in settings
            ],
            call=_READ.in_turn,
            shown="[jitted(Sensor(*s), signal) for s in settings]",
            rule=ORDINARY,
            jit=False,
            think="Each sensor should use its own weights and its own stride.",
        )
    ],
    techniques=[Technique("New weights of the same shape cause no new trace.", _weights_are_traced)],
)
