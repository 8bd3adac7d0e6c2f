import numpy as np

from jaxbook.chapters.sparse_bcoo import from_triples


def difference_matrix(n):
    return from_triples(
        [*range(n - 1)] * 2, [*range(n - 1), *range(1, n)], np.repeat([-1.0, 1.0], n - 1), (n - 1, n)
    )
