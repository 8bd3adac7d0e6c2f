import bisect
from collections.abc import Callable, Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import (
    Arg,
    Case,
    Exercise,
    Mistake,
    Raised,
    Values,
    WrongValues,
    ints,
    no_large_intermediate,
    require,
)

from ..shared import LOOP_ADVICE

_MOST_CALLS = 50


def _search(needed: int, most: int, think: str = "") -> Case:
    def is_enough(watts: Any) -> Any:
        return watts >= needed

    shown = f"lambda watts: watts >= {needed}"
    return Case(is_enough=Arg(is_enough, is_enough, shown), most=np.int64(most), think=think)


def _search_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield _search(3, 10)
    yield from (_search(needed, 10) for needed in (0, 1, 6, 9, 10))
    yield from (_search(needed, most) for most in range(5) for needed in range(most + 1))
    yield _search(
        -5, 10, "Here `is_enough` is true below 0 as well, but the result must be from 0 to `most`."
    )
    # A search that stops a halving too soon is right for about every other size, so try two neighbours.
    large = int(rng.integers(100_000, 200_000))
    yield from (_search(needed, 1_000_000) for needed in (large, large + 1, 0, 999_999, 1_000_000))
    for most in (1024, 2**19):
        think = f"Here `most` is a power of two. From 0 to `most` there are {most + 1:,} sizes."
        yield from (_search(needed, most, think) for needed in (0, 1, most))


def _compiled_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield _search(int(rng.integers(1, 100)), 100)
    losses = np.array([299, 776, 450])

    def is_enough(watts: Any) -> Any:
        return (watts > losses).all()

    yield Case(
        is_enough=Arg(is_enough, is_enough, "lambda watts: (watts > np.array([299, 776, 450])).all()"),
        most=np.int64(1_000_000),
        think="This `is_enough` is right only for what the task promises: one integer in each call.",
    )


def _first_enough(is_enough: Callable[[int], bool], most: int) -> int:
    return bisect.bisect_left(range(most + 1), True, key=is_enough)


def _search_in_python(answer: Any, is_enough: Callable[[Any], Any], most: jax.Array) -> Any:
    """Run the answer's loops in Python, so that each call of `is_enough` can be counted."""
    tried: list[str] = []

    def counted(watts: Any) -> Any:
        tried.append("a batch" if isinstance(watts, jax.core.Tracer) or np.ndim(watts) else str(watts))
        stuck = tried[-1] != "a batch" and tried[-1] in tried[-3:-1]
        require(
            len(tried) <= _MOST_CALLS,
            f"`smallest_boiler` was stopped after {_MOST_CALLS} calls of `is_enough`.",
            f"With most = {most}, it began with {', '.join(tried[:5])} and ended with "
            f"{', '.join(tried[-3:])}.",
            advice="It keeps trying the same size. Does your loop stop when one candidate is left, and does "
            "every step remove one when two are left? Does a step call `is_enough` only once? If your loop "
            "has a fixed count, lower it: 20 halvings are enough for a million sizes."
            if stuck
            else "Each call should rule out half of the sizes that are left.",
        )
        return is_enough(watts)

    with jax.disable_jit():
        return answer(counted, most)


_SEARCH_THINK = "Return the whole number n for which `is_enough(n)` is true, and no smaller size is enough."
_ONE_TOO_FEW = "That is one too few, so it is not enough. Which end of the range do you return?"
_NEVER_0 = (
    "That is the smallest size above 0 that is enough, but the answer can be 0. Does your search start with "
    "0 among its candidates?"
)


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        `is_enough(watts)` takes one integer, and says whether a boiler of that size can keep the house
        warm. If one size is enough, so is every larger one, and the size `most` is enough. Return the
        smallest integer from 0 to `most` that is enough. `most` is traced, and at most a million.
    """,
    hints=[
        "If the size in the middle is enough, which sizes can you forget? And if it is not?",
        "Carry `(low, high)`, so that the answer always lies from `low` to `high`, both included. Go on "
        "while `low < high`.",
        "Try `middle = (low + high) // 2`. If it is enough, keep `(low, middle)`. If not, keep "
        "`(middle + 1, high)`. Choose with `jnp.where` or `cond`.",
    ],
    values=[
        Values(
            _search_cases,
            _first_enough,
            call=_search_in_python,
            rule=f"A search calls `is_enough` at most {_MOST_CALLS} times.",
            jit=False,
            think=_SEARCH_THINK,
            mistakes=[
                Mistake(lambda is_enough, most: _first_enough(is_enough, most) - 1, _ONE_TOO_FEW),
                Mistake(lambda is_enough, most: max(_first_enough(is_enough, most) - 1, 0), _ONE_TOO_FEW),
                Mistake(lambda is_enough, most: max(_first_enough(is_enough, most), 1), _NEVER_0),
                Mistake(lambda is_enough, most: min(max(_first_enough(is_enough, most), 1), most), _NEVER_0),
            ],
        ),
        Values(
            _compiled_cases,
            _first_enough,
            static=["is_enough"],
            think=_SEARCH_THINK,
        ),
    ],
    advice={
        Raised.matching(
            "TracerBoolConversionError"
        ): "`most` is traced, and so is all that depends on it. A `while` must "
        "become `jax.lax.while_loop`, an `if` must become `jnp.where` or `cond`, and `and` must become `&`.",
        WrongValues.where(
            lambda failure: failure.returned.real % 1 > 0
        ): "Sizes are whole numbers. Do you halve with `/`? It gives a fraction, and `//` rounds it down.",
        **LOOP_ADVICE,
    },
    techniques=[
        no_large_intermediate(
            "an array of 1,000 entries or more",
            lambda: [ints()],
            elements=1000,
            call=lambda answer, most: answer(lambda watts: watts >= 3, most),
            think="Do not try every size at once. Halve the range in a loop.",
        )
    ],
)
