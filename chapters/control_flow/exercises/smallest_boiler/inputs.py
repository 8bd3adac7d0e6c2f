from collections.abc import Callable, Iterator

import numpy as np

from jaxbook.checking import Case

from .exercise import _search


def allows(is_enough: Callable[[int], bool], most: int) -> bool:
    return 0 <= most <= 1_000_000 and is_enough(most)


def draw(rng: np.random.Generator) -> Iterator[Case]:
    for most in (7, 16, 17, 2**19 - 1, 2**19 + 1, 1_000_000):
        yield from (_search(needed, most) for needed in (-1, int(rng.integers(most)), most))
