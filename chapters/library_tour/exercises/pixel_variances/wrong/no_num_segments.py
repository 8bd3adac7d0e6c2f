"""Raised: num_segments=count"""

import jax
import jax.numpy as jnp


def pixel_variances(x, y, count):
    sizes = jnp.bincount(y, length=count)[:, None, None]
    means = jax.ops.segment_sum(x, y, count) / sizes
    return jax.ops.segment_sum((x - means[y]) ** 2, y) / sizes
