import re
from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental import checkify

from jaxbook.checking import Case, Exercise, Raised, Technique, Values, constant_size, floats, hard, require


def _checked_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(start=1.0, flows=np.array([1.0, -0.5, 1.0]), brim=3.0))
    yield Case(start=5.0, flows=rng.uniform(-2, 2, 1), brim=10.0)
    think = "Here some levels are bad. The error reports that, and the levels are still those of the starter."
    yield hard.vary(first, {"start": 2500.0, "flows": np.array([2e3, -6e3, 4e3]), "brim": 3e3}, think)


def _split_pair(result: Any) -> tuple[checkify.Error, Any]:
    require(
        isinstance(result, tuple) and len(result) == 2 and isinstance(result[0], checkify.Error),
        "`checked_levels` must return the pair `(error, levels)`, as a function made by `checkify.checkify` "
        "does. The first item is the error object itself, which has the method `get`.",
    )
    return result


# The start, the flows, the brim, the first bad hour, and what is special about the input.
_Fault = tuple[float, list[float], float, int | None, str]
_FAULTS: list[_Fault] = [
    (1, [1, -0.5, 1, -1], 3, None, "Every level is in range."),
    (1, [2, -3, 0, 1], 3, None, "A level of exactly 0, or exactly `brim`, is allowed."),
    (1, [1, -0.5, -2, 1], 3, 2, "The hours count from 0, and each one's level is that after its flow."),
    (1, [1, 0.5, 0.25, 0.5], 3, 3, "Here only the last level is bad: it is above `brim`."),
    (1, [0.5, 2, 1, -9], 3, 1, "Here several hours are bad, and the task asks for the first."),
    (1, [0.5, np.nan, 0, 0], 3, 1, "Here a level is NaN. Every comparison with NaN is false, except `!=`."),
    (1, [-2, 2, 0, 0], 3, 0, "Here only the very first hour is bad."),
    (0, [1, 0, -2, 9], 3, 2, "Here one level is below 0, and a later one is above `brim`."),
    (5000, [1000, 2000, -500, 0], 9000, None, "Here the tower is tall, and every level is in range."),
    (0, [1e-9, -2e-9, 1, 1], 3, 1, "Here a level is only just below 0, and that is bad too."),
    (0, [0, 1e-9, 2e-9, -2e-9], 2e-9, 2, "Here `brim` is very small, and a level is above it."),
    (0, [18.1, 0, -18.1, 0], 18.1, None, "A level of exactly 0, or exactly `brim`, is allowed."),
    (0, [0, 0, 0, 1], 0, 3, "Here `brim` is 0, so 0 is the only good level."),
    (-1, [2, 1, -1, 0], 3, None, "Here only `start` is out of range, and the task does not check that."),
]


def _random_fault(rng: np.random.Generator) -> _Fault:
    flows, hour = rng.integers(-4, 5, 4) / 16, int(rng.integers(4))  # Too small to leave the range.
    flows[hour] = rng.choice([-4, 4])
    return 1, flows.tolist(), 3, hour, "The task asks for the first hour that ends below 0 or above `brim`."


def _late_fault(rng: np.random.Generator) -> _Fault:
    flows, hour = np.full(300, 0.5), int(rng.integers(257, 300))
    return 1, flows.tolist(), 1.25 + hour / 2, hour, "Here the level rises steadily, and passes `brim` late."


def _names_the_first_bad_hour(answer: Any, rng: np.random.Generator) -> None:
    compiled = jax.jit(answer)
    for start, flows, brim, hour, advice in [*_FAULTS, _random_fault(rng), _late_fault(rng)]:
        message = _split_pair(compiled(float(start), jnp.array(flows, float), float(brim)))[0].get()
        named = re.search(r"\bhour (\d+)", message or "", re.IGNORECASE)
        if hour is not None and message and not named:
            advice = (
                "The message must have the word “hour”, a space and the number. If it is not a message of "
                "yours, one of JAX's automatic checks failed first."
            )
        listed = flows if len(flows) < 10 else f"{len(flows)} * [{flows[0]}]"
        require(
            message is None if hour is None else named is not None and int(named[1]) == hour,
            f"With start={start}, flows={listed} and brim={brim}, `error.get()` gave {message!r}, expected "
            f"{'None' if hour is None else f'a message with “hour {hour}”'}.",
            advice=advice,
        )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        The starter works out a tower's level after each hour's flow, and accepts nonsense. Make it return
        `(error, levels)`, with a `checkify` error. A level is *bad* if it is below 0, above `brim` or NaN.
        `start` is not checked. The function itself must not raise.
    """,
    hints=[
        "What must be true of a good level? And how will the loop's body know which hour it is?",
        'Scan over the hours too, and call `checkify.check(good, "bad level in hour {hour}", hour=hour)`.',
        "Put the `scan` in an inner function `run()`, and return `checkify.checkify(run)()`.",
    ],
    values=[
        Values(
            _checked_cases,
            lambda start, flows, brim: start + np.cumsum(flows),
            call=lambda answer, *args: _split_pair(answer(*args))[1],
            shown="checked_levels(start, flows, brim)[1]",
            think="The checks should leave the levels as the starter computes them.",
        )
    ],
    advice={
        Raised.matching("functionalize"): (
            "A `checkify.check`, or an error's `throw`, can be traced only inside `checkify.checkify`. Is "
            "every check inside the function that you wrap? Return the error, and leave it to the caller to "
            "throw."
        )
    },
    techniques=[
        Technique(
            "`error.get()` is None if no level is bad, and otherwise names the first bad hour, counting "
            "from 0, in the form `hour 7`.",
            _names_the_first_bad_hour,
        ),
        constant_size("hours", lambda n: [floats(), floats(n), floats()]),
    ],
)
