from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case

from ..shared import search_matrices


def draw(rng: np.random.Generator) -> Iterator[Case]:
    for shape, nse in [((2, 2, 3), 2), ((4, 3, 2), 6), ((1, 1, 1), 2)]:
        for batch in search_matrices(rng, shape, nse, repeats=True, padding=True, low=-2):
            yield Case(batch=batch)
