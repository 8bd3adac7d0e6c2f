from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case

from ..shared import search_matrices


def draw(rng: np.random.Generator) -> Iterator[Case]:
    for matrix in search_matrices(rng, (2, 3), 6, repeats=True, padding=True, low=0.01):
        yield Case(matrix=matrix, readings=rng.normal(size=2), steps=2)


def allows(steps: int) -> bool:
    return steps >= 1
