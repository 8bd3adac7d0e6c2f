from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Case


def allows(a: Any, b: Any) -> bool:
    def is_number(number: Any, below: float = np.inf) -> bool:
        if not isinstance(number, tuple):
            return bool(np.isfinite(number))
        level, value, tangent = number
        return 0 < level < below and is_number(value, level) and is_number(tangent, level)

    return is_number(a) and is_number(b)


def draw(rng: np.random.Generator) -> Iterator[Case]:
    """Numbers whose values and tangents hold any of the lower levels."""

    def number(below: int) -> Any:
        if not (level := int(rng.integers(below))):
            return float(rng.integers(-2, 3))
        return level, number(level), number(level)

    for _ in range(100):
        yield Case(a=number(6), b=number(6))
