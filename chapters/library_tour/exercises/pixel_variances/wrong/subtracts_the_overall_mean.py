"""WrongValues: as NumPy would"""

import jax
import jax.numpy as jnp


def pixel_variances(x, y, count):
    sizes = jnp.bincount(y, length=count)[:, None, None]
    return jax.ops.segment_sum((x - x.mean(0)) ** 2, y, count) / sizes
