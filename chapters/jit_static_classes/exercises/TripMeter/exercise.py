from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.chapters.jit_static_classes._methods import Method, Settings, show_call
from jaxbook.checking import (
    Case,
    Exercise,
    Mistake,
    Raised,
    Technique,
    Values,
    hard,
    require,
    require_no_callback,
)

from ..shared import ORDINARY

_RECORD = Method(
    "TripMeter", "record", "Leaves arrive as tracers. Does an `if`, or Python's `max`, meet one?"
)


def _trip_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(distance=0.0, top_speed=0.0, legs=[(10.0, 2.0), (30.0, 1.0), (20.0, 3.0)]))
    yield Case(distance=100.0, top_speed=50.0, legs=[tuple(leg) for leg in rng.uniform(1, 40, (2, 2))])
    yield hard.vary(
        first,
        {"legs": [(0.0, 2.0), (7.5, 0.5), (12.5, 0.0)]},
        "One leg has a speed of 0, and one takes no time. As in the starter, its speed counts all the same.",
    )
    yield hard.vary(
        first,
        {"top_speed": 50.0},
        "This meter has a top speed already, although its distance is 0.",
    )
    yield hard.vary(
        first,
        {"distance": 0, "top_speed": 0, "legs": [(2.5, 0.5)]},
        "This meter starts with integers, but the leg's numbers are fractions.",
    )
    yield from hard.scales(first, "legs", power={"distance": 2, "top_speed": 1})


def _trip(distance: float, top_speed: float, legs: Settings) -> dict[str, float]:
    return {
        "distance": distance + sum(speed * seconds for speed, seconds in legs),
        "top_speed": max(top_speed, *(speed for speed, _ in legs)),
    }


def _drive(answer: Any, distance: float, top_speed: float, legs: Settings) -> dict[str, Any]:
    call, _ = _RECORD.jitted()
    meter, label = answer(distance, top_speed), show_call("TripMeter", (distance, top_speed))
    for leg in legs:
        meter = call(label, meter, *leg)
        require(
            isinstance(meter, answer),
            f"On {label}, `record{leg}` returned {'None' if meter is None else type(meter).__name__}, "
            "expected a TripMeter.\n\nOnly what a jitted function returns gets out of it.",
        )
    require_no_callback(_RECORD.run, meter, *legs[0])
    return {"distance": meter.distance, "top_speed": meter.top_speed}


def _old_meter_is_kept(answer: Any, _: np.random.Generator) -> None:
    meter = answer(5.0, 1.0)
    meter.record(10.0, 2.0)
    after = float(meter.distance), float(meter.top_speed)
    require(
        after == (5.0, 1.0),
        f"Outside `jit`, `record(10.0, 2.0)` changed `TripMeter(5.0, 1.0)` itself to {after}.\n\nInside "
        "`jit` it changes only a copy, so the outcome would depend on `jit`. Build a new meter.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        A trip meter keeps the `distance` travelled and the `top_speed`. Under `jit`, this one never moves.
        Make `record(speed, seconds)` return the updated `TripMeter`, so that you can write
        `meter = meter.record(10.0, 2.0)`. Keep the names of the fields. No number is negative.
    """,
    hints=[
        "Under `jit`, which object is `self`? What happens to it when the trace ends?",
        "Work out the two new numbers without assigning to `self`.",
        "Return `TripMeter(new_distance, new_top_speed)`.",
    ],
    values=[
        Values(
            _trip_cases,
            _trip,
            call=_drive,
            shown="meter = jitted(meter, speed, seconds)",
            rule=ORDINARY,
            jit=False,
            think="Each leg is a (speed, seconds), and adds their product to the distance so far. "
            "The top speed never falls.",
            mistakes=[
                Mistake(
                    lambda distance, top_speed, legs: (
                        _trip(distance, top_speed, legs) | {"distance": legs[-1][0] * legs[-1][1]}
                    ),
                    "That is the distance of the last leg alone. Do you add it to the distance so far?",
                ),
                Mistake(
                    lambda distance, top_speed, legs: (
                        _trip(distance, top_speed, legs) | {"top_speed": legs[-1][0]}
                    ),
                    "That is the speed of the last leg. Do you compare it with the top speed so far?",
                ),
            ],
        )
    ],
    techniques=[Technique("`record` leaves the old meter unchanged, outside `jit` too.", _old_meter_is_kept)],
    advice={
        Raised.matching(
            "FrozenInstanceError"
        ): "A frozen `self` cannot be assigned to, and nor can a copy. Build a new meter, and return it."
    },
)
