from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case

from ..shared import search_matrices


def draw(rng: np.random.Generator) -> Iterator[Case]:
    for matrix in search_matrices(rng, (2, 3), 4, repeats=False, padding=True, low=-2):
        yield Case(matrix=matrix, threshold=rng.uniform(0, 2))
