"""WrongValues: stored values are very small"""

import jax.numpy as jnp


def brightest_on_ray(matrix, pixels):
    rows, columns = matrix.indices.T
    crossed = jnp.where(matrix.data > 1e-8, pixels[columns], 0)
    return jnp.zeros(matrix.shape[0]).at[rows].max(crossed)
