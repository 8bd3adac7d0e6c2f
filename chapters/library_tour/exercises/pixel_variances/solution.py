"""`segment_sum` goes from pictures to labels, and indexing by `labels` goes back again."""

import jax
import jax.numpy as jnp


def pixel_variances(images, labels, count):
    sizes = jnp.bincount(labels, length=count)[:, None, None]
    means = jax.ops.segment_sum(images, labels, count) / sizes
    return jax.ops.segment_sum((images - means[labels]) ** 2, labels, count) / sizes
