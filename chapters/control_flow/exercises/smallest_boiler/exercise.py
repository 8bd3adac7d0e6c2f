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
    yield _search(0, 10, "The answer can be 0. Does your search start with 0 among its candidates?")
    yield from (_search(needed, 10) for needed in (1, 6, 9, 10))
    yield _search(0, 0)
    # A search that stops a halving too soon is right for about every other size, so try two neighbours.
    large = int(rng.integers(100_000, 200_000))
    yield from (_search(needed, 1_000_000) for needed in (large, large + 1))


def _first_enough(is_enough: Callable[[int], bool], most: int) -> int:
    return next(watts for watts in range(most + 1) if is_enough(watts))


def _search_in_python(answer: Any, is_enough: Callable[[Any], Any], most: jax.Array) -> Any:
    """Run the answer's loops in Python, since a compiled loop that never ends cannot be stopped."""
    tried: list[str] = []

    def counted(watts: Any) -> Any:
        tried.append("a batch" if isinstance(watts, jax.core.Tracer) or np.ndim(watts) else str(watts))
        stuck = tried[-1] in tried[-3:-1]
        require(
            len(tried) <= _MOST_CALLS,
            f"`smallest_boiler` was stopped after {_MOST_CALLS} calls of `is_enough`.",
            f"With most = {most}, it began with {', '.join(tried[:5])} and ended with "
            f"{', '.join(tried[-3:])}.",
            advice="It keeps trying the same size. If your loop has a fixed count, lower it: 20 halvings "
            "are enough for a million sizes. If not, does it stop when one candidate is left, and does "
            "every step remove one when two are left?"
            if stuck
            else "Each call should rule out half of the sizes that are left.",
        )
        return is_enough(watts)

    with jax.disable_jit():
        return answer(counted, most)


_SEARCH_THINK = "Return the whole number n for which `is_enough(n)` is true, and no smaller size is enough."


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        `is_enough(watts)` takes one integer, and says whether a boiler of that size can keep the house
        warm. If one size is enough, so is every larger one, and the size `most` is enough. Return the
        smallest integer from 0 to `most` that is enough. `most` is traced, and at most a million. Give
        your function to `check` before you call it yourself, because `check` can stop an endless search.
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
            rtol=0,
            atol=0,
            think=_SEARCH_THINK,
            mistakes=[
                Mistake(
                    lambda is_enough, most: _first_enough(is_enough, most) - 1,
                    "That is one too few: it is the largest size that is not enough.",
                )
            ],
        ),
        Values(
            lambda rng: [_search(int(rng.integers(1, 100)), 100), _search(777, 1_000_000)],
            _first_enough,
            static=["is_enough"],
            rtol=0,
            atol=0,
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
        ): "Sizes are whole numbers. `/` gives a fraction, and `//` rounds it down.",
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
