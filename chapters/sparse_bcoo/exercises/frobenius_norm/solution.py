"""After merging, each element of the matrix is in one slot. The mask leaves out the other slots."""

import jax.numpy as jnp


def frobenius_norm(matrix):
    merged = matrix.sum_duplicates(nse=matrix.nse)
    inside = (merged.indices < jnp.array(matrix.shape)).all(axis=1)
    return jnp.sqrt(jnp.sum(merged.data**2, where=inside))
