"""WrongValues: far from those"""

import jax
import jax.numpy as jnp


def pixel_variances(images, labels, count):
    x = images - images.mean(axis=0)
    sizes = jnp.bincount(labels, length=count)[:, None, None]
    mean = jax.ops.segment_sum(x, labels, count) / sizes
    return jnp.maximum(jax.ops.segment_sum(x**2, labels, count) / sizes - mean**2, 0)
