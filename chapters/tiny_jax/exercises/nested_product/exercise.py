import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Case, Exercise, Raised, Values, hard, require


def _parts(number: Any, below: float = math.inf) -> dict[tuple[int, ...], float]:
    """Each float in a nested number, under the levels at which the way to it takes the tangent."""
    if isinstance(number, int | float | np.number):
        return {(): float(number)}
    require(
        isinstance(number, tuple | list) and len(number) == 3,
        f"Expected a float or a triple (level, value, tangent), but found {number!r} in the result.",
        advice="Does every branch `return` one? And is a `+` used on triples? It joins two tuples end to "
        "end, and does not add them.",
    )
    level, value, tangent = number
    require(
        level < below,
        f"The result has a triple of level {level} inside one of level {below}.",
        advice="Levels must fall on the way in. Open the highest level first, and keep it outside.",
    )
    return _parts(value, level) | {(*key, level): part for key, part in _parts(tangent, level).items()}


def _labelled(parts: dict[tuple[int, ...], float], a: Any, b: Any) -> dict[str, float]:
    """The parts by name, with a zero for each that is left out, so that any right nesting compares equal."""
    levels = sorted({level for key in [*_parts(a), *_parts(b)] for level in key})
    keys = [key for count in range(len(levels) + 1) for key in itertools.combinations(levels, count)]
    return {
        " of ".join(f"level {level} tangent" for level in key) or "value": part
        for key, part in (dict.fromkeys(keys, 0.0) | parts).items()
    }


def _product_of_parts(a: Any, b: Any) -> dict[str, float]:
    product: dict[tuple[int, ...], float] = {}
    for (left, x), (right, y) in itertools.product(_parts(a).items(), _parts(b).items()):
        if not set(left) & set(right):
            key = tuple(sorted(left + right))
            product[key] = product.get(key, 0.0) + x * y
    return _labelled(product, a, b)


def _nested_cases(rng: np.random.Generator) -> Iterator[Case]:
    def nested(*levels: int) -> Any:
        return (levels[0], nested(*levels[1:]), nested(*levels[1:])) if levels else rng.uniform(1, 3)

    yield Case(a=(1, 3.0, 1.0), b=(1, 5.0, 2.0))
    yield Case(
        a=2.0,
        b=(1, 5.0, 3.0),
        think="Here `a` is a float, and so a constant: its tangent is 0 at every level.",
    )
    yield Case(
        a=(1, 3.0, 1.0),
        b=(2, 5.0, 1.0),
        think="Here the levels differ, so the two tangents belong to different parts of the result. To level "
        "2, all of `a` is a constant.",
    )
    yield Case(
        a=(2, 5.0, 1.0), b=(1, 3.0, 1.0), think="Here `a` has the higher level. It can be on either side."
    )
    for left, right in [((), ()), ((2, 1), (2, 1)), ((3, 1), (3, 2)), ((7, 4), (9, 4, 2))]:
        yield Case(a=nested(*left), b=nested(*right))
    yield Case(a=(1, 5.0, 3.0), b=-2.0, think="Here `b` is a float, and so a constant at every level.")
    uneven = "Here a value and its tangent hold different levels."
    yield (mixed := Case(a=(3, 2.0, (1, -1.5, 4.0)), b=(3, (2, 0.5, (1, 3.0, -2.0)), 7.0), think=uneven))
    yield Case(a=(12, (2, 1.5, -1.0), (10, 2.0, 3.0)), b=(10, -4.0, (2, 0.5, 6.0)), think=uneven)
    yield Case(a=(3, (1, 2.0, 1.0), 1.0), b=(3, (2, 5.0, 1.0), 1.0), think=uneven)
    zero = "Here some values and tangents are 0. A number whose value is 0 can still have a tangent."
    yield Case(a=(1, 0.0, 2.0), b=(1, 3.0, 0.0), think=zero)
    yield Case(a=(2, (1, 0.0, 2.0), 0.0), b=(2, 0.0, (1, 0.0, 3.0)), think=zero)
    yield Case(a=(2, 3.0, (1, 0.0, 2.0)), b=(2, 5.0, (1, 0.0, -4.0)), think=zero)
    yield from hard.aliased(mixed, "b", "a")
    yield from hard.scales(mixed, "a", "b", power=2)
    for name in ("a", "b"):
        yield from hard.scales(mixed, name, power=1, factors=[2.0**-60])
    yield Case(
        a=(2, 1.0, (1, 1.0, 2.0)),
        b=(2, -1.0, (1, 1.0, 3.0)),
        think="Here some values are 1, and two parts of the tangent cancel.",
    )
    # Unlike small integers, or two literals, these are different objects.
    high, same = int("1000"), int("1000")
    yield Case(a=(high, 3.0, 1.0), b=(same, 5.0, 2.0), think="Here the two levels are high, and equal.")


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Here are dual numbers with levels, as plain data. A *number* is a float, or a triple
        `(level, value, tangent)`. The level is a positive integer, and the value and the tangent are numbers
        in their turn, which hold only lower levels. At any level that it does not hold, a number is a
        constant. Return the product of two numbers, as a number. For example, `(1, 3.0, 1.0)` times
        `(2, 5.0, 1.0)` is `(2, (1, 15.0, 5.0), (1, 3.0, 1.0))`. You may keep or leave out tangents of zero.
    """,
    hints=[
        "Which level should the result have on the outside? What are the value and tangent of each "
        "argument at that level?",
        "At the highest level, a number that does not have it is its own value, with the tangent 0.0. Then "
        "use the product rule. Its products are products of numbers, and its sum is a sum of numbers.",
        "Write `split(number, level)`, which returns (value, tangent), and a recursive `nested_sum(a, b)`. "
        "The tangent is `nested_sum(nested_product(da, b), nested_product(a, db))`, on the split parts.",
    ],
    values=[
        Values(
            _nested_cases,
            _product_of_parts,
            call=lambda answer, a, b: _labelled(_parts(answer(a, b)), a, b),
            jit=False,
            think="At the highest level, (a, da) times (b, db) is (a·b, da·b + a·db). Each of those "
            "products and sums may be of triples again.",
        )
    ],
    advice={
        Raised.matching(
            "can't multiply sequence|can only concatenate|'float' and 'tuple'"
        ): "A triple went into Python's `*` or `+`, which cannot handle it. A value or a tangent may itself "
        "be a triple, so multiply and add them with functions of your own, recursively."
    },
)
