"""WrongValues: one index that is too large is enough"""

import jax
import jax.numpy as jnp


def frobenius_norm(matrix):
    m, n = matrix.shape
    flat = matrix.indices[:, 0] * n + matrix.indices[:, 1]
    positions, slots = jnp.unique(flat, return_inverse=True, size=matrix.nse)
    merged = jax.ops.segment_sum(matrix.data, slots, matrix.nse)
    return jnp.sqrt(jnp.sum(merged**2, where=positions < m * n))
