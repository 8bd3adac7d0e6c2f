from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case

from ..shared import Stored, search_matrices


def draw(rng: np.random.Generator) -> Iterator[Case]:
    for matrix in search_matrices(rng, (3, 4), 4, repeats=False, padding=False, low=0.01):
        yield Case(matrix=matrix, pixels=rng.uniform(0, 1, 4))


def allows(matrix: Stored, pixels: np.ndarray) -> bool:
    return pixels.shape == matrix.shape[1:] and bool((pixels >= 0).all())
