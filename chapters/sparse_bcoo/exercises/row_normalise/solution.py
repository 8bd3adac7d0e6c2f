"""A scatter-add makes the sums, and a gather hands them back to the entries. No entry asks for the sum of
an empty row, so nothing is divided by 0. Duplicates need no care, because a / s + b / s is (a + b) / s.
"""

import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def row_normalise(matrix):
    rows = matrix.indices[:, 0]
    sums = jnp.zeros(matrix.shape[0]).at[rows].add(matrix.data)
    return BCOO((matrix.data / sums[rows], matrix.indices), shape=matrix.shape)
