import re
from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental import checkify

from jaxbook.checking import Case, Exercise, Raised, Technique, Values, constant_size, floats, require


def _checked_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(start=1.0, flows=np.array([1.0, -0.5, 1.0]), brim=3.0)
    yield Case(start=5.0, flows=rng.uniform(-0.2, 0.2, 20), brim=10.0)


def _split_pair(result: Any) -> tuple[checkify.Error, Any]:
    require(
        isinstance(result, tuple) and len(result) == 2 and isinstance(result[0], checkify.Error),
        "`checked_levels` must return the pair `(error, levels)`, as a function made by `checkify.checkify` "
        "does. Return the error itself, and not what `error.get()` gives.",
    )
    return result


# From a start of 1 with a brim of 3: the flows, the first bad hour, and what to say if it is misjudged.
_FAULTS = [
    ([1.0, -0.5, 1.0, -1.0], None, "Every level is in range."),
    ([2.0, -3.0, 0.0, 1.0], None, "A level of exactly 0, or exactly `brim`, is allowed."),
    ([1.0, -0.5, -2.0, 1.0], 2, "Test the level after the hour's flow, and count the hours from 0."),
    ([1.0, 0.5, 0.25, 0.5], 3, "A level above `brim` is a fault too."),
    ([0.5, 2.0, 1.0, -9.0], 1, "Several hours are bad. Name the first: `scan` keeps it, and `vmap` may not."),
    (
        [0.5, np.nan, 0.0, 0.0],
        1,
        "Every comparison with NaN is false. Say what must be true of a good level.",
    ),
]


def _random_fault(rng: np.random.Generator) -> tuple[list[float], int, str]:
    flows, hour = rng.integers(-4, 5, 4) / 16, int(rng.integers(4))  # Too small to leave the range.
    flows[hour] = rng.choice([-4, 4])
    return flows.tolist(), hour, "Name the first hour that ends below 0 or above `brim`."


def _names_the_first_bad_hour(answer: Any, rng: np.random.Generator) -> None:
    compiled = jax.jit(answer)
    for flows, hour, advice in [*_FAULTS, _random_fault(rng)]:
        message = _split_pair(compiled(1.0, jnp.array(flows), 3.0))[0].get()
        named = re.search(r"\bhour (\d+)", message or "", re.IGNORECASE)
        if hour is not None and message and not named:
            advice = "Use just that wording. And turn on only your own checks, or JAX's may fire first."
        require(
            message is None if hour is None else named is not None and int(named[1]) == hour,
            f"With start=1, flows={flows} and brim=3, `error.get()` gave {message!r}, expected "
            f"{'None' if hour is None else f'a message with “hour {hour}”'}. {advice}",
        )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        The starter works out a tower's level after each hour's flow, and accepts nonsense. Make it return
        `(error, levels)`, with a `checkify` error. A level is *bad* if it is below 0, above `brim` or NaN.
        The function itself must not raise.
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
        Raised.matching(
            "functionalize"
        ): "A `checkify.check` can be traced only inside `checkify.checkify`. Wrap the "
        "function that holds the `scan`, and do not call `throw`."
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
