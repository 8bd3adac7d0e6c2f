from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from jaxbook.checking import Case


def draw(rng: np.random.Generator) -> Iterator[Case]:
    for rows in (3, 1):
        for ends in combinations_with_replacement(range(5), rows):
            yield Case(indptr=np.array([0, *ends]), nse=4)


def allows(indptr: np.ndarray, nse: int) -> bool:
    return bool(indptr[0] == 0 and (np.diff(indptr) >= 0).all() and indptr[-1] <= nse)
