"""Raised: Give `length=count`"""

import jax
import jax.numpy as jnp


def pixel_variances(images, labels, count):
    sizes = jnp.bincount(labels)[:, None, None]
    means = jax.ops.segment_sum(images, labels, count) / sizes
    return jax.ops.segment_sum((images - means[labels]) ** 2, labels, count) / sizes
