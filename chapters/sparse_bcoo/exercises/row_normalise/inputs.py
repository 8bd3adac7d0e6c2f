from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case

from ..shared import search_matrices


def draw(rng: np.random.Generator) -> Iterator[Case]:
    for shape, nse in [((2, 3), 4), ((7, 3), 5)]:
        for matrix in search_matrices(rng, shape, nse, repeats=True, padding=False, low=0.01):
            yield Case(matrix=matrix)
